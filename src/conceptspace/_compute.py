"""Compiling kernels, and running them in threads over blocks of rows.

Kernels are serial and release the GIL. Numba's own thread pools do not survive forks or Dask's threads.
"""

import functools
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from conceptspace.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

# Every fast-math flag but those that assume there is no NaN or infinity: NaN marks a blank.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


def _compile(function: Function, **options: Any) -> Function:
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # No cache folder is writable.
        return cast(Function, numba.njit(**options)(function))


def kernel(function: Function) -> Function:
    """Compile a hot loop on first use. Its sums may be reordered."""
    return _compile(function, fastmath=_FAST_MATH)


def exact_kernel(function: Function) -> Function:
    """Compile a hot loop whose ties or limits depend on exact IEEE arithmetic."""
    return _compile(function)


@kernel
def aligned(spare: NDArray[Any], size: int) -> NDArray[Any]:
    """``size`` items of a flat array with 64 bytes to spare, starting on a cache line."""
    start = -np.int64(spare.ctypes.data) % 64 // spare.itemsize
    return spare[start : start + size]


def kernel_array(values: ArrayLike, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Return a writable C-ordered array, since any other layout would compile a kernel again."""
    return np.require(values, dtype, ["C", "W", "E"])


def thread_count(n_jobs: int | None) -> int:
    """Threads for ``n_jobs``: None and -1 mean every core, -2 all but one."""
    if n_jobs == 0:
        raise InputError("n_jobs cannot be 0. Use None for every core.")
    if n_jobs is not None and n_jobs > 0:
        return n_jobs
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores + 1 + (n_jobs or -1))


def map_threads(work: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None) -> list[Result]:
    """Apply ``work`` to each item in threads, keeping the order."""
    items = list(items)
    threads = min(thread_count(n_jobs), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    waiting, results, errors = deque(enumerate(items)), dict[int, Result](), dict[int, Exception]()

    def take_turns() -> None:
        with suppress(IndexError):  # No item is left.
            while not errors:
                at, item = waiting.popleft()
                try:
                    results[at] = work(item)
                except Exception as error:
                    errors[at] = error

    # The caller works too, so that nested calls cannot wait on each other for a thread.
    with serial_blas():
        helpers = [_pool(os.getpid()).submit(take_turns) for _ in range(threads - 1)]
        try:
            take_turns()
        finally:
            waiting.clear()  # Ctrl-C must not wait for the queue.
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
    if errors:
        raise errors[min(errors)]
    return [results[at] for at in range(len(items))]


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Starting a thread takes longer than a pass over a small table, so each process keeps its own."""
    return ThreadPoolExecutor(1_024, "conceptspace")


def map_blocks(
    work: Callable[[slice], Result], n_rows: int, n_jobs: int | None, block_rows: int = 2048
) -> list[Result]:
    """Apply ``work`` to consecutive slices of the rows.

    The slices do not depend on ``n_jobs``, so neither do sums taken over the results.
    """
    starts = range(0, max(n_rows, 1), block_rows)
    return map_threads(work, (slice(start, min(start + block_rows, n_rows)) for start in starts), n_jobs)


class _SerialBlas:
    """The limit is the whole process's, so it is set by the first caller and lifted by the last."""

    def __init__(self) -> None:
        self._lock, self._callers = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit = _thread_pools("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas")
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.restore_original_limits()


@functools.cache
def serial_blas() -> AbstractContextManager[None]:
    """Keep BLAS on one thread: its own threads would fight ours, and change sums with the core count."""
    return _SerialBlas()


@functools.cache
def _thread_pools(with_scipy: bool) -> Any:
    """Finding the libraries is slow, so it is done again only once SciPy has brought its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
