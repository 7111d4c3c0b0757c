"""Filling in the templates. Every value is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from conceptspace.language.grammar import counted, percent
from conceptspace.report.looks import colour, shortened

_LOADER = PackageLoader("conceptspace.report")


def render(template: str, **context: Any) -> str:
    environment = Environment(
        loader=_LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "colour": colour,
        "counted": counted,
        "percent": percent,
        "place": lambda share: round(100 * share),
        "text": lambda value, most=120: "" if value is None else shortened(value, most),
        "thousands": "{:,}".format,
    }
    return environment.get_template(template).render(context)


def asset(name: str) -> str:
    """A style sheet or script of ours, to be put in a page as it is."""
    return _LOADER.get_source(Environment(), name)[0]
