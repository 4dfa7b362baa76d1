"""The worker process. Pickled tasks arrive on standard input, and answers leave by a pipe."""

import gc
import os
import pickle
import queue
import signal
import sys
import threading
import time
from typing import Any, BinaryIO

from smallprint.base import SmallprintError
from smallprint.batch._tasks import Runner

# On a cluster nobody tells a worker that the batch is over.
_IDLE_SECONDS = 30
_PR_SET_PDEATHSIG = 1


class _Channel:
    def __init__(self) -> None:
        self._answers = os.fdopen(os.dup(1), "wb")
        requests = os.fdopen(os.dup(0), "rb")
        # Whatever a plugin prints or reads must not touch the pipes.
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._reported: tuple[int | None, int] = None, 0
        threading.Thread(target=self._listen, args=(requests,), daemon=True).start()

    def answer(self, kind: str, value: object) -> None:
        self._reported = None, 0
        sys.stdout.flush()
        try:
            self._answers.write(pickle.dumps((kind, value)))
            self._answers.flush()
        except OSError:
            os._exit(0)

    def report(self, page: int) -> None:
        """Says the same thing no more than once a second."""
        if (now := (page, int(time.monotonic()))) != self._reported:
            self.answer("page", page)
            self._reported = now

    def _listen(self, requests: BinaryIO) -> None:
        try:
            while True:
                self.requests.put(pickle.load(requests))
        finally:
            os._exit(0)  # the supervisor is gone


def _die_with_the_supervisor() -> None:
    """The listening thread cannot end a process that hangs in C code, but the kernel can."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def main() -> None:
    _die_with_the_supervisor()
    # A page is tens of thousands of objects and no cycle, so frequent scans would free nothing.
    gc.set_threshold(50_000)
    channel = _Channel()
    runner = None
    while True:
        try:
            job, method, item, crashed = channel.requests.get(timeout=_IDLE_SECONDS)
        except queue.Empty:
            return
        try:
            if runner is None or runner.job.identity != job.identity:
                runner = Runner(job, channel.report)
            runner.crashed = crashed
            channel.answer("value", method(runner, item))
        except SmallprintError as error:
            channel.answer("error", error)


if __name__ == "__main__":
    main()
