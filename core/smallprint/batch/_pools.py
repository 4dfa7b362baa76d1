"""Where tasks run: on this machine's cores, or on a Dask cluster."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar, cast

from smallprint.base import ConfigError, SmallprintError, missing_extra
from smallprint.batch._storage import cause
from smallprint.batch._tasks import Job
from smallprint.batch._workers import Method, Supervisor

T = TypeVar("T")

_SECONDS_FOR_A_FIRST_WORKER = 120
_SECONDS_BETWEEN_COUNTS = 5
_DASK_WORKER_SUPERVISOR = Supervisor()


class LocalPool:
    def __init__(self, job: Job) -> None:
        self.slots = job.config.batch.jobs or _cores()
        self._job, self._supervisor = job, Supervisor()
        self._threads = ThreadPoolExecutor(self.slots, thread_name_prefix="smallprint")

    def submit(self, method: Method[T], items: Sequence[object]) -> Future[list[T]]:
        return self._threads.submit(self._supervisor.perform, self._job, method, items)

    def close(self) -> None:
        self._supervisor.close()
        self._threads.shutdown(cancel_futures=True)


class DaskPool:
    """Each thread of a Dask worker supervises a process of its own, just as a local one does."""

    def __init__(self, job: Job, address: str) -> None:
        try:
            import distributed  # part of an extra
        except ImportError:
            raise missing_extra("a scheduler", "dask") from None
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
            with _cluster_errors():
                self._slots = max(1, sum(self._client.nthreads().values()))
            self._counted = time.monotonic()
        return self._slots

    def submit(self, method: Method[T], items: Sequence[object]) -> Future[list[T]]:
        # Given as arguments, Dask would search a list or a tuple for tasks of its own.
        work = partial(smallprint_batch, self._job, method, items)
        with _cluster_errors():
            return cast(Future[list[T]], self._executor.submit(work))

    def close(self) -> None:
        self._client.close()


def smallprint_batch(job: Job, method: Method[T], items: Sequence[object]) -> list[T]:
    """Runs on a Dask worker, whose dashboard shows this name."""
    return _DASK_WORKER_SUPERVISOR.perform(job, method, items)


def open_pool(job: Job) -> LocalPool | DaskPool:
    address = job.config.batch.scheduler
    return DaskPool(job, address) if address else LocalPool(job)


def as_finished(
    pool: LocalPool | DaskPool, method: Method[T], bundles: Iterable[Sequence[object]]
) -> Iterator[T]:
    """The answer for each item. Only a few bundles for each slot are under way at any time."""
    waiting = iter(bundles)
    running: set[Future[list[T]]] = set()
    while True:
        while len(running) < 3 * pool.slots and (bundle := next(waiting, None)):
            running.add(pool.submit(method, bundle))
        if not running:
            return
        finished, running = wait(running, return_when=FIRST_COMPLETED)
        # What succeeded is passed on before anything that failed ends the batch.
        for future in sorted(finished, key=lambda one: one.cancelled() or bool(one.exception())):
            with _cluster_errors():
                answers = future.result()
            yield from answers


@contextmanager
def _cluster_errors() -> Iterator[None]:
    """A lost cluster raises errors of many kinds, none of them ours."""
    try:
        yield
    except SmallprintError:
        raise
    except Exception as error:
        raise SmallprintError(
            f"the cluster was lost ({cause(error).rstrip(': ')});"
            " the same command continues the batch"
        ) from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
