"""Who does the work on each part: this process, or a cluster with the same methods."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from conceptspace.errors import InputError

Result = TypeVar("Result")

#: What is held beyond this waits in a temporary folder.
_HELD_BYTES = 2**29


class _Stored(NamedTuple):
    path: Path


class Workers:
    """This process, in a plain loop. ``work`` is always called as ``work(item, *shared)``."""

    remote = False

    def __init__(self, n_jobs: int | None = None) -> None:
        #: The threads that the work on one part may use.
        self.n_jobs = n_jobs

    def map(self, work: Callable[..., Result], items: Iterable[Any], *shared: Any) -> Iterator[Result]:
        """Each item's result, in order. Only a few are in memory at once."""
        for item in items:
            yield work(pickle.loads(item.path.read_bytes()) if isinstance(item, _Stored) else item, *shared)

    def stream(
        self, work: Callable[..., Iterable[Result]], items: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        """All that ``work`` yields for each item, in order."""
        for results in self.map(work, items, *shared):
            yield from results

    def share(self, value: Any) -> Any:
        """A stand-in for a large ``shared`` argument, which is then sent only once."""
        return value

    @contextmanager
    def holding(self, work: Callable[..., Any], items: Iterable[Any], *shared: Any) -> Iterator[list[Any]]:
        """Keep each item's result, which has ``nbytes``, where it was made. Yield an item for each."""
        held: list[Any] = []
        size = 0
        with tempfile.TemporaryDirectory(prefix="conceptspace-") as folder:
            for result in self.map(work, items, *shared):
                if (size := size + result.nbytes) <= _HELD_BYTES:
                    held.append(result)
                else:
                    held.append(_Stored(Path(folder, str(len(held)))))
                    held[-1].path.write_bytes(pickle.dumps(result))
            yield held

    def can_write(self, folder: Path) -> bool:
        """Whether the work may keep files in a folder that this process writes to."""
        return True


@contextmanager
def workers_at(scheduler: str | None, n_jobs: int | None = None) -> Iterator[Workers]:
    """The cluster of the scheduler at this address or, without one, this process."""
    if scheduler is None:
        yield Workers(n_jobs)
        return
    if not (find_spec("dask") and find_spec("distributed")):
        raise InputError('A cluster needs Dask, which is not installed: pip install "conceptspace[dask]"')
    from conceptspace.distributed.cluster import connected

    with connected(scheduler, n_jobs) as cluster:
        yield cluster
