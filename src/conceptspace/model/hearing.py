"""One verdict on a stretch of sound, from the votes of its windows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np
import polars as pl

from conceptspace._checks import require
from conceptspace._typing import Floats, Ints
from conceptspace.errors import InputError
from conceptspace.language.explanation import Explanations
from conceptspace.model.model import ConceptModel
from conceptspace.model.results import concept_columns, results_table
from conceptspace.qualities.sound.heard import Heard, stack_rows
from conceptspace.qualities.sound.places import AXES, Place
from conceptspace.qualities.sound.settings import AudioSettings
from conceptspace.qualities.sound.words import QUALITIES

NOTHING_HEARD, UNREADABLE = "nothing heard", "unreadable"
#: With less of the loudness behind the winner, a case is ambiguous; and an ambiguous one is said to be split.
_LEAST_BACKING, _SPLIT_BACKING = 0.5, 0.75
_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("label", "status", "nearest"), pl.String),
        **dict.fromkeys(("membership", "probability"), pl.Float64),
        **dict.fromkeys(("runner_up", "reason"), pl.String),
        **dict.fromkeys(("p_value", "at"), pl.Float64),
    }
)


class Votes(NamedTuple):
    """The outcome for several stretches of sound."""

    #: The row that speaks for each stretch: of those that voted for the winner, the one of middling novelty.
    speakers: pl.DataFrame
    #: The second at which that row was heard, or None if it sums up the whole stretch.
    times: list[float | None]
    winners: Ints
    #: From the mean of the rows' probabilities, weighted by loudness: (stretches, concepts).
    scores: Floats
    #: The share of the loudness whose own choice is the winner.
    backing: Floats


def audio_settings(model: ConceptModel, channel: int | None = None) -> AudioSettings:
    """How the examples were prepared, checked against the model. ``channel`` overrides theirs."""
    require("audio" in model.inputs, "This model was not learnt from recordings, so it cannot judge them.")
    try:
        settings = msgspec.convert(model.inputs["audio"], AudioSettings)
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"The model's audio settings are damaged. {error}") from None
    known = QUALITIES if settings.measure == "qualities" else (*AXES, "spectrum")
    for name in model.space.names:
        require(name in known, f"The model needs {name!r}, which is not measured in sound. Learn it again.")
    require(
        settings.background in (None, *(concept.name for concept in model)),
        "The model's audio settings are damaged. Their background is no concept.",
    )
    return settings if channel is None else settings.replace(channel=channel)


def check_places(model: ConceptModel, places: Any) -> None:
    if AXES[0] in model.space.names:
        require(places is not None, "This model was learnt with places. Give the recordings' (--places).")
    else:
        require(places is None, "This model was learnt without places, and has no use for them.")


def without_background(model: ConceptModel, heard: Heard, place: Place | None) -> Heard:
    """The windows that the model does not recognise as background."""
    background = heard.settings.background
    if background is None or not len(heard):
        return heard
    one_by_one = heard.settings.measure == "spectrum"
    rows = (
        pl.concat(heard[at : at + 1].rows(place) for at in range(len(heard))) if one_by_one else heard.rows()
    )
    ignored = model.predict(rows, 1) == background
    if ignored.any():
        ignored[ignored] = model.novelty(rows.filter(ignored), 1) <= model.novelty_limit
    return heard[~ignored]


def vote(model: ConceptModel, stretches: Sequence[Heard], places: Sequence[Place | None]) -> Votes:
    """Let the louder windows of each stretch vote. Every stretch must have a window."""
    stretches = [stretch.foreground() for stretch in stretches]
    rows, sizes = stack_rows(stretches, places)
    starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    points = model.space.encode(rows)
    probabilities = model.predict_proba(points, 1)
    loudness = np.concatenate([s.mark("loudness")[:size] for s, size in zip(stretches, sizes, strict=True)])[
        :, None
    ]
    shares = np.add.reduceat(probabilities * loudness, starts) / np.add.reduceat(loudness, starts)
    choices = probabilities.argmax(axis=1)
    chosen = np.zeros(shares.shape, bool)
    chosen[owner, choices] = True
    winners = np.where(chosen, shares, -1).argmax(axis=1)
    backers = np.flatnonzero(choices == winners[owner])
    backers = backers[np.lexsort((model.novelty(points[backers], 1), owner[backers]))]
    counts = np.bincount(owner[backers])
    speakers = backers[np.cumsum(counts) - counts + (counts - 1) // 2]
    times = [
        float(stretch.mark("centre")[at]) if stretch.settings.measure == "qualities" else None
        for stretch, at in zip(stretches, speakers - starts, strict=True)
    ]
    backing = np.bincount(owner[backers], loudness[backers, 0]) / np.bincount(owner, loudness[:, 0])
    # A concept that no window chose cannot win, however often it came second.
    shares = np.where(
        chosen, shares, np.minimum(shares, (1 - 1e-9) * shares[np.arange(len(sizes)), winners, None])
    )
    scores = np.log(shares + 1e-300) * model.calibration.vote_sharpness / model.decision.sharpness
    return Votes(rows[speakers], times, winners, scores, backing)


def judge(
    model: ConceptModel,
    stretches: Sequence[Heard],
    places: Sequence[Place | None],
    every_concept: bool = False,
) -> pl.DataFrame:
    """A row for each stretch: the columns of a table's results, then ``at``, where to check the reason.

    The probability and the runner-up are the whole vote's. The distance and the reasons are the speaker's.
    """
    if not stretches:
        nothing = np.zeros((0, len(model)))
        return pl.DataFrame(schema=_COLUMNS).hstack(
            concept_columns(model, nothing, nothing) if every_concept else []
        )
    speakers, times, _, scores, backing = vote(model, stretches, places)
    points = model.space.encode(speakers)
    explanations = Explanations([model.findings(points, scores)])
    table = results_table(model, pl.Series("at", times, pl.Float64).round(3), explanations).cast(_COLUMNS)
    status, reason, support = pl.col("status"), pl.col("reason"), pl.lit(pl.Series(backing))
    split = (status != "unknown") & (
        support < pl.when(status == "ambiguous").then(_SPLIT_BACKING).otherwise(_LEAST_BACKING)
    )
    remark = " Other parts are like " + pl.col("runner_up").replace(model.words.concepts) + "."
    table = table.with_columns(
        status=pl.when(split).then(pl.lit("ambiguous")).otherwise(status),
        reason=pl.when(split)
        .then("Its parts disagree. " + reason + remark)
        .when(status == "unknown")
        .then("A new sound. " + reason)
        .otherwise(reason),
    ).select(*_COLUMNS)
    if not every_concept:
        return table
    return table.hstack(
        concept_columns(model, model.decision.probabilities(scores), model.p_values(points, 1))
    )


def no_verdict(status: str, reason: str) -> pl.DataFrame:
    """One row like those of ``judge``, for a file with nothing to judge."""
    return pl.DataFrame([{"status": status, "reason": reason}], _COLUMNS)


def silence(heard: Heard) -> pl.DataFrame:
    """The row for a file in which nothing but noise or background was ``heard``."""
    band = f"above the noise from {heard.settings.low:g} to {heard.settings.high:g} Hz"
    return no_verdict(NOTHING_HEARD, f"Nothing heard {'but background sounds' if len(heard) else band}.")
