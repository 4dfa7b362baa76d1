"""Runs tasks in worker processes, so that a page that hangs or crashes costs only itself.

A thread cannot be stopped, and `concurrent.futures` abandons its pool when one process dies.
Pebble replaces a dead worker, but as of 5.2 it cannot stand in for this module:

- It starts workers with `multiprocessing`. A spawned one runs the caller's script again unless that
  has a `__main__` guard, and forking a process that has threads is not safe.
- A Dask worker is a daemonic process, which `multiprocessing` allows no children.
- It times a whole task, and cannot say on which page of a shard a worker hung or died.
- It reads the wall clock, so suspending a batch with Ctrl-Z would fail the pages under way.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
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
_TICK = 0.25
# A worker may be killed for reasons of the machine's own, so a page fails the second time.
_CRASHES_TO_FAIL_A_PAGE = 2
_CRASHES_TO_GIVE_UP = 5


class _WorkerLost(Exception):
    def __init__(self, page: int | None, reason: str, *, hung: bool) -> None:
        self.page, self.reason, self.hung = page, reason, hung


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "smallprint.batch._worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # Ctrl-C is for the supervisor alone
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self._answers: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def perform(self, job: Job, method: Method[T], item: object, crashed: Mapping[int, str]) -> T:
        with suppress(OSError):  # the listener reports that it has exited
            self._requests.write(pickle.dumps((job, method, item, crashed)))
            self._requests.flush()
        page: int | None = None
        while True:
            timeout = job.config.batch.timeout
            if page in (None, BETWEEN_PAGES):
                timeout = max(timeout, _SECONDS_OUTSIDE_A_PAGE)
            kind, value = self._wait(timeout)
            if kind == "page":
                page = value
            elif kind == "value":
                return cast(T, value)
            elif kind == "error":
                raise value
            elif kind == "hung":
                reason = f"it took over {timeout:g} seconds (batch.timeout)"
                raise _WorkerLost(page, reason, hung=True)
            else:
                how = f"signal {-value}" if value < 0 else f"exit status {value}"
                raise _WorkerLost(page, f"its worker died ({how})", hung=False)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self._requests.close()

    def _wait(self, timeout: float) -> tuple[str, Any]:
        # Counting ticks and not the clock, a batch suspended with Ctrl-Z fails no page.
        while timeout > 0:
            with suppress(queue.Empty):
                return self._answers.get(timeout=min(_TICK, timeout))
            timeout -= _TICK
        return "hung", None

    def _listen(self) -> None:
        with cast(IO[bytes], self.process.stdout) as answers, suppress(Exception):
            while True:
                self._answers.put(pickle.load(answers))
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=5)
        self.process.kill()
        self._answers.put(("died", self.process.wait()))


class Supervisor:
    """One worker process for each thread that calls `perform`."""

    def __init__(self) -> None:
        self._workers: dict[threading.Thread, _Worker] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def perform(self, job: Job, method: Method[T], items: Sequence[object]) -> list[T]:
        return [self._run_to_completion(job, method, item) for item in items]

    def kill_workers(self) -> None:
        """End every worker at once, in the middle of a page if need be."""
        with self._lock:
            self._stopped = True
            for worker in self._workers.values():
                worker.process.kill()

    def close(self) -> None:
        """Once no thread is in `perform` any more."""
        for worker in self._workers.values():
            worker.stop()

    def _run_to_completion(self, job: Job, method: Method[T], item: object) -> T:
        crashed: dict[int, str] = {}
        crashes: Counter[int | None] = Counter()
        while True:
            worker = self._thread_worker()
            try:
                return worker.perform(job, method, item, crashed)
            except _WorkerLost as loss:
                worker.stop()
                crashes[loss.page] += 1
                if loss.page is None:
                    if loss.hung or crashes[None] >= _CRASHES_TO_GIVE_UP:
                        raise SmallprintError(f"the batch cannot go on: {loss.reason}") from None
                elif loss.hung or crashes[loss.page] >= _CRASHES_TO_FAIL_A_PAGE:
                    crashed[loss.page] = loss.reason

    def _thread_worker(self) -> _Worker:
        thread = threading.current_thread()
        with self._lock:
            if self._stopped:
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
