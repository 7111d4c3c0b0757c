import os
import socket
import time

import polars as pl
import pytest

import conceptspace as cs
from conceptspace.distributed.files import classified_parts
from conceptspace.distributed.workers import workers_at
from conceptspace.errors import InputError
from conceptspace.tables import ReadOptions
from conceptspace.tables.parts import find_parts

pytest.importorskip("distributed")


def test_an_unreachable_scheduler_gets_a_quick_clear_error(run, files, monkeypatch):
    monkeypatch.setattr("conceptspace.distributed.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
    start = time.monotonic()
    done = run("classify", files / "model.json", files / "parts", "--scheduler", address, status=1)
    assert time.monotonic() - start < 10
    assert f"No Dask scheduler answered at {address}" in done.err and "Traceback" not in done.err


def test_a_scheduler_without_workers_is_not_waited_for_forever(run, files, idle_cluster, monkeypatch):
    monkeypatch.setattr("conceptspace.distributed.cluster.WORKER_SECONDS", 0.2)
    address = idle_cluster.scheduler_address
    done = run("classify", files / "model.json", files / "parts", "--scheduler", address, status=1)
    assert f"dask worker {address}" in done.err


def test_workers_of_another_version_are_refused(client, cluster, monkeypatch):
    here = os.getpid()
    monkeypatch.setattr(
        "conceptspace.distributed.cluster.version", lambda _: "1" if os.getpid() == here else "2"
    )
    with pytest.raises(InputError, match="has conceptspace 2"), workers_at(cluster.scheduler_address):
        pass


def test_the_model_is_sent_once(client, cluster, files, monkeypatch):
    model, sent = cs.load(files / "model.json"), []
    with workers_at(cluster.scheduler_address) as workers:
        submit = workers.client.submit
        monkeypatch.setattr(workers.client, "submit", lambda *a, **k: sent.append(a) or submit(*a, **k))
        list(classified_parts(workers, model, find_parts(files / "parts"), None, ReadOptions(), print))
    assert len(sent) == 14
    assert sum(argument is model for arguments in sent for argument in arguments) == 1


def test_killing_a_worker_loses_no_row(client, cluster, files):
    arguments = cs.load(files / "model.json"), find_parts(files / "parts"), "sample", ReadOptions(), print
    with workers_at(None) as here:
        expected = pl.concat(classified_parts(here, *arguments))
    with workers_at(cluster.scheduler_address) as workers:
        batches = classified_parts(workers, *arguments)
        first = next(batches)
        # The worker with the most results that are still to be fetched dies at once, without handing them on.
        held, pids = client.has_what(), client.run(os.getpid)
        victim = max(held, key=lambda worker: len(held[worker]))
        assert held[victim]
        os.kill(pids[victim], 9)
        assert pl.concat([first, *batches]).equals(expected)
    while victim in client.nthreads():
        time.sleep(0.05)
    client.wait_for_workers(2, 60)


def test_held_parts_are_made_again_after_every_worker_is_lost(client, cluster):
    with (
        workers_at(cluster.scheduler_address) as workers,
        workers.holding(pow, range(5), workers.share(2)) as held,
    ):
        assert list(workers.map(str, held)) == ["0", "1", "4", "9", "16"]
        client.restart_workers(list(client.nthreads()))
        assert list(workers.map(str, held)) == ["0", "1", "4", "9", "16"]


def test_a_scheduler_that_goes_away_is_reported(idle_cluster, monkeypatch):
    monkeypatch.setattr("conceptspace.distributed.cluster._await_worker", lambda _: idle_cluster.close())
    monkeypatch.setattr("conceptspace.distributed.cluster.CONNECT_SECONDS", 1)
    from distributed import Client

    from conceptspace.distributed.cluster import Cluster

    with (
        Client(idle_cluster.scheduler_address, timeout=1) as client,
        pytest.raises(InputError, match="has gone"),
    ):
        list(Cluster(client).map(str, range(2)))
