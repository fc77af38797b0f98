"""A worked solution, in words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import assert_never

from frenicle.formats.write.arithmetic import Arithmetic, balanced, listing, sentence
from frenicle.models.errors import InputError
from frenicle.models.numbers import Array, Number
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered
from frenicle.solver.puzzles.steps import moves, working
from frenicle.solver.puzzles.steps.facts import Fact, Known, expressions_of, lettered, value_of
from frenicle.solver.puzzles.steps.moves import Fits, Mixture, Move, mixed
from frenicle.solver.runtime.stop import Stop

MAX_WAYS = 6
"""More ways to fill a line than this are not written out."""


@dataclass(frozen=True)
class Step:
    """One step of a worked solution. It follows from the clues and the steps before it."""

    cell: tuple[int, int] | None
    """Its row and column, from 1. None where the step finds a sum or a letter."""
    value: Number
    technique: str
    """One of sum, line, unused, compare, algebra, trial and choice."""
    text: str


def refuse_long_steps(problem: Problem) -> None:
    if problem.cells > working.MAX_CELLS:
        raise InputError(f"steps are for {working.MAX_CELLS} cells at most, not {problem.cells:,}")


def worked(
    problem: Problem,
    square: Array,
    stop: Stop,
    unique: bool | None,
    letters: Lettered | None = None,
) -> tuple[Step, ...]:
    return in_words(working.worked(problem, square, stop, unique, letters), problem, letters)


def in_words(
    made: Iterable[Move], problem: Problem, letters: Lettered | None = None
) -> tuple[Step, ...]:
    teller, steps = _Teller(problem, problem.clues.entries(), letters), []
    for move in made:
        cell = (
            problem.figure.position(move.variable) if 0 <= move.variable < problem.cells else None
        )
        steps.append(Step(cell, move.value, move.technique, teller.text(move)))
        teller.known[move.variable] = move.value
    return tuple(steps)


def numbered(steps: Sequence[Step]) -> list[str]:
    return [f"{number}. {step.text}" for number, step in enumerate(steps, 1)]


class _Teller:
    def __init__(self, problem: Problem, known: Known, letters: Lettered | None) -> None:
        self._problem, self.known, self._letters = problem, known, letters
        self._spelt = problem.look.notation.spelt
        self._written = {cell: text for cell, _, text in letters.expressions} if letters else {}
        self._spare = "numbers on offer" if problem.repeats else "unused numbers"
        self._meanings = expressions_of(problem, letters)
        self._sums = Arithmetic(self._spelt, known, self._symbol)

    def _symbol(self, variable: int) -> str:
        if variable < 0:
            return "S" + "′" * (-1 - variable)
        if variable >= self._problem.cells:
            return chr(variable - self._problem.cells)
        own = self._written.get(variable, "")
        return (
            f"({own})" if "+" in own or "-" in own else own or self._problem.figure.symbol(variable)
        )

    def _equation(self, fact: Fact, wanted: int | None = None) -> str:
        left, right = fact.without_letters.expressions
        return self._sums.equation(left, right, wanted)

    def _name(self, variable: int) -> str:
        if variable < 0:
            return (
                f"the {self._problem.sum_noun}"
                if variable == -1
                else f"the other sum, {self._symbol(variable)},"
            )
        if variable >= self._problem.cells:
            return self._symbol(variable)
        place, own = self._problem.figure.place(variable), self._written.get(variable, "")
        return f"{own} ({place})" if len(own) == 1 else place

    def _numbers(self, values: Iterable[Number], word: str = "or") -> str:
        return listing(list(map(self._spelt, sorted(values))), word)

    def text(self, move: Move) -> str:
        name, value, reason = self._name(move.variable), self._spelt(move.value), move.reason
        match reason:
            case moves.Stated():
                return sentence(f"{name} is given: {value}")
            case moves.Shared():
                return self._shared(reason, move)
            case moves.Solves(((fact, _),)) if not fact.in_cells and move.variable in self._written:
                place = self._problem.figure.place(move.variable)
                return sentence(f"the {self._written[move.variable]} in {place} is then {value}")
            case moves.Solves(((fact, _),)):
                left, right = fact.without_letters.expressions
                return sentence(f"{_subject(fact)}: {self._solving(left, right, move)}")
            case moves.Solves(mixture):
                shown = tuple((fact.without_letters, times) for fact, times in mixture)
                solving = self._solving(*balanced(mixed(shown), move.variable), move)
                return sentence(f"{self._mixing(mixture)} leaves {solving}")
            case moves.Narrowed(fits):
                if not fits:
                    return sentence(f"only {value} is still unused, so it goes in {name}")
                parts = " ".join(sentence(self._fitting(each, move.variable)) for each in fits)
                rules = "both" if len(fits) == 2 else "them all"
                common = f"Only {value} suits {rules}, so" if len(fits) > 1 else "So"
                return f"{parts} {common} {name} is {value}."
            case moves.Tried():
                return self._tried(reason, move)
            case moves.Chosen(other, free):
                if not free and other is None:
                    doubt = f"a short search does not tell whether {name} is settled"
                    return f"A choice, perhaps: {doubt}. Take {value}."
                rival = "almost any number" if other is None else self._spelt(other)
                why = f"{rival} would lead to a completion too"
                return f"A choice: {name} is not settled, and {why}. Take {value}."
            case _:
                assert_never(reason)

    def _solving(self, left: Polynomial, right: Polynomial, move: Move) -> str:
        """The equation, again in letters if blanks of it hold some, and its solution."""
        text = self._sums.equation(left, right, move.variable)
        sides = left.given(self.known), right.given(self.known)
        if any(variable != move.variable for side in sides for variable in side.variables):
            left, right = (lettered(side, self._meanings).given(self.known) for side in sides)
            text += f", or {self._sums.equation(left, right, move.variable)}"
        solved = self._sums.solution(left, right, move.value)
        return f"{text}, so {self._name(move.variable)} is {solved}"

    def _shared(self, reason: moves.Shared, move: Move) -> str:
        rule, count, total = reason.lines[0].rule, len(reason.lines), self._spelt(reason.total)
        assert rule
        numbers = "the numbers" if rule.power == 1 else f"the numbers, to the power {rule.power},"
        often = {1: "once", 2: "twice"}.get(reason.times, f"{reason.times} times")
        names = [fact.name for fact in reason.lines]
        lines = (
            listing(names)
            if count <= 5 and len("".join(names)) < 60
            else f"{count} lines, from {names[0]} on,"
        )
        share = self._spelt(rule.target({rule.which: move.value}) or 0)
        each = f"{f'{reason.times} × ' * (reason.times > 1)}{total} ÷ {count} = {share}"
        name, value = self._name(move.variable), self._spelt(move.value)
        ending = (
            f"{name} is {each}" if share == value else f"each has {each}, and {name} is {value}"
        )
        opening = sentence(f"{numbers} add up to {total}")
        return f"{opening} {sentence(f'{lines} hold each of them {often}, so {ending}')}"

    def _mixing(self, mixture: Mixture) -> str:
        def side(sign: int) -> list[str]:
            own = ((_subject(fact), sign * times) for fact, times in mixture if sign * times > 0)
            return [name + f" ({times} times)" * (times > 1) for name, times in own]

        added, taken = sorted([side(1), side(-1)], key=len, reverse=True)
        if len(mixture) == 2 and taken:
            shown = (self._equation(fact) for fact, _ in mixture)
            added, taken = side(1), side(-1)
            texts = dict(zip((times > 0 for _, times in mixture), shown, strict=True))
            return (
                f"{added[0]} has {texts[True]}, and {taken[0]} has {texts[False]}. Comparing them"
            )
        up, down = (
            ("multiplying", "dividing by") if mixture[0][0].product else ("adding", "taking away")
        )
        return f"{up} {listing(added)}" + f", and {down} {listing(taken)}," * bool(taken)

    def _fitting(self, fits: Fits, cell: int) -> str:
        (fact, _), *others = fits.mixture
        few = len(fits.ways) <= MAX_WAYS
        if others:
            left = self._sums.equation(*balanced(mixed(fits.mixture)), None)
            opening = f"{self._mixing(fits.mixture)} leaves {left}"
        elif fact.statement:
            opening = f"{_subject(fact)}{self._so_far(fact)}"
        else:
            opening = f"{_subject(fact)} needs {self._equation(fact)}"
        if few and fits.in_any_order and len(fits.blanks) > 1:
            ways = listing([" + ".join(map(self._sums.term, way)) for way in fits.ways], "or")
            return f"{opening}: of the {self._spare} only {ways} fits"
        allowed = self._numbers(fits.at(cell))
        return f"{opening}: the {self._spare} allow only {allowed} for {self._symbol(cell)}"

    def _so_far(self, fact: Fact) -> str:
        whole = [e for e in fact.expressions if e.degree and self.known.keys() >= set(e.variables)]
        found = [value_of(each, self.known) for each in whole]
        return f", with {self._numbers(found, 'and')} so far" * bool(found)

    def _clash(self, fact: Fact, labels: Sequence[str]) -> str:
        """Two expressions that are equal, or a fraction apart, or else furthest apart."""
        found = sorted(
            (value_of(each, self.known), label)
            for each, label in zip(fact.expressions, labels, strict=True)
            if self.known.keys() >= set(each.variables)
        )
        for (low, first), (high, second) in pairwise(found):
            if low == high:
                return f"{first} and {second} both come to {self._spelt(low)}"
        other = next((each for each in found if (each[0] - found[0][0]) % 1), found[-1])
        ends = (f"{label} comes to {self._spelt(value)}" for value, label in (found[0], other))
        return f"{' and '.join(ends)}, and they cannot all be consecutive"

    def _tried(self, reason: moves.Tried, move: Move) -> str:
        name, value = self._name(move.variable), self._spelt(move.value)
        listed = reason.candidates
        parts = [
            f"a trial: {name} can only be {self._numbers(listed)}"
            if listed
            else f"a trial at {name}"
        ]
        parts += [self._failure(move.variable, failure) for failure in reason.refuted]
        rest = set(listed or ()) - {move.value, *(failure.value for failure in reason.refuted)}
        if rest or not listed:
            others = self._numbers(rest) if rest else f"any number but {value}"
            parts.append(
                f"with {others}, a full search of further trials finds that every one fails"
            )
        return " ".join(map(sentence, [*parts, f"so it is {value}"]))

    def _failure(self, cell: int, failure: moves.Refuted) -> str:
        placed = {cell: failure.value} | {move.variable: move.value for move in failure.moves}
        then = _Teller(self._problem, self.known | placed, self._letters)
        chain = [f"{self._symbol(m.variable)} = {self._spelt(m.value)}" for m in failure.moves]
        fact, at, needed = failure.end.fact, failure.end.variable, failure.end.value
        if fact is None:
            end = f"no unused number suits every line through {self._symbol(at or 0)}"
        elif fact.statement and fact.allows(then.known):
            end = f"no {self._spare} make it true that {fact.name}{then._so_far(fact)}"
        elif fact.is_spread and fact.statement:
            end = then._clash(fact, fact.statement.labels)
        elif fact.statement:
            end = f"it cannot be that {fact.name}{then._so_far(fact)}"
        else:
            end = f"{_subject(fact)} needs {then._equation(fact)}"
            if needed is not None:
                end += f", but {self._spelt(needed)} is not available"
            else:
                end += ", which is false" if at is None else ", which no unused numbers fit"
        following = f"{listing(chain)} must follow, and then " * bool(chain)
        return f"with {self._spelt(failure.value)} there, {following}{end}"


def _subject(fact: Fact) -> str:
    """A sentence starts with a capital, which a user's own names must not get."""
    own = not fact.name.startswith(("row ", "column ", "the ", "side ", "edge ", "vertex "))
    return (
        f"the rule on {fact.name}"
        if own and fact.rule
        else f"the rule {fact.name}"
        if own
        else fact.name
    )
