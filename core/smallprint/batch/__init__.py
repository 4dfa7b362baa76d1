"""Many pages at once: `run` fills a folder, and `stream` gives the results one by one."""

from smallprint.batch._entries import Entry, Outcome, Summary
from smallprint.batch._folder import MANIFEST
from smallprint.batch._listing import snapshots
from smallprint.batch._run import run, stream, with_settings

__all__ = ["MANIFEST", "Entry", "Outcome", "Summary", "run", "snapshots", "stream", "with_settings"]
