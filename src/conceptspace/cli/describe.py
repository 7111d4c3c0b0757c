"""conceptspace describe"""

from conceptspace.cli import _options as options


def describe(model_file: options.ModelFile) -> None:
    """Describe each concept of a model."""
    from conceptspace.cli._terminal import say
    from conceptspace.model import load

    say(load(model_file).describe())
