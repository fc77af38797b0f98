"""Why a grid cannot be completed, in words."""

from collections.abc import Callable
from typing import assert_never

from frenicle.models.numbers import Number, simplest
from frenicle.models.problem import Problem
from frenicle.models.values import Domain, Pool
from frenicle.solver.presolve import proofs

_KINDS = {
    Domain.POSITIVE: "a positive integer",
    Domain.NONNEGATIVE: "a nonnegative integer",
    Domain.PRIMES: "a prime",
    Domain.SQUARES: "the square of a positive integer",
    Domain.CUBES: "the cube of a positive integer",
}


def worded(proof: proofs.Impossible, problem: Problem) -> str | None:
    if proof.reason is None:
        return None
    opening = "once the cells that the clues force are filled, " if proof.indirect else ""
    return opening + _sentence(proof.reason, problem)


def _sentence(reason: proofs.Reason, problem: Problem) -> str:
    place, values, spelt = problem.figure.place, problem.values, problem.notation.spelt
    match reason:
        case proofs.WrongSum(made):
            wanted = spelt(problem.sum or 0)
            return f"the values ({values.shown(spelt)}) make the sum {spelt(made)}, not {wanted}"
        case proofs.OutOfReach():
            return _out_of_reach(reason, spelt)
        case proofs.Unavailable(group, cell, value, holder):
            if holder is not None:
                fault = f"and {place(holder)} has it too"
            elif isinstance(values, Pool):
                fault = f"which is not among the values ({values.shown(spelt)})"
            else:
                fault = f"which is not {_KINDS.get(values, 'an integer')}"
            if group is None:
                return f"the rules force {place(cell)} to be {spelt(value)}, {fault}"
            return f"{group} needs {spelt(value)} at {place(cell)}, {fault}"
        case proofs.Unmet(rule):
            return f"the numbers do not fit {rule}"
        case proofs.Twins(first, second, shared):
            forced = "to be equal" if shared is None else f"both to be {spelt(shared)}"
            return f"the rules force {place(first)} and {place(second)} {forced}"
        case proofs.Misfit(cell, value):
            return (
                f"{spelt(value)} at {place(cell)} leaves another remainder than all the other "
                "values, so the lines through it cannot match the rest"
            )
        case proofs.Overruled(cell, value, alone):
            causes = "the rules" if alone else "the rules and the other marked clues"
            clue = problem.clues.numbers.flat[cell]
            return f"{causes} force {place(cell)} to be {spelt(value)}, not {spelt(clue)}"
        case proofs.NotWhole():
            return _uneven_share(problem) or "the rules cannot be met in whole numbers"
        case _:
            assert_never(reason)


def _uneven_share(problem: Problem) -> str | None:
    """Say so if whole values have a total that cannot be shared evenly among some lines."""
    values = problem.values
    if not (problem.uses_all_values and isinstance(values, Pool)):
        return None
    if not isinstance(values.items, range) and any(value % 1 for value in values.items):
        return None
    for rule, groups in problem.covering:
        share = rule.target(problem.sums_from_values)
        if rule.power == 1 and share is not None and share % 1:
            first, total = rule.label(rule.groups.cells(0)), simplest(share * groups)
            return (
                f"the values add up to {total}, so {first} would have to add up to "
                f"{total} ÷ {groups} = {share}"
            )
    return None


def _out_of_reach(reason: proofs.OutOfReach, spelt: Callable[[Number], str]) -> str:
    wanted = f"{'the sum is' if reason.is_sum else 'it should be'} {spelt(reason.target)}"
    if reason.example:
        wanted += f", as in {reason.example}"
    if isinstance(reason, proofs.Overfull):
        return f"{reason.group} already adds up to {spelt(reason.total)}, and {wanted}"
    if not reason.best:
        return f"{reason.group} adds up to {spelt(reason.total)}, and {wanted}"
    blanks = "its blank adds" if len(reason.best) == 1 else f"its {len(reason.best)} blanks add"
    added = simplest(sum(reason.best))
    reach = f"at {'least' if reason.total + added > reason.target else 'most'} {spelt(added)}"
    return f"{reason.group} adds up to {spelt(reason.total)} so far, {blanks} {reach}, and {wanted}"
