"""An estimate, as text and JSON."""

import math
from dataclasses import asdict, dataclass

from frenicle.models.problem import Problem

ENOUGH = 40
"""The effective samples below which their spread cannot be trusted."""


@dataclass(frozen=True)
class Estimate:
    """The result of `estimate`. With too few successes to judge, every figure is None."""

    distinct: float | None
    """The number of classes under rotation and reflection; None too if no float can hold it."""
    stderr: float | None
    log10: float | None
    """The logarithm of `distinct`, at any size but 0."""
    relative_error: float | None
    """`stderr` as a share of `distinct`."""
    reliable: bool
    samples: int
    effective_samples: float
    """(Σx)² / Σx², which is small when a few samples carry most of the weight."""
    method: str | None


def estimate_data(found: Estimate) -> dict[str, object]:
    return asdict(found)


def estimate_text(found: Estimate, problem: Problem) -> str:
    return f"{problem}\n{_finding(found)}"


def _finding(found: Estimate) -> str:
    if not found.reliable:
        return (
            f"Too few successes to judge: {found.effective_samples:.0f} effective samples of "
            f"{found.samples:,}, and an error bar needs {ENOUGH}. Allow more time or samples."
        )
    if found.log10 is None or not found.relative_error:
        sameness = "the search was small enough to finish"
        if found.samples > 1:
            sameness = f"all {found.samples:,} samples agree"
        return f"{found.distinct:,.0f} distinct ({sameness})"
    power = math.floor(found.log10)
    lead = 10 ** (found.log10 - power)
    error = lead * found.relative_error
    digits = min(12, max(1, 1 - math.floor(math.log10(error))))
    low, high = (f"{lead + side * 2 * error:.{digits}f}e{power}" for side in (-1, 1))
    percent = 100 * found.relative_error
    return (
        f"about {lead:.{digits}f}e{power} distinct, standard error {percent:.2g}%\n"
        f"95% interval {low} to {high} ({found.samples:,} samples, method: {found.method})"
    )
