"""conceptspace words"""

from pathlib import Path
from typing import Annotated

import typer

from conceptspace.cli import _options as options


def words(
    model_file: options.ModelFile,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="The words file to write; with --use, the model."),
    ] = None,
    use: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Store this words file in the model.")
    ] = None,
) -> None:
    """Write a file of a model's words to edit, or store the edited file in a copy of the model."""
    from conceptspace._files import check_output, replacing
    from conceptspace.cli._terminal import note, say
    from conceptspace.errors import InputError
    from conceptspace.language.starter import starter_file
    from conceptspace.model import load

    model = load(model_file)
    if use is not None:
        if output is None:
            raise typer.BadParameter("Name the model to write, with -o.", param_hint="--use")
        check_output(output, [use, model_file])
        model.with_words(use).save(output)
        note(f"Stored the words of {use} in {output}.")
    elif output is None:
        say(starter_file(model.phrases).rstrip())
    else:
        check_output(output, [model_file])
        if output.is_file():
            raise InputError(f"{output} exists, and may hold your edits. Remove it, or choose another name.")
        with replacing(output) as scratch:
            scratch.write_text(starter_file(model.phrases), encoding="utf-8")
        note(f"Wrote {output}. Edit it, then run: conceptspace words {model_file} --use {output} -o NEW.json")
