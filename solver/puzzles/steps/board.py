"""A partly filled figure, and what the unused values allow in its blanks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement, product

from frenicle.models.numbers import SAFE, Number, compact
from frenicle.models.polynomials import Polynomial
from frenicle.models.problem import Problem, copies
from frenicle.models.values import Domain, Pool
from frenicle.solver.presolve.bounding import at_most, ceiling
from frenicle.solver.presolve.deduction import Deduced
from frenicle.solver.presolve.factors import possible_factors
from frenicle.solver.puzzles.steps.facts import Fact, Known, centre_of, holdings, in_letters
from frenicle.solver.puzzles.steps.moves import Fits, Mixture, mixed

MAX_VALUES = 400
"""Nobody goes through more unused numbers than this."""
MAX_BLANKS = 4
"""The most blanks in a rule whose ways to be filled are gone through."""
MAX_WAYS = 5000
"""The most ways to fill a rule's blanks that are gone through."""


@dataclass(frozen=True)
class Board:
    problem: Problem
    rules: Sequence[Fact]
    """The problem's lines and rules, in terms of its cells."""
    known: Known
    meanings: Mapping[int, Polynomial] = field(default_factory=dict)
    """The letters that cells hold."""

    @cached_property
    def system(self) -> Sequence[Fact]:
        """The rules to combine: each once, in letters wherever its blanks hold some."""
        if not self.meanings:
            return self.rules
        blank = {cell: each for cell, each in self.meanings.items() if cell not in self.known}
        lines = (in_letters(fact, blank) for fact in self.rules)
        return [*holdings(self.problem, self.meanings), *lines]

    @cached_property
    def facts(self) -> Sequence[Fact]:
        """All that may settle something alone: a rule is there in cells, and again in letters."""
        if not self.meanings:
            return self.rules
        held = self.system[: len(self.meanings)]
        return [*held, *self.rules, *(fact for fact in self.system if fact.in_cells)]

    @cached_property
    def centre(self) -> Fact | None:
        return centre_of(self.problem, self.rules)

    def with_value(self, variable: int, value: Number) -> "Board":
        return replace(self, known=self.known | {variable: value})

    @cached_property
    def blanks(self) -> list[int]:
        return [cell for cell in range(self.problem.cells) if cell not in self.known]

    @cached_property
    def _used(self) -> Counter[Number]:
        cells, counted = self.problem.cells, () if self.problem.repeats else self.known.items()
        return Counter(value for cell, value in counted if 0 <= cell < cells)

    def offers(self, value: Number) -> bool:
        values = self.problem.values
        listed = (
            values.copies(value)
            if isinstance(values, Pool)
            else copies(values, compact([value]))[0]
        )
        return bool(listed > self._used[value])

    @cached_property
    def spare(self) -> tuple[Number, ...] | None:
        """The unused values, each as often as it is left, if they are few enough to go through."""
        sums = tuple((-1 - v, total) for v, total in self.known.items() if v < 0)
        listed = _in_play(self.problem, sums)
        return listed and tuple((Counter(listed) - self._used).elements())

    def fits(self, mixture: Mixture, blanks: Sequence[int]) -> Fits | None:
        """List the ways to fill the blanks. None if they are too many, or an unknown is no cell."""
        spare, repeats, (fact, _) = self.spare, self.problem.repeats, mixture[0]
        cells = range(self.problem.cells)
        if (
            spare is None
            or not 0 < len(blanks) <= MAX_BLANKS
            or any(v not in cells for v in blanks)
        ):
            return None
        if len(mixture) > 1:
            fact = Fact("", (mixed(mixture), fact.gap * 0))
        weights = [fact.weights[cell] for cell in blanks] if fact.weights else []
        alike = len(set(weights)) == 1
        if len(spare) ** (len(blanks) - bool(weights)) > MAX_WAYS * (6 if alike else 1):
            return None
        if alike:
            need = Fraction(-fact.rest(self.known)) / weights[0]
            ways = _adding_up(spare, len(blanks), int(need) if need % 1 == 0 else need, repeats)
        else:
            ways = tuple(self._keeping(fact, blanks, spare))
        return Fits(mixture, tuple(blanks), ways, alike)

    def _keeping(
        self, fact: Fact, blanks: Sequence[int], spare: tuple[Number, ...]
    ) -> Iterator[tuple[Number, ...]]:
        left, known, weights = Counter(spare), dict(self.known), fact.weights
        for way in product(left, repeat=len(blanks) - bool(weights)):
            known.update(zip(blanks, way, strict=False))
            if weights:
                last = Fraction(-fact.rest(known)) / weights[blanks[-1]]
                way = (*way, int(last) if last % 1 == 0 else last)
            enough = all(left[v] >= (1 if self.problem.repeats else way.count(v)) for v in way)
            if enough and (weights or fact.allows(known)):
                yield way

    @cached_property
    def all_fits(self) -> dict[int, list[Fits]]:
        """For each blank, what each rule that speaks of it allows."""
        found: dict[int, list[Fits]] = {cell: [] for cell in self.blanks}
        for fact in self.facts:
            groups = [fact.unknowns(self.known)]
            if fact.is_spread:
                left = (
                    [v for v in each.variables if v not in self.known] for each in fact.expressions
                )
                groups = [[cell] for cell in sorted({own[0] for own in left if len(own) == 1})]
            for blanks in groups:
                if fits := self.fits(((fact, 1),), blanks):
                    for cell in blanks:
                        found[cell].append(fits)
        return found

    @cached_property
    def candidates(self) -> dict[int, set[Number]]:
        if self.spare is None:
            return {}
        every = set(self.spare)
        return {c: every.intersection(*(f.at(c) for f in own)) for c, own in self.all_fits.items()}


@lru_cache(maxsize=8)
def _in_play(problem: Problem, sums: tuple[tuple[int, Number], ...]) -> tuple[Number, ...] | None:
    """List the values. Endless ones are cut down to those up to the sum, or its divisors."""
    values, bare, known = problem.values, problem.without_clues(), dict(sums)
    listed: Sequence[Number] | None = None
    if isinstance(values, Pool):
        listed = values.items
    elif problem.is_multiplicative and known.get(0) and -SAFE < known[0] < SAFE:
        listed = possible_factors(replace(bare, sum=known[0]))
    elif values not in (Domain.INTEGERS, Domain.RATIONALS):
        top = ceiling(replace(bare, repeats=True), Deduced(bare.clues, known))
        listed = None if top is None or top > 10 * MAX_VALUES else at_most(values, top)
    return None if listed is None or len(listed) > MAX_VALUES else tuple(listed)


@lru_cache(maxsize=1024)
def _adding_up(
    spare: tuple[Number, ...], count: int, need: Number, repeats: bool
) -> tuple[tuple[Number, ...], ...]:
    """List the ways to pick `count` values that add up to `need`, each in rising order."""
    last = {value: index for index, value in enumerate(spare)}
    choose = combinations_with_replacement if repeats else combinations
    ways = []
    for chosen in choose(range(len(spare)), count - 1):
        at = last.get(need - sum(map(spare.__getitem__, chosen)), -1)
        if at >= (chosen[-1] + (not repeats) if chosen else 0):
            ways.append(tuple(map(spare.__getitem__, (*chosen, at))))
    return tuple(dict.fromkeys(ways))
