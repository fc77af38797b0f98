"""One step of a worked solution. It is apart from `telling/`, which only steps need to load."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from frenicle.models.numbers import Number


@dataclass(frozen=True)
class Step:
    """One step of a worked solution. It follows from the clues and the steps before it."""

    cell: tuple[int, int] | None
    """Its row and column, from 1. None where the step finds a sum or a letter."""
    value: Number
    technique: str
    """One of sum, centre, line, unused, compare, algebra, trial and choice."""
    text: str
    _lit: tuple[int, ...] = field(default=(), repr=False, compare=False)


def lit_cells(step: Step) -> tuple[int, ...]:
    """List the cells of the lines that a step reasons from, by their index in reading order."""
    return step._lit


def numbered(steps: Sequence[Step]) -> list[str]:
    return [f"{number}. {step.text}" for number, step in enumerate(steps, 1)]
