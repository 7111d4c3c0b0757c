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
    methods: Annotated[
        bool, typer.Option("--methods", help="State how the model was learnt instead, for a methods section.")
    ] = False,
) -> None:
    """Say what sets each concept apart, what is usual for it, and what it is confused with."""
    from conceptspace.cli._terminal import say, show_table
    from conceptspace.model import load

    model = load(model_file)
    if methods:
        from conceptspace.report.methods import method_of, settings_of

        say(f"{method_of(model)[0]}\n")
        show_table(["setting", "value"], settings_of(model).items())
        return
    if words is not None:
        model = model.with_words(words)
    say("\n\n".join(map(model.describe, concepts)) if concepts else model.describe())
