"""conceptspace explain"""

from typing import TYPE_CHECKING, Annotated

import typer

from conceptspace.cli import _options as options
from conceptspace.cli import _sound as sound

if TYPE_CHECKING:
    from conceptspace.language.explanation import Explanation
    from conceptspace.model import ConceptModel
    from conceptspace.model.contrast import Contrast
    from conceptspace.space import Points
    from conceptspace.tables import ReadOptions

#: How many cases are shown when none is named.
_MOST_UNNAMED = 20


@options.reads_tables
def explain(
    model_file: options.ModelFile,
    data: sound.TableOrSounds,
    cases: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CASE]...", help=f"Ids, or row numbers from 1; else the first {_MOST_UNNAMED}."
        ),
    ] = None,
    id_column: options.IdColumn = None,
    why_not: Annotated[
        str | None, typer.Option(metavar="CONCEPT", help="Also say what it would take to be this concept.")
    ] = None,
    words: options.Words = None,
    places: sound.Places = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Show the evidence behind the verdict on some cases."""
    import numpy as np
    import polars as pl

    from conceptspace.cli._terminal import note, progress
    from conceptspace.errors import InputError
    from conceptspace.model import load
    from conceptspace.model.reading import cases_for

    model = load(model_file)
    if words is not None:
        model = model.with_words(words)
    if why_not is not None:
        model.index(why_not)  # A misspelt concept is refused before the table is read.
    ids: list[str | None] = []
    parts, votes = [], []
    with progress("Explaining"):
        for batch in cases_for(model, data, id_column, options=reading, places=places):
            note(*batch.notes)
            names = batch.ids.cast(pl.String)
            wanted = names.is_in(cases) if cases else pl.Series([True] * len(names))
            ids += names.filter(wanted).to_list()
            parts.append(batch.features.filter(wanted))
            votes += [] if batch.votes is None else [*batch.votes[wanted.to_numpy()]]
            if not cases and len(ids) > _MOST_UNNAMED:
                note(
                    f"These are the first {_MOST_UNNAMED} cases. Name others to see them, or use `classify`."
                )
                del ids[_MOST_UNNAMED:]
                break
        if absent := [case for case in cases or () if case not in ids]:
            where = (
                f"in the column {names.name!r}"
                if names.name != "row" or id_column
                else "among the row numbers (--id names an id column)"
            )
            raise InputError(f"{data} has no case {', '.join(map(repr, absent))} {where}.")
        points = model.space.encode(pl.concat(parts, how="vertical_relaxed").head(len(ids)))
        explanations = model.findings(points, np.array(votes[: len(ids)]) if votes else None)
        contrasts = None if why_not is None else model.why_not(points, why_not)
    for row, name in enumerate(ids):
        if row:
            print()
        _show(model, f"{names.name} {name or '(blank)'}", points[row : row + 1], explanations[row], why_not)
        if contrasts is not None:
            _show_contrast(contrasts[row])


def _show(
    model: "ConceptModel", title: str, case: "Points", explanation: "Explanation", rival: str | None
) -> None:
    """The sentence, the three quantities, and each piece of evidence beside the usual ranges."""
    from conceptspace.cli._terminal import say, show_table

    phrases, e = model.phrases, explanation
    shown = [model.index(name) for name in (e.nearest, e.runner_up) if name is not None]
    runner_up = phrases.concept(shown[-1])
    shown = list(dict.fromkeys(shown + ([] if rival is None else [model.index(rival)])))
    names = [phrases.concept(k) for k in shown]
    say(f"{title}: {e}")
    say(
        f"Status {e.status}. Nearest is {names[0]}: membership {e.membership:.2f}, probability "
        f"{e.probability:.2f}, p-value {e.p_value:.2g}. "
        f"Novelty {e.novelty:.3g} (unknown above {model.novelty_limit:.3g})."
    )
    roles = [("stands out", e.but), (f"for {names[0]}", e.because), (f"for {runner_up}", e.against)]
    rows = []
    for role, evidence in roles:
        for piece in evidence:
            at = model.space.index(piece.dimension)
            scale = phrases.scale(at)
            digits = scale.digits_between(float(case.values[0, at]), *phrases.ranges[shown, :, at].flat)
            usual = [phrases.usual(k, at, digits) for k in shown]
            rows.append(
                [role, scale.name, phrases.cell(case, 0, at, digits), *usual, f"{piece.strength:.3g}"]
            )
    if rows:
        say()
        show_table(
            ["evidence", "dimension", "value", *(f"usual for {name}" for name in names), "strength"], rows
        )


def _show_contrast(contrast: "Contrast") -> None:
    """The sentence and, if they are too many for it to list, the changes."""
    from conceptspace.cli._terminal import say
    from conceptspace.language.reasons import MOST_REASONS

    say(f"\n{contrast}")
    if contrast.changes and len(contrast.changes) > MOST_REASONS:
        say("\n".join(f"  {change.phrase}" for change in contrast.changes))
