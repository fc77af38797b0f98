"""A question, split into pieces whose tallies add up to its generating functions.

The squares are the lattice points of a cone (`cones`), and so are those in which given cells are
equal. Each such cone has a rational series. Every count is a weighted sum of those series,
divided by the order of a group:

- With repeats, the cones are those that a group's elements fix (`burnside`).
- With distinct values they are the flats, weighted by their Möbius function (`flats`). No element
  but the identity fixes such a square, so the one sum serves for all the counts.

A piece is a run of cones. Their series come from Normaliz (`normaliz`), or from a kernel if there
are many and they hold the constant square (`fans`). The two give the same sum.
"""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from frenicle.models.errors import InputError
from frenicle.solver.counting.series import tallies
from frenicle.solver.counting.series.chamber import find_chamber
from frenicle.solver.counting.series.cones import Cones, dimension, keeps
from frenicle.solver.counting.series.cost import LARGE, piece_size, worth_compiling
from frenicle.solver.counting.series.flats import Arrangement, FlatOrbits
from frenicle.solver.counting.series.generating import Series
from frenicle.solver.counting.series.normaliz import Normaliz
from frenicle.solver.counting.series.question import Question
from frenicle.solver.counting.series.tallies import Fractions, Term
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.burnside import fixing_weights, generators
from frenicle.symmetry.group import Chain


class Plan:
    """The pieces of a question to which there is no `refusal`. They may run in any threads.

    The flats are found here, on `workers` threads, whose number changes nothing else.
    """

    pieces: int
    """There are none if the rules make two cells equal that must differ."""
    split: dict[str, Any]
    """Plain data that fixes the pieces. Given back to the constructor, it makes the same ones."""

    def __init__(
        self,
        question: Question,
        split: Mapping[str, Any] | None,
        stop: Stop,
        workers: int = 1,
        normaliz: Normaliz | None = None,
    ) -> None:
        self._groups = _groups(question)
        moves = np.vstack([generators(group) for group in [question.group, *self._groups.values()]])
        if not keeps(question.equations, np.unique(moves, axis=0)):
            raise ValueError("a group of the question does not keep its equations")
        self._question, self._cones = question, Cones(question)
        self._normaliz = normaliz or Normaliz()
        self._compiled = question.distinct and worth_compiling(question)
        self._fixed: list[tuple[tuple[int, ...], dict[str, int]]] = []
        self._runs: list[FlatOrbits] = []
        sizes: list[int] = []
        digest = hashlib.sha256()
        if question.distinct:
            self._flats = Arrangement(self._cones.basis(), question.group, self._compiled)
            levels = list(self._flats.levels(stop, workers))
            sizes = split["sizes"] if split else [piece_size(question, v.dimension) for v in levels]
            for level, size in zip(levels, sizes, strict=False):
                digest.update(level.flats.data)
                self._runs += level.runs(size)
        else:
            self._fixed = _fixed(self._groups)
            digest.update(repr(self._fixed).encode())
        self.pieces = len(self._runs) + len(self._fixed)
        self.split = {"sizes": list(sizes), "cones": digest.hexdigest()[:16]}
        if split and split != self.split:
            raise InputError("this work was divided for another problem, or by another version")

    def tally(self, piece: int, stop: Stop) -> dict[str, int]:
        """One piece's share of the total. Tallies are added key by key."""
        tally: dict[str, int] = {}
        if self._question.distinct:
            run = self._runs[piece]
            cones = [
                (run.flats[k], {"raw": int(run.weights[k])}) for k in self._fans(tally, run, stop)
            ]
        else:
            cones = [self._fixed[piece]]
        for labels, weights in cones:
            for term in self._series(labels, stop):
                for name, weight in weights.items():
                    tallies.add(tally, name, term, weight)
        return tally

    def close(self) -> None:
        """End the worker processes. `terms` and `formulas` do not need them."""
        self._normaliz.close()

    def terms(
        self, total: Mapping[str, int], indexes: Sequence[int], stop: Stop | None = None
    ) -> dict[str, list[int]]:
        """The counts "raw", "distinct" and, if asked, "classes", from all the pieces' total."""
        stop = Stop() if stop is None else stop
        sums = {name: part.terms(indexes, stop) for name, part in self._fractions(total).items()}
        return {
            name: _divided(sums.get(name, sums["raw"]), group.order)
            for name, group in self._groups.items()
        }

    def formulas(self, total: Mapping[str, int], stop: Stop | None = None) -> dict[str, Series]:
        """The generating function of each count, from all the pieces' total."""
        stop = Stop() if stop is None else stop
        sums = {name: part.formula(stop) for name, part in self._fractions(total).items()}
        formulas = {}
        for name, group in self._groups.items():
            whole = sums.get(name, sums["raw"])
            formulas[name] = Series(
                tuple(_divided(whole.numerator, group.order)), whole.denominator
            )
        return formulas

    def _fractions(self, total: Mapping[str, int]) -> dict[str, Fractions]:
        names = ["raw"] if self._question.distinct else self._groups
        return {name: Fractions(total, name, self._cones.shift) for name in names}

    def _fans(self, tally: dict[str, int], run: FlatOrbits, stop: Stop) -> Sequence[int]:
        """Add the flats that the kernel can take, and return the places of the others."""
        if self._compiled and self._cones.lift and run.dimension:
            from frenicle.solver.counting.series.fans import add_flats

            bases = self._flats.bases(run.flats, run.dimension)
            if bases.dtype != object:
                return add_flats(tally, self._cones, run, bases, stop)
        return range(len(run.flats))

    def _series(self, labels: Sequence[int], stop: Stop) -> list[Term]:
        cone = self._cones.merged(labels)
        if dimension(cone) >= LARGE and (chamber := find_chamber(cone, self._normaliz, stop)):
            return chamber.terms(stop)
        return list(self._normaliz.ask("series", cone, stop))


def _groups(question: Question) -> dict[str, Chain]:
    """The group that each count is up to."""
    geometric = np.unique(question.geometric, axis=0)
    groups = {"raw": Chain(question.cells), "distinct": Chain(question.cells, [geometric])}
    return groups if question.classes is None else {**groups, "classes": question.classes}


def _fixed(groups: dict[str, Chain]) -> list[tuple[tuple[int, ...], dict[str, int]]]:
    """The partitions that Burnside's lemma needs, finest first, and their weight in each count."""
    return sorted(fixing_weights(groups).items(), key=lambda item: (-len(set(item[0])), item[0]))


def _divided(numbers: Sequence[int], order: int) -> list[int]:
    if any(number % order for number in numbers):
        raise RuntimeError("the counts are not whole, so the total is not that of all the pieces")
    return [number // order for number in numbers]
