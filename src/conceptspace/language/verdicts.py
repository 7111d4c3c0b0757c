"""What a model decided about a block of cases, as arrays."""

from dataclasses import dataclass

from conceptspace._typing import Bools, Floats, Ints

STATUSES = ("typical", "unusual", "ambiguous", "unknown")
TYPICAL, UNUSUAL, AMBIGUOUS, UNKNOWN = range(4)


@dataclass(frozen=True)
class Verdicts:
    """One entry per row. Concepts and statuses are positions."""

    nearest: Ints
    #: -1 if the model has a single concept.
    runner_up: Ints
    status: Ints
    #: These are of the nearest concept.
    membership: Floats
    probability: Floats
    p_value: Floats
    novelty: Floats
    #: (rows, dimensions): how far outside the nearest concept's usual range, where 1 is clearly outside.
    oddities: Floats
    #: The share of the evidence that was not measured.
    missing: Floats
    #: Whether the label owes its lead to its class weight.
    favoured: Bools
