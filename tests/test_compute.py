import threading

import pytest
from threadpoolctl import threadpool_info

from conceptspace._compute import map_threads, serial_blas


def test_results_keep_their_order_when_calls_are_nested():
    table = map_threads(lambda a: map_threads(lambda b: (a, b), range(7), 3), range(9), 4)
    assert table == [[(a, b) for b in range(7)] for a in range(9)]


def test_the_threads_work_at_once():
    meeting = threading.Barrier(3, timeout=30)
    assert sorted(map_threads(lambda _: meeting.wait(), range(3), 3)) == [0, 1, 2]


def test_the_first_error_in_order_is_raised():
    def work(item):
        if item >= 5:
            raise IndexError(item)

    with pytest.raises(IndexError, match=r"^5$"):
        map_threads(work, range(500), 4)


def test_blas_gets_its_threads_back_whichever_caller_leaves_last():
    before = threadpool_info()
    first, second = serial_blas(), serial_blas()
    first.__enter__(), second.__enter__()
    first.__exit__()
    assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} <= {1}
    second.__exit__()
    assert threadpool_info() == before
