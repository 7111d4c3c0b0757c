"""Dask arrays and DataFrames as the input of estimators and models."""

import copy
import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import get_client

from conceptspace._checks import require
from conceptspace._compute import thread_count
from conceptspace._dask import is_dask
from conceptspace.distributed.cluster import Cluster
from conceptspace.distributed.workers import Workers
from conceptspace.language.explanation import VERDICT_FIELDS
from conceptspace.model import ConceptModel

_NUMBERS = ("membership", "probability", "novelty", "p_value")
_BESIDE_X = {"y": "labels", "sample_weight": "weights", "groups": "groups"}


def call(method: Callable[..., Any], owner: Any, X: Any, *arguments: Any, **keywords: Any) -> Any:
    """Do what ``method`` of an estimator or model does, for a Dask collection."""
    require(X.ndim == 2, f"Expected a table with a row for each case, but got {X.ndim} dimension(s).")
    given = inspect.signature(method).bind(owner, X, *arguments, **keywords).arguments
    if isinstance(X, da.Array):
        X = X.rechunk({1: -1}) if X.numblocks[1] > 1 else X
    if method.__name__ == "fit":
        return _fit(
            owner, X, {new: given[old] for old, new in _BESIDE_X.items() if given.get(old) is not None}
        )
    if isinstance(owner, ConceptModel):
        return _answers(owner, method.__name__, X, n_jobs=given.get("n_jobs") or 1)
    return _answers(_for_tasks(owner), method.__name__, X)


def _for_tasks(estimator: Any) -> Any:
    """A copy that a later fit cannot change, on one thread by default and without a label for every row."""
    light = copy.copy(estimator)
    light.n_jobs = estimator.n_jobs or 1
    for name in ("labels_", "is_noise_"):
        vars(light).pop(name, None)
    return light


def _answers(owner: Any, name: str, X: Any, **keywords: Any) -> Any:
    """A lazy array with the partitions of ``X``; for ``explain``, a DataFrame."""
    no_rows = np.empty((0, X.shape[1])) if isinstance(X, da.Array) else dd.utils.make_meta(X)
    meta = _answer(no_rows, owner, name, keywords)  # A wrong column is refused now, not on computing.
    shared = dask.delayed(owner, traverse=False)
    if name == "explain" and not isinstance(X, da.Array):
        return X.map_partitions(_answer, shared, name, keywords, meta=meta)
    parts = [dask.delayed(_answer)(part, shared, name, keywords) for part in _partitions(X)]
    if name == "explain":
        return dd.from_delayed(parts, meta)
    lengths = X.chunks[0] if isinstance(X, da.Array) else [np.nan] * len(parts)
    blocks = [
        da.from_delayed(p, (n, *meta.shape[1:]), meta=meta) for p, n in zip(parts, lengths, strict=True)
    ]
    return da.concatenate(blocks)


def _answer(table: Any, owner: Any, name: str, keywords: dict[str, Any]) -> Any:
    answer = getattr(owner, name)(table, **keywords)
    if name != "explain":
        return answer
    index = getattr(table, "index", None)
    return pd.DataFrame(
        {
            field: pd.Series(answer.column(field), index, float if field in _NUMBERS else object)
            for field in VERDICT_FIELDS
        }
    )


def _fit(estimator: Any, X: Any, beside: dict[str, Any]) -> Any:
    from sklearn.base import is_classifier

    from conceptspace.distributed.fitting import fit_classifier, fit_clusterer
    from conceptspace.distributed.summary import Source, summarise

    if is_classifier(estimator):
        require("labels" in beside, f"{type(estimator).__name__} requires y to be passed, but it is None.")
    else:
        beside.pop("labels", None)
    columns = {name: _aligned(column, X, name) for name, column in beside.items()}
    batches = [
        dask.delayed(_batch)(at, table, **{name: parts[at] for name, parts in columns.items()})
        for at, table in enumerate(_partitions(X))
    ]
    try:
        workers: Workers = Cluster(get_client(), estimator.n_jobs)
    except ValueError:  # There is no client.
        workers = Workers(estimator.n_jobs)
    source = Source(workers, lambda: _computed(batches, workers), _loaded)
    summary = summarise(source, int(estimator._rng().integers(2**32)))
    table = summary.table
    if not isinstance(X, da.Array):  # Partitions with different categories lose the type when stacked.
        table = table.astype(dict.fromkeys(X.select_dtypes("category").columns, "category"))
    if is_classifier(estimator):
        groups = summary.groups if "groups" in beside else None
        fit_classifier(estimator, summary, table, summary.labels, groups, source)
        return estimator
    fit_clusterer(estimator, summary, table, source)
    estimator.labels_ = estimator.predict(X)
    if hasattr(estimator, "is_noise_"):
        estimator.is_noise_ = _answers(_for_tasks(estimator), "_in_noise", X)
    return estimator


def _partitions(collection: Any) -> list[Any]:
    parts = collection.to_delayed()
    return list(parts.ravel()) if isinstance(collection, da.Array) else parts


def _aligned(column: Any, X: Any, what: str) -> list[Any]:
    """A column's values for each partition of ``X``. Rows are counted only if the partitions may differ."""
    arrays = isinstance(X, da.Array) and isinstance(column, da.Array)
    known = arrays and not np.isnan(X.shape[0] + column.shape[0])
    if is_dask(column) and not known and column.npartitions == X.npartitions:
        return _partitions(column)
    lengths = _lengths(X)
    if isinstance(column, da.Array):
        column = column.copy().compute_chunk_sizes() if np.isnan(column.shape[0]) else column
    elif is_dask(column):
        column = column.to_dask_array(lengths=True)
    elif not isinstance(column, np.ndarray):
        column = np.array(list(column), object)
    require(len(column) == sum(lengths), f"There are {sum(lengths):,} rows but {len(column):,} {what}.")
    if isinstance(column, da.Array):
        return _partitions(column.rechunk((lengths, *column.shape[1:])))
    return np.split(column, np.cumsum(lengths)[:-1])


def _lengths(X: Any) -> tuple[int, ...]:
    if isinstance(X, da.Array) and not np.isnan(X.shape[0]):
        return X.chunks[0]
    return dask.compute(*map(dask.delayed(len), _partitions(X)))


def _batch(number: int, table: Any, **beside: Any) -> Any:
    from conceptspace.distributed.summary import Batch

    for what, column in beside.items():
        require(
            len(column) == len(table),
            f"Partition {number} has {len(table):,} rows but {len(column):,} {what}. Partition them alike.",
        )
    return Batch(number, table, **beside) if len(table) else None


def _computed(batches: list[Any], workers: Workers) -> Iterator[Any]:
    """The batches, or futures of them, made a few at a time so that the table is never all in memory."""
    client = workers.client if isinstance(workers, Cluster) else None
    size = max(sum(client.nthreads().values()), 4) if client else thread_count(None)
    remaining = iter(batches)
    while some := list(itertools.islice(remaining, size)):
        yield from client.compute(some) if client else dask.compute(*some)


def _loaded(batch: Any) -> Any:
    return batch
