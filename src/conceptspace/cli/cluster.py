"""conceptspace cluster"""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from conceptspace.cli import _options as options

if TYPE_CHECKING:
    import polars as pl

    from conceptspace.model import ConceptModel
    from conceptspace.tables import ReadOptions

_BATCH_ROWS = 50_000


class Method(StrEnum):
    cmeans = "cmeans"
    hyperbox = "hyperbox"


class Metric(StrEnum):
    euclidean = "euclidean"
    mahalanobis = "mahalanobis"
    tchebyschev = "tchebyschev"


_ESTIMATORS = {Method.cmeans: "FuzzyCMeans", Method.hyperbox: "HyperboxClustering"}


@options.reads_tables
def cluster(
    data: options.PartedData,
    output: options.ModelOutput,
    degrees: Annotated[
        Path | None,
        typer.Option(
            metavar="OUT", help="Where each row's degrees go; by default, MODEL's name + .degrees.csv."
        ),
    ] = None,
    id_column: options.IdColumn = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    method: Annotated[Method, typer.Option(help="How to cluster.")] = Method.cmeans,
    clusters: Annotated[
        int | None, typer.Option("--clusters", "-k", min=1, help="How many; chosen if not given.")
    ] = None,
    fuzziness: Annotated[
        float | None, typer.Option(help="The exponent m, above 1; chosen if not given.")
    ] = None,
    metric: Annotated[Metric | None, typer.Option(help="The distance; euclidean if not given.")] = None,
    noise: Annotated[bool, typer.Option("--noise", help="Keep outliers from dragging the centres.")] = False,
    unscaled: Annotated[
        bool, typer.Option("--unscaled", help="Take the columns in their own units.")
    ] = False,
    theta: Annotated[float | None, typer.Option(help="The size of a box, for --method hyperbox.")] = None,
    unknown_rate: Annotated[
        float, typer.Option(min=0, max=0.5, help="The share of ordinary cases that may be called unknown.")
    ] = 0.02,
    circular: options.Circular = None,
    words: options.Words = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Find clusters in a table without labels, describe them, and save them as a model."""
    import warnings

    from sklearn.exceptions import ConvergenceWarning

    import conceptspace
    from conceptspace._files import check_output
    from conceptspace.cli._examples import examples_from
    from conceptspace.cli._parts import parts_of
    from conceptspace.cli._summaries import note_stored_rows
    from conceptspace.cli._terminal import note, progress, say
    from conceptspace.errors import InputError
    from conceptspace.language.grammar import counted
    from conceptspace.model.reading import remember_conventions
    from conceptspace.tables import check_format, write_table
    from conceptspace.tables.examples import with_categories

    settings: dict[str, Any] = {"unknown_rate": unknown_rate, "words": words, "random_state": seed}
    settings |= {"circular": options.periods(circular), "n_jobs": jobs, "scale": not unscaled}
    settings |= options.for_method(
        method,
        ("--clusters", "n_clusters", clusters, Method.cmeans),
        ("--fuzziness", "m", fuzziness, Method.cmeans),
        ("--metric", "metric", metric and metric.value, Method.cmeans),
        ("--noise", "noise", noise or None, Method.cmeans),
        ("--theta", "theta", theta, Method.hyperbox),
    )
    parts = parts_of(data, scheduler)
    inputs = list(filter(None, [data, words, *(part.path for part in parts)]))
    check_output(output, inputs)
    degrees = degrees or output.with_suffix(".degrees.csv")
    check_format(degrees)
    check_output(degrees, inputs)
    if degrees.resolve() == output.resolve():
        raise InputError("The model and the degrees need a file each.")
    estimator = getattr(conceptspace, _ESTIMATORS[method])(**settings)
    choices = {"label": None, "id_column": id_column, "options": reading}
    with examples_from(data, parts, scheduler, jobs, ignore, keep, **choices) as (examples, parted):
        features = with_categories(examples.features, examples.kinds)
        estimator.set_params(keep=features.columns)  # The reader has already set the ids aside.
        # The notes repeat these warnings.
        with progress("Clustering"), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            if parted:
                parted.cluster(estimator, note)
            else:
                estimator.fit(features)
            named = tuple(c.replace(name=f"cluster {k}") for k, c in enumerate(estimator.model_))
            model = remember_conventions(estimator.model_.replace(concepts=named), examples.conventions)
            model.save(output)
            if parted:
                write_table(parted.tables(_degree_tables, model), degrees)
            else:
                write_table(_degree_tables(model, examples.ids, features, jobs), degrees)
    note(*estimator.notes_)
    note_stored_rows(model)
    say(model.describe() + "\n")
    if method == Method.cmeans:
        _show_validity(estimator)
    say(f"Saved {counted(len(model), 'cluster')} to {output}, and each row's degrees to {degrees}.")


def _show_validity(estimator: Any) -> None:
    from conceptspace.cli._terminal import say

    if tried := estimator.silhouettes_:
        best = sorted(tried, key=tried.get, reverse=True)[:3]
        scores = ", ".join(f"{count} ({tried[count]:.2f})" for count in best)
        say(f"Best counts by silhouette: {scores}. --clusters N sets another.")
    if estimator.noise_distance_:
        say(f"Rows in the noise cluster: {estimator.n_noise_:,}.")
    if estimator.n_clusters_ > 1:
        validity = estimator.validity_
        say(
            f"At m={estimator.m_:g}: "
            f"partition coefficient {validity.partition_coefficient:.2f} (1 is crisp), "
            f"entropy {validity.partition_entropy:.2f} (0 is crisp), "
            f"Xie-Beni {validity.xie_beni:.3g} (lower is better)."
        )


def _degree_tables(
    model: "ConceptModel", ids: "pl.Series", features: "pl.DataFrame", jobs: int | None
) -> Iterator["pl.DataFrame"]:
    """The id, label, status and nearest cluster, then c-means degrees or else memberships."""
    import numpy as np
    import polars as pl

    from conceptspace.language.verdicts import STATUSES, UNKNOWN
    from conceptspace.model.decisions.cmeans import RelativeNearness
    from conceptspace.tables.writing import beside

    rule, names = model.decision, pl.Series(model.classes_)
    for start in range(0, len(ids), _BATCH_ROWS):
        points = model.space.encode(features.slice(start, _BATCH_ROWS))
        verdicts = model.by_block(model.verdicts, points, jobs)
        nearest, status = np.hstack([(part.nearest, part.status) for part in verdicts])
        if isinstance(rule, RelativeNearness):
            degrees = rule.degrees(model.concepts, points, jobs)
            rest = {"noise": np.maximum(1 - degrees.sum(axis=1), 0)} if rule.noise else {}
        else:
            degrees, rest = model.membership(points, jobs), {}
        shares = dict(zip(names, degrees.T, strict=True)) | rest
        table = pl.DataFrame(
            {
                "label": names.gather(nearest).scatter(np.flatnonzero(status == UNKNOWN), None),
                "status": pl.Series(STATUSES).gather(status),
                "nearest": names.gather(nearest),
            }
            | {name: column.round(6) for name, column in shares.items()}
        )
        yield beside(ids.slice(start, _BATCH_ROWS).to_frame(), table)
