"""Many pages at once: `run` fills a folder, and `stream` gives the results one by one."""

from smallprint.batch._entries import Entry, Outcome, Summary
from smallprint.batch._run import run, with_settings
from smallprint.batch._storage import MANIFEST
from smallprint.batch._stream import snapshots, stream

__all__ = ["MANIFEST", "Entry", "Outcome", "Summary", "run", "snapshots", "stream", "with_settings"]
