"""Words for the moves that go through cases: unused numbers, trials and choices."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from frenicle.models.constraints import Compound
from frenicle.reports.telling.equation_text import balanced, listing, sentence
from frenicle.reports.telling.names import Names, subject
from frenicle.reports.telling.solved_equations import combined
from frenicle.solver.puzzles.steps.facts import Fact, value_of
from frenicle.solver.puzzles.steps.moves import (
    Chosen,
    Dead,
    Fits,
    Move,
    Narrowed,
    Refuted,
    Tried,
    mixed,
)

MAX_WRITTEN_VALUES = 8
"""The values of more cells of a compound rule than this are not written out."""
MAX_WRITTEN_WAYS = 6
"""More ways to fill a line than this are not written out."""


def narrowed(reason: Narrowed, move: Move, names: Names) -> str:
    name, value, fits = names.name(move.variable), names.spelt(move.value), reason.fits
    if not fits:
        return sentence(f"only {value} is still unused, so it goes in {name}")
    parts = " ".join(sentence(_fitting(each, move.variable, names)) for each in fits)
    if len(fits) == 1:
        return f"{parts} So {name} is {value}."
    rules = "both" if len(fits) == 2 else "them all"
    return f"{parts} Only {value} suits {rules}, so {name} is {value}."


def _fitting(fits: Fits, cell: int, names: Names) -> str:
    (fact, _), *others = fits.mixture
    sums = names.arithmetic()
    if others:
        opening = (
            f"{combined(fits.mixture, names)[0]} {sums.equation(*balanced(mixed(fits.mixture)))}"
        )
    elif fact.statement:
        opening = f"{subject(fact)}{_so_far(fact, names)}"
    else:
        opening = f"{subject(fact)} needs {names.equation(fact)}"
    if len(fits.ways) <= MAX_WRITTEN_WAYS and fits.in_any_order and len(fits.blanks) > 1:
        ways = listing([" + ".join(map(sums.term, way)) for way in fits.ways], "or")
        return f"{opening}: of the {names.spare} only {ways} fits"
    allowed = names.numbers(fits.at(cell))
    return f"{opening}: the {names.spare} allow only {allowed} for {names.symbol(cell)}"


def _so_far(fact: Fact, names: Names) -> str:
    """List the values of those expressions of a rule that are known, if any are."""
    if isinstance(fact.statement, Compound):  # its expressions are not the ones that were written
        known = [each for each in fact.variables if each in names.known]
        held = [f"{names.symbol(each)} = {names.spelt(names.known[each])}" for each in known]
        return f", with {listing(held)}" if 0 < len(held) <= MAX_WRITTEN_VALUES else ""
    found = [
        value_of(each, names.known)
        for each in fact.expressions
        if each.degree and names.known.keys() >= set(each.variables)
    ]
    return f", with {names.numbers(found, 'and')} so far" if found else ""


def chosen(reason: Chosen, move: Move, names: Names) -> str:
    name, value = names.name(move.variable), names.spelt(move.value)
    if not reason.free and reason.other is None:
        doubt = f"a short search does not tell whether {name} is settled"
        return f"A choice, perhaps: {doubt}. Take {value}."
    rival = "almost any number" if reason.other is None else names.spelt(reason.other)
    why = f"{rival} would lead to a completion too"
    return f"A choice: {name} is not settled, and {why}. Take {value}."


def tried(reason: Tried, move: Move, names: Names) -> str:
    name, value, listed = names.name(move.variable), names.spelt(move.value), reason.candidates
    parts = [
        f"a trial: {name} can only be {names.numbers(listed)}" if listed else f"a trial at {name}"
    ]
    parts += [_failure(move.variable, failure, names) for failure in reason.refuted]
    rest = set(listed or ()) - {move.value, *(failure.value for failure in reason.refuted)}
    if rest or not listed:
        others = names.numbers(rest) if rest else f"any number but {value}"
        parts.append(
            f"with {others} there, every way to go on fails. That takes trials within trials, "
            "which a search has made and which are not written out"
        )
    return " ".join(map(sentence, [*parts, f"so it is {value}"]))


def _failure(cell: int, failure: Refuted, names: Names) -> str:
    placed = {cell: failure.value} | {move.variable: move.value for move in failure.moves}
    end = _dead_end(failure.end, replace(names, known=names.known | placed))
    if failure.moves:
        chain = [f"{names.symbol(m.variable)} = {names.spelt(m.value)}" for m in failure.moves]
        end = f"{listing(chain)} must follow, and then {end}"
    return f"with {names.spelt(failure.value)} there, {end}"


def _dead_end(end: Dead, names: Names) -> str:
    fact = end.fact
    if fact is None:
        cell = names.symbol(end.variable or 0)
        if end.value is None:
            return f"no unused number suits every line through {cell}"
        return f"the lines need {cell} to be {names.spelt(end.value)}, which is not available"
    if fact.statement and fact.allows(names.known):
        return f"no {names.spare} make it true that {fact.name}{_so_far(fact, names)}"
    if fact.is_spread and fact.statement:
        return _clash(fact, fact.statement.labels, names)
    if fact.statement:
        return f"it cannot be that {fact.name}{_so_far(fact, names)}"
    if fact.holder is not None and end.value is not None:
        cell = names.name(fact.holder)
        return f"{cell} would be {names.spelt(end.value)}, which is not available"
    needs = f"{subject(fact)} needs {names.arithmetic().equation(*fact.expressions)}"
    if end.value is not None:
        return f"{needs}, but {names.spelt(end.value)} is not available"
    return (
        f"{needs}, which is false"
        if end.variable is None
        else f"{needs}, which no unused numbers fit"
    )


def _clash(fact: Fact, labels: Sequence[str], names: Names) -> str:
    """Name two expressions that are equal, or a fraction apart, or else furthest apart."""
    found = sorted(
        (value_of(each, names.known), label)
        for each, label in zip(fact.expressions, labels, strict=True)
        if names.known.keys() >= set(each.variables)
    )
    for (low, first), (high, second) in pairwise(found):
        if low == high:
            return f"{first} and {second} both come to {names.spelt(low)}"
    other = next((each for each in found if (each[0] - found[0][0]) % 1), found[-1])
    ends = (f"{label} comes to {names.spelt(value)}" for value, label in (found[0], other))
    return f"{' and '.join(ends)}, and they cannot all be consecutive"
