"""Workers on a Dask cluster. Any task can be run again, so a lost worker costs only time."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker

from conceptspace._progress import report
from conceptspace.distributed.workers import Result, Workers
from conceptspace.errors import InputError

CONNECT_SECONDS = 5
#: How long a scheduler may be without any worker, at the start or later.
WORKER_SECONDS = 30
_TASKS_PER_THREAD = 2


class Cluster(Workers):
    """The workers that a Dask client reaches. Each task has one thread unless ``n_jobs`` says otherwise."""

    remote = True

    def __init__(self, client: Client, n_jobs: int | None = None) -> None:
        super().__init__(n_jobs or 1)
        self.client = client

    def map(self, work: Callable[..., Result], items: Iterable[Any], *shared: Any) -> Iterator[Result]:
        # Results wait on the workers until their turn, so only a few tasks are let ahead.
        ahead = _TASKS_PER_THREAD * max(sum(self.client.nthreads().values()), 1)
        waiting: deque[tuple[Any, Future]] = deque()
        for item in items:
            waiting.append((item, self.client.submit(work, item, *shared, pure=False)))
            if len(waiting) > ahead:
                yield self._result(*waiting.popleft())
        while waiting:
            yield self._result(*waiting.popleft())

    def stream(
        self, work: Callable[..., Iterable[Result]], items: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        return super().stream(_listed, items, work, *shared)

    def share(self, value: Any) -> Future:
        # Not scatter: the scheduler could not make that again after losing the workers that had it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(_same, value, pure=False)

    @contextmanager
    def holding(self, work: Callable[..., Any], items: Iterable[Any], *shared: Any) -> Iterator[list[Any]]:
        held = [self.client.submit(work, item, *shared, pure=False) for item in items]
        try:
            yield held
        finally:
            for future in held:
                future.release()

    def can_write(self, folder: Path) -> bool:
        return all(self.client.run(os.access, folder, os.W_OK).values())

    def _result(self, item: Any, future: Future) -> Any:
        while True:
            try:
                return future.result(timeout=CONNECT_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    raise
                if self.client.status == "running":
                    _await_worker(self.client)
            except KilledWorker:
                raise InputError(
                    f"Every worker that took up {getattr(item, 'name', 'one of the parts')} died, perhaps "
                    "for lack of memory. Use smaller parts, or give the workers more."
                ) from None
            except CancelledError:
                raise InputError("The scheduler has gone, or has cancelled the work.") from None


@contextmanager
def connected(address: str, n_jobs: int | None = None) -> Iterator[Cluster]:
    """The cluster at an address, once it is known to have a worker and this version of conceptspace."""
    if not address.strip():  # Dask would start a cluster of its own.
        raise InputError("The scheduler's address is empty. Write it as tcp://HOST:PORT.")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"Cannot use {address!r} as a scheduler's address, tcp://HOST:PORT: {error}"
        ) from None
    except (OSError, RuntimeError):
        raise InputError(
            f"No Dask scheduler answered at {address} within {CONNECT_SECONDS} seconds. "
            "Check the address, and that `dask scheduler` is running there."
        ) from None
    with client:
        _await_worker(client)
        _check_versions(client)
        yield Cluster(client, n_jobs)


def _await_worker(client: Client) -> None:
    if not client.nthreads():
        report("Waiting for a worker")
        try:
            client.wait_for_workers(1, WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"The scheduler has had no worker for {WORKER_SECONDS} seconds. "
                f"Start one with `dask worker {client.scheduler.address}`."
            ) from None


def _check_versions(client: Client) -> None:
    own = version("conceptspace")
    advice = f"Install conceptspace {own} for the scheduler and every worker."
    try:
        found = {
            client.run_on_scheduler(version, "conceptspace"),
            *client.run(version, "conceptspace").values(),
        }
    except PackageNotFoundError:
        raise InputError(f"Part of the cluster lacks conceptspace. {advice}") from None
    if others := sorted(found - {own}):
        raise InputError(f"Part of the cluster has conceptspace {others[0]}. {advice}")


def _listed(item: Any, work: Callable[..., Iterable[Result]], *shared: Any) -> list[Result]:
    return list(work(item, *shared))


def _same(value: Result) -> Result:
    return value
