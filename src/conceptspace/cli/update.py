"""conceptspace update"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from conceptspace.cli import _options as options

if TYPE_CHECKING:
    from conceptspace.tables import ReadOptions


@options.reads_tables
def update(
    model_file: options.ModelFile,
    data: options.DataFile,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The new model file to write.")
    ],
    label: options.TrueLabel = None,
    jobs: options.Jobs = None,
    *,
    reading: "ReadOptions",
) -> None:
    """Add examples, or a new concept, to a model. Its earlier examples are not needed."""
    import polars as pl

    from conceptspace._files import check_output
    from conceptspace.cli._terminal import note, progress, say, show_table
    from conceptspace.errors import InputError
    from conceptspace.learn.classifier import ConceptClassifier
    from conceptspace.model import load
    from conceptspace.model.reading import cases_for

    check_output(output, [model_file, data])
    model = load(model_file)
    label = options.label_column(label, model.provenance.label)
    with progress("Learning"):
        learner = ConceptClassifier.from_model(model).set_params(n_jobs=jobs)
        batches = list(cases_for(model, data, label=label, options=reading))
        note(*(line for batch in batches for line in batch.notes))
        labels = pl.concat(
            [pl.DataFrame(batch.labels) for batch in batches], how="vertical_relaxed"
        ).to_series()
        if not labels.count():
            raise InputError(f"No row has a label in {label!r}.")
        learner.partial_fit(pl.concat([batch.features for batch in batches]), labels)
        learner.model_.save(output)
    note(*learner.notes_)
    before = {concept.name: concept.n_examples for concept in model}
    show_table(
        ["concept", "examples before", "now"],
        (
            [str(concept.name), before.get(concept.name, "new"), concept.n_examples]
            for concept in learner.model_
        ),
    )
    say(f"\nSaved {len(learner.model_)} concepts to {output}.")
