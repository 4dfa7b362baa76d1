"""Runs tasks in worker processes, so that a page that hangs or crashes costs only itself.

A thread cannot be stopped, and `concurrent.futures` abandons its pool when one process dies.
Pebble replaces a dead worker, but as of 5.2 it cannot stand in for this module:

- It starts workers with `multiprocessing`. A spawned one runs the caller's script again unless that
  has a `__main__` guard, and forking a process that has threads is not safe.
- A Dask worker is a daemonic process, which `multiprocessing` allows no children.
- It times a whole task, and cannot say on which page of a shard a worker hung or died.
- It reads the wall clock, so suspending a batch with Ctrl-Z would fail the pages under way.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar, cast

from smallprint.base import SmallprintError
from smallprint.batch._tasks import BETWEEN_PAGES, Job, Runner

T = TypeVar("T")
Method = Callable[[Runner, Any], T]
"""One of the runner's methods. It is called in a worker, with one item."""

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_SECONDS_OUTSIDE_A_PAGE = 600
_IDLE_SECONDS = 30  # On a cluster nobody tells a worker that the batch is over.
_TICK = 0.25
# A worker may be killed for reasons of the machine's own, so a page fails the second time.
_CRASHES_TO_FAIL_A_PAGE = 2
_CRASHES_TO_GIVE_UP = 5
_PR_SET_PDEATHSIG = 1


class Supervisor:
    """One worker process for each thread that calls `perform`."""

    def __init__(self) -> None:
        self._workers: dict[threading.Thread, _Worker] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def perform(self, job: Job, method: Method[T], items: Sequence[object]) -> list[T]:
        return [self._complete(job, method, item) for item in items]

    def close(self) -> None:
        """End every worker at once, in the middle of a page if need be."""
        with self._lock:
            self._is_closed = True
            for worker in self._workers.values():
                worker.stop()

    def _complete(self, job: Job, method: Method[T], item: object) -> T:
        crashed: dict[int, str] = {}
        crashes: Counter[int | None] = Counter()
        while True:
            worker = self._thread_worker()
            page, kind, value = worker.ask((job, method, item, crashed), job.config.batch.timeout)
            if kind == "value":
                return cast(T, value)
            if kind == "error":
                raise value
            worker.stop()
            crashes[page] += 1
            if page is None:
                if kind == "hung" or crashes[page] >= _CRASHES_TO_GIVE_UP:
                    raise SmallprintError(f"the batch cannot go on: {value}")
            elif kind == "hung" or crashes[page] >= _CRASHES_TO_FAIL_A_PAGE:
                crashed[page] = value

    def _thread_worker(self) -> "_Worker":
        thread = threading.current_thread()
        with self._lock:
            if self._is_closed:
                raise SmallprintError("the batch was stopped")
            worker = self._workers.get(thread)
            if worker is None or worker.process.poll() is not None:
                if worker:
                    worker.stop()
                try:
                    worker = self._workers[thread] = _Worker()
                except OSError as error:
                    raise SmallprintError(f"cannot start a worker: {error}") from None
            return worker


class _Worker:
    """The supervisor's end of the pipes to a process that runs `serve`."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # Ctrl-C is for the supervisor alone.
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self._answers = _listen(cast(IO[bytes], self.process.stdout), self._last_answer)

    def ask(self, request: object, timeout: float) -> tuple[int | None, str, Any]:
        """The page that was last begun, and a "value" or an "error", or why it "hung" or "died"."""
        with suppress(OSError, ValueError):  # The listener reports that it has exited.
            self._requests.write(pickle.dumps(request))
            self._requests.flush()
        page, waited = None, 0.0
        while True:
            is_in_page = page not in (None, BETWEEN_PAGES)
            limit = timeout if is_in_page else max(timeout, _SECONDS_OUTSIDE_A_PAGE)
            if waited >= limit:
                return page, "hung", f"it took over {limit:g} seconds (batch.timeout)"
            try:
                kind, value = self._answers.get(timeout=min(_TICK, limit))
            except Empty:
                waited += _TICK  # Counting ticks, a batch suspended with Ctrl-Z fails no page.
                continue
            if kind != "page":
                return page, kind, value
            page, waited = value, 0

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self._requests.close()

    def _last_answer(self) -> tuple[str, str]:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=5)
        self.process.kill()
        status = self.process.wait()
        how = f"signal {-status}" if status < 0 else f"exit status {status}"
        return "died", f"its worker died ({how})"


def _listen(pipe: IO[bytes], at_end: Callable[[], object]) -> SimpleQueue[Any]:
    """The pickles that come through a pipe, and then what `at_end` gives."""
    arrived: SimpleQueue[Any] = SimpleQueue()

    def read() -> None:
        with pipe, suppress(Exception):
            while True:
                arrived.put(pickle.load(pipe))
        arrived.put(at_end())

    threading.Thread(target=read, daemon=True).start()
    return arrived


def serve() -> None:
    """The worker process. Requests arrive on standard input, and answers leave by its output."""
    # The listening thread cannot end a process that hangs in C code, but the kernel can.
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # A page is tens of thousands of objects and no cycle, so frequent scans would free nothing.
    gc.set_threshold(50_000)
    requests = _listen(os.fdopen(os.dup(0), "rb"), lambda: os._exit(0))
    answers = os.fdopen(os.dup(1), "wb")
    # Whatever a plugin prints or reads must not touch the pipes.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def answer(kind: str, value: object) -> None:
        sys.stdout.flush()
        try:
            answers.write(pickle.dumps((kind, value)))
            answers.flush()
        except OSError:  # The supervisor is gone.
            os._exit(0)

    runner = None
    with suppress(Empty):
        while True:
            job, method, item, crashed = requests.get(timeout=_IDLE_SECONDS)
            try:
                if runner is None or runner.job.identity != job.identity:
                    runner = Runner(job, lambda page: answer("page", page))
                runner.crashed = crashed
                answer("value", method(runner, item))
            except SmallprintError as error:
                answer("error", error)
