"""Where tasks run: on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from smallprint.base import ConfigError, SmallprintError
from smallprint.batch._job import Job
from smallprint.batch._storage import cause
from smallprint.batch._supervisor import Supervisor
from smallprint.batch._tasks import Task

T = TypeVar("T")

_SECONDS_FOR_A_FIRST_WORKER = 120
_SECONDS_BETWEEN_COUNTS = 5
_DASK_WORKER_SUPERVISOR = Supervisor()


class LocalPool:
    def __init__(self, job: Job) -> None:
        self.slots = job.config.batch.jobs or _cores()
        self._job = job
        self._supervisor = Supervisor()
        self._threads = ThreadPoolExecutor(self.slots, thread_name_prefix="smallprint")

    def submit(self, tasks: Sequence[Task[T]]) -> Future[list[T]]:
        return self._threads.submit(self._supervisor.perform, self._job, tasks)

    def close(self) -> None:
        self._supervisor.kill_workers()
        self._threads.shutdown(cancel_futures=True)
        self._supervisor.close()


class DaskPool:
    """Each thread of a Dask worker supervises a process of its own, just as a local one does."""

    def __init__(self, job: Job, address: str) -> None:
        try:
            import distributed  # part of an extra
        except ImportError:
            raise ConfigError(
                "a scheduler needs an extra; in smallprint's folder run: pip install '.[dask]'"
            ) from None
        self._job = job
        self._slots, self._counted = 0, 0.0
        connect: Callable[..., Any] = distributed.Client
        try:
            self._client = connect(address, set_as_default=False)
        except ValueError as error:
            raise ConfigError(f"{address} is not a scheduler's address: {error}") from None
        except Exception as error:
            raise SmallprintError(f"cannot reach the scheduler at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_FOR_A_FIRST_WORKER)
        except TimeoutError:
            self._client.close()
            raise SmallprintError(f"the scheduler at {address} has no workers") from None
        self._executor = self._client.get_executor(pure=False)

    @property
    def slots(self) -> int:
        """How many tasks can run at once."""
        if not self._slots or time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            self._slots = max(1, sum(self._ask(self._client.nthreads).values()))
            self._counted = time.monotonic()
        return self._slots

    def submit(self, tasks: Sequence[Task[T]]) -> Future[list[T]]:
        # Dask would search a list or a tuple for tasks of its own.
        bundle = _Bundle(self._job, tasks)
        future: Future[list[T]] = self._ask(lambda: self._executor.submit(smallprint_batch, bundle))
        return future

    def close(self) -> None:
        self._client.close()

    @staticmethod
    def _ask(request: Callable[[], Any]) -> Any:
        try:
            return request()
        except Exception as error:
            raise _cluster_failed(error) from None


class _Bundle:
    def __init__(self, job: Job, tasks: Sequence[Task[Any]]) -> None:
        self.job, self.tasks = job, tasks


def smallprint_batch(bundle: _Bundle) -> list[Any]:
    """Runs on a Dask worker, whose dashboard shows this name."""
    return _DASK_WORKER_SUPERVISOR.perform(bundle.job, bundle.tasks)


def open_pool(job: Job) -> LocalPool | DaskPool:
    address = job.config.batch.scheduler
    return DaskPool(job, address) if address else LocalPool(job)


def as_finished(pool: LocalPool | DaskPool, bundles: Iterable[Sequence[Task[T]]]) -> Iterator[T]:
    """Each task's answer. Only a few bundles for each slot are under way at any time."""
    waiting = iter(bundles)
    running: set[Future[list[T]]] = set()
    while True:
        while len(running) < 3 * pool.slots and (bundle := next(waiting, None)):
            running.add(pool.submit(bundle))
        if not running:
            return
        finished, running = wait(running, return_when=FIRST_COMPLETED)
        # What succeeded is passed on before anything that failed ends the batch.
        for future in sorted(finished, key=lambda one: one.cancelled() or bool(one.exception())):
            try:
                answers = future.result()
            except SmallprintError:
                raise
            except Exception as error:
                raise _cluster_failed(error) from error
            yield from answers


def _cluster_failed(error: Exception) -> SmallprintError:
    return SmallprintError(
        f"the cluster was lost ({cause(error).rstrip(': ')}); the same command continues the batch"
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
