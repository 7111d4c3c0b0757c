"""Saying what a long job is doing. The library only logs it; the command line shows it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("conceptspace.progress")
_hidden = ContextVar("hidden", default=False)


def report(stage: str) -> None:
    """Announce a stage, such as "Learning the concepts"."""
    if not _hidden.get():
        log.info(stage)


@contextmanager
def stages_hidden() -> Iterator[None]:
    """Keep the stages of an inner job from replacing that of the outer one."""
    token = _hidden.set(True)
    try:
        yield
    finally:
        _hidden.reset(token)
