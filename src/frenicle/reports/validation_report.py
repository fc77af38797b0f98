"""The verdicts of `validate`, as text, JSON and a table of marks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from frenicle.formats.write.count_tables import CountTable
from frenicle.models.checking.faults import Violation
from frenicle.models.numbers import Number
from frenicle.reports.check_report import violation_data, violation_lines
from frenicle.reports.json_fields import public_fields

if TYPE_CHECKING:
    from frenicle.reports.output import Output

SHOWN = 50
"""The most failures in the text. JSON has them all."""


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The verdict on one square. `subject` names its method or function, or is like "square 1"."""

    subject: str
    shape: tuple[int, int]
    family: str
    solver: bool = False
    """Whether CP-SAT finds the square a solution of the model."""
    arithmetic: bool = False
    sum: Number | None = None
    violations: tuple[Violation, ...] = ()
    error: str | None = None
    """Why there was no square to judge, if a function or program failed or gave another thing."""
    order: int | None = None
    """A square's side, or another figure's size."""
    _sum_noun: str = field(default="sum", repr=False, compare=False)

    @property
    def valid(self) -> bool:
        return self.solver and self.arithmetic


@dataclass(frozen=True)
class Validation:
    """What `validate` found. It is true if every square is valid."""

    results: tuple[Verdict, ...]
    _by_order: bool = field(default=False, repr=False, compare=False)
    """Whether the squares were made for each order, and not given."""
    _beyond_family: bool = field(default=False, repr=False, compare=False)
    """Whether they were held to a user's rules or to a figure, and not just to a family."""
    _marking: bool = field(default=False, repr=False, compare=False)
    """Whether several programs were run, so that each gets a mark."""

    @property
    def valid(self) -> bool:
        return not self.failures

    @property
    def failures(self) -> tuple[Verdict, ...]:
        return tuple(result for result in self.results if not result.valid)

    def __bool__(self) -> bool:
        return self.valid


def show_validation(found: Validation, out: "Output") -> None:
    data = {"valid": found.valid, "results": [_data(result) for result in found.results]}
    out.table(_marks(found), text="\n".join(_lines(found)), data=data)


def _by_subject(found: Validation) -> list[tuple[str, list[Verdict]]]:
    groups = groupby(found.results, lambda result: result.subject)
    return [(subject, list(results)) for subject, results in groups]


def _order(result: Verdict) -> int:
    return result.order or result.shape[0]


def _outcome(result: Verdict) -> str:
    """Say in one line that a square passes, or the first reason why it does not."""
    if result.valid:
        return "pass"
    return f"fail: {result.error or next(iter(result.violations), f'not {result.family}')}"


def _marks(found: Validation) -> CountTable:
    """Make a table with a row for each program or other subject, and a column for each order."""
    orders, rows = sorted(set(map(_order, found.results))), []
    for subject, results in _by_subject(found):
        outcomes = {_order(result): _outcome(result) for result in results}
        passed = sum(result.valid for result in results)
        rows.append((subject, passed, len(results), *map(outcomes.get, orders)))
    return CountTable(
        "Marks", ["subject", "passed", "tried", *(f"order {n}" for n in orders)], rows
    )


def _data(result: Verdict) -> dict[str, object]:
    faults = [violation_data(fault) for fault in result.violations]
    return (
        {"valid": result.valid, "order": result.order}
        | public_fields(result)
        | {"violations": faults}
    )


def _lines(found: Validation) -> Iterator[str]:
    by_order, claim = found._by_order, "a solution" if found._beyond_family else None
    if found._marking:
        for subject, results in _by_subject(found):
            failed = [result for result in results if not result.valid]
            yield f"{subject}: {len(results) - len(failed)} of {len(results)}"
            yield from (
                f"  order {_order(result)}: {_outcome(result).removeprefix('fail: ')}"
                for result in failed[:1]
            )
            if failed[1:]:
                yield f"  it also fails at {_runs(list(map(_order, failed[1:])))}"
        return
    if by_order:
        for subject, results in _by_subject(found):
            if passed := [result for result in results if result.valid]:
                orders = _runs(list(map(_order, passed)))
                kind = claim or passed[0].family
                noun = "orders" if len(passed) > 1 else "order"
                yield f"{subject}: {kind} at {noun} {orders}"
    failures, count = found.failures, len(found.results)
    for result in failures[:SHOWN]:
        name = f"{result.subject} at order {_order(result)}" if by_order else result.subject
        yield f"{name}: {result.error or f'not {claim or result.family}'}"
        yield from (f"  {line}" for line in violation_lines(result.violations, 4))
        if result.solver != result.arithmetic:
            yield "  CP-SAT and arithmetic disagree, which is a bug in frenicle: please report it"
    if len(failures) > SHOWN:
        yield f"and {len(failures) - SHOWN:,} more"
    only = found.results[0]
    if failures:
        yield f"{len(failures):,} of {count:,} failed"
    elif count == 1:
        total = "" if only.sum is None else f", with {only._sum_noun} {only.sum}"
        yield f"valid: CP-SAT and arithmetic both confirm that it is {claim or only.family}{total}"
    else:
        yield f"valid: CP-SAT and arithmetic both confirm all {count:,} squares"


def _runs(orders: list[int]) -> str:
    """Write orders in the short form that --orders takes, such as 3..9:2."""
    steps = {b - a for a, b in pairwise(orders)}
    if len(orders) > 3 and len(steps) == 1:
        return f"{orders[0]}..{orders[-1]}" + (f":{steps.pop()}" if steps != {1} else "")
    runs = [[n for _, n in run] for _, run in groupby(enumerate(orders), lambda p: p[1] - p[0])]
    return ",".join(f"{r[0]}..{r[-1]}" if len(r) > 2 else ",".join(map(str, r)) for r in runs)
