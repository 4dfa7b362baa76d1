"""Two uploads that shared a record would each send the same blocks to one page."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from smallprint import SmallprintError


@contextmanager
def locked(record: Path) -> Iterator[None]:
    """The lock ends with the process, however that ends."""
    path = record.with_suffix(".lock")
    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise SmallprintError("another run is uploading this page; wait for it to end") from None
    except OSError:
        pass  # where no lock can be written there is no record to share either
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()
