"""Many pages at once: `run` fills a folder, and `stream` gives the results one by one."""

from smallprint.batch._entries import Entry, Outcome, Summary
from smallprint.batch._run import run
from smallprint.batch._stream import stream

__all__ = ["Entry", "Outcome", "Summary", "run", "stream"]
