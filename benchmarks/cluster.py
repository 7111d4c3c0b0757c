"""A table larger than the workers' memory, through the commands, on a two-worker cluster on loopback.

python benchmarks/cluster.py [--rows N] [--part-rows N] [--worker-mb N] [--scratch FOLDER]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import psutil
from distributed import LocalCluster

import conceptspace as cs

COLUMNS, WORKERS = 64, 2
#: The last concept has ten rows, however large the table is.
CENTRES = np.random.default_rng(0).normal(0, 1.5, (5, COLUMNS))
RARE_ROWS = 10


def draw(kinds, rng):
    values = CENTRES[kinds] + rng.standard_normal((len(kinds), COLUMNS))
    return pl.DataFrame(values, [f"m{at}" for at in range(COLUMNS)], orient="row")


def write_parts(folder, rows, part_rows):
    """Return each row's concept."""
    rng = np.random.default_rng(1)
    kinds = rng.integers(len(CENTRES) - 1, size=rows)
    kinds[rng.choice(rows, RARE_ROWS, replace=False)] = len(CENTRES) - 1
    folder.mkdir()
    for start in range(0, rows, part_rows):
        own = kinds[start : start + part_rows]
        draw(own, rng).with_columns(kind=own).write_parquet(folder / f"{start}.parquet", compression="lz4")
    return kinds


def measure(arguments, pids):
    """Run a command. Return its seconds, and the most MB that it and any one worker held."""
    start, workers, peaks = time.perf_counter(), list(map(psutil.Process, pids)), [0, 0]
    line = [sys.executable, "-m", "conceptspace", *map(str, arguments)]
    with (
        psutil.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command,
        ThreadPoolExecutor(1) as pool,
    ):
        done = pool.submit(command.communicate)
        while not done.done():
            peaks = np.maximum(peaks, [resident(command), max(map(resident, workers), default=0)])
            time.sleep(0.05)
    if command.returncode:
        sys.exit(done.result()[1].decode())
    return time.perf_counter() - start, *(peak / 1e6 for peak in peaks)


def resident(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def run_commands(folder, parts, remote, pids):
    model, out = folder / "model.json", folder / "out.parquet"
    clustering = [
        "--ignore",
        "kind",
        "-k",
        4,
        "-o",
        folder / "clusters.json",
        "--degrees",
        folder / "u.parquet",
    ]
    return {
        "learn": measure(["learn", parts, "--label", "kind", "--max-regions", 2, "-o", model, *remote], pids),
        "classify": measure(["classify", model, parts, "-o", out, *remote], pids),
        "cluster": measure(["cluster", parts, *clustering, *remote], pids),
    }


def show_checks(folder, kinds, size, limit, lost):
    model, out = (
        cs.load(folder / "model.json"),
        pl.read_parquet(folder / "out.parquet", columns=["row", "nearest"]),
    )
    fresh = draw(np.full(200, len(CENTRES) - 1), np.random.default_rng(2))
    counts = sorted(concept.n_examples for concept in cs.load(folder / "clusters.json"))
    for what, target, figure in (
        ("table / all workers' memory", "over 1", f"{size / limit:.2f}"),
        ("workers lost", "0", lost),
        ("rows classified, in order", "True", np.array_equal(out["row"], np.arange(len(kinds)) + 1)),
        (
            "example counts are the table's",
            "True",
            [c.n_examples for c in model] == np.bincount(kinds).tolist(),
        ),
        ("accuracy on the table", "", f"{np.mean(out['nearest'].to_numpy() == kinds):.4f}"),
        (
            "recall of the rare concept, new rows",
            "",
            f"{np.mean(model.predict(fresh) == len(CENTRES) - 1):.2f}",
        ),
        ("rows in the clusters", f"{len(kinds):,}", f"{sum(counts):,}"),
    ):
        print(f"{what:38}{target:>12}{figure!s:>12}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_700_000)
    parser.add_argument("--part-rows", type=int, default=40_000)
    parser.add_argument("--worker-mb", type=int, default=900)
    parser.add_argument("--scratch", help="A folder with room for the table twice over.")
    parser.add_argument("--loop", action="store_true", help="Also run the commands without the cluster.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=given.scratch) as scratch:
        folder, size = Path(scratch), given.rows * COLUMNS * 8 / 1e6
        kinds = write_parts(folder / "parts", given.rows, given.part_rows)
        runs = {"loop": run_commands(folder, folder / "parts", [], [])} if given.loop else {}
        with LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            memory_limit=f"{given.worker_mb}MB",
            local_directory=scratch,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=40,
        ) as cluster:
            pids = [nanny.pid for nanny in cluster.workers.values()]
            runs["cluster"] = run_commands(
                folder, folder / "parts", ["--scheduler", cluster.scheduler_address], pids
            )
            lost = sum(nanny.pid not in pids for nanny in cluster.workers.values())
        print(
            f"{given.rows:,} rows of {COLUMNS} numbers: {size:,.0f} MB. "
            f"{WORKERS} workers of {given.worker_mb:,} MB.\n"
        )
        print(f"{'':20}{'seconds':>10}{'rows/s':>12}{'command MB':>12}{'worker MB':>12}")
        for where, figures in runs.items():
            for name, (seconds, own, worker) in figures.items():
                print(
                    f"{f'{name} ({where})':20}{seconds:10.1f}"
                    f"{given.rows / seconds:12,.0f}{own:12,.0f}{worker:12,.0f}"
                )
        print(f"\n{'':38}{'target':>12}{'measured':>12}")
        show_checks(folder, kinds, size, WORKERS * given.worker_mb, lost)


if __name__ == "__main__":
    main()
