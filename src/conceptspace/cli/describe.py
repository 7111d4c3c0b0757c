"""conceptspace describe"""

from typing import Annotated

import typer

from conceptspace.cli import _options as options


def describe(
    model_file: options.ModelFile,
    concepts: Annotated[
        list[str] | None, typer.Argument(metavar="[CONCEPT]...", help="By default, all of them.")
    ] = None,
    words: options.Words = None,
) -> None:
    """Say what sets each concept apart, what is usual for it, and what it is confused with."""
    from conceptspace.cli._terminal import say
    from conceptspace.model import load

    model = load(model_file)
    if words is not None:
        model = model.with_words(words)
    say("\n\n".join(map(model.describe, concepts)) if concepts else model.describe())
