"""Reading a file of cases the way that a model's examples were read."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from conceptspace.errors import InputError
from conceptspace.model.model import ConceptModel
from conceptspace.qualities.sound.files import find_recordings, is_sound
from conceptspace.space import Category, Dimension, Linear
from conceptspace.tables import Cases, Conventions, Kind, ReadOptions, read_cases


def remember_conventions(model: ConceptModel, conventions: Conventions) -> ConceptModel:
    """The model, with how its table spelt numbers, dates and blanks."""
    return model.replace(inputs=model.inputs | {"table": msgspec.to_builtins(conventions)})


def cases_for(
    model: ConceptModel,
    path: str | os.PathLike[str],
    id_column: str | None = None,
    label: str | None = None,
    options: ReadOptions | None = None,
    places: str | os.PathLike[str] | None = None,
    copy: Sequence[str] = (),
) -> Iterator[Cases]:
    """A table's rows in batches, each column read as the kind that it was in learning.

    Recordings give a row each: the window that speaks for the file, labelled by its subfolder.
    """
    if is_sound(path):
        from conceptspace.model.recordings import hear, recording_cases

        return recording_cases(model, hear(model, find_recordings(path), places))
    if "audio" in model.inputs:
        problem = "is no sound file or folder" if Path(path).exists() else "does not exist"
        raise InputError(f"This model was learnt from recordings, and {path} {problem}.")
    try:
        conventions = msgspec.convert(model.inputs.get("table", {}), Conventions)
    except msgspec.ValidationError as error:
        raise InputError(f"The model is damaged. {error}") from None
    kinds = {dimension.name: _kind(dimension) for dimension in model.space.dimensions}
    return read_cases(
        path,
        kinds,
        id_column=id_column,
        label=label,
        options=options or ReadOptions(),
        conventions=conventions,
        copy=copy,
    )


def _kind(dimension: Dimension) -> Kind:
    if isinstance(dimension, Category):
        return "boolean" if dimension.boolean else "category"
    return "date" if isinstance(dimension, Linear) and dimension.form == "date" else "number"
