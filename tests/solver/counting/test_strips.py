"""Counts by size, in one pass and as recurrences, against brute force and the engines."""

import random
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from brute import representatives
from flint import fmpz_mat
from seeds import one_in, seeds

import frenicle
from frenicle.solver.counting.strips import listing, rational, walks

VALUES = [[0, 1], [0, 1], [1, 2], [0, 1, 2], [1, 2, 4], [-1, Fraction(1, 2), 2]]


class Case:
    """Random local rules. Each is made as text, and again as a function of one strip."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.values, self.turned = chance.choice(VALUES), chance.random() < 0.3
        self.width = chance.choice([1, 2, 2, 3] if len(self.values) == 2 else [1, 2, 2])
        self.texts, self.rules, self.sum = [], [], None
        self.has_sum = chance.random() < 0.6
        if self.has_sum:
            self.add("every", lambda e: f"{e} = S", None)
        for _ in range(chance.randint(1 - self.has_sum, 2)):
            k = chance.choice(self.values) * chance.choice([1, 2])
            text, test = chance.choice(
                [
                    (f"{{}} != {k}", lambda e, s, k=k: e != k),
                    (f"{{}} >= {k}", lambda e, s, k=k: e >= k),
                    ("({}) % 3 in [0, 1]", lambda e, s: e % 3 in (0, 1)),
                    (f"max({{}}, 1) != {k}", lambda e, s, k=k: max(e, 1) != k),
                    *([("{} <= S", lambda e, s: e <= s)] if self.has_sum else []),
                ]
            )
            self.add(chance.choice(["every", "every", "first", "last"]), text.format, test)
        self.depth = max(depth for _, depth, *_ in self.rules)
        if self.has_sum and chance.random() < 0.5:
            self.sum = sum(w * chance.choice(self.values) for w in self.rules[0][3].values())

    def add(self, where, written, test):
        chance = self.chance
        depth, span = chance.choice([1, 2, 2, 3]), chance.randint(1, min(2, self.width))
        weights = dict.fromkeys(product(range(depth), range(span)), 1)
        if chance.random() < 0.5:
            weights = {place: chance.choice([1, 1, 2, -1]) for place in weights}
        top = {"every": "i", "first": "1", "last": f"{self.side} - {depth - 1}"}[where]
        order = -1 if self.turned else 1
        terms = [
            "({})*cell[{}, {}]".format(w, *[f"{top} + {r}", f"j + {c}"][::order])
            for (r, c), w in weights.items()
        ]
        letters = "i, j" if where == "every" else "j"
        self.texts.append(f"for {letters}: {written(' + '.join(terms))}")
        self.rules.append((where, depth, span, weights, test))

    @property
    def side(self):
        return "columns" if self.turned else "rows"

    def problem(self, rows):
        size = (self.width, rows) if self.turned else (rows, self.width)
        options = {"values": self.values, "repeats": True, "sum": self.sum, "rules": self.texts}
        return frenicle.problem("none", size, **options)

    def solutions(self, rows):
        """The grids, by sum. A rule that does not fit says nothing, nor does S without it."""
        found = defaultdict(set)
        for grid in product(product(self.values, repeat=self.width), repeat=rows):
            total = self.sum
            for where, depth, span, weights, test in self.rules:
                tops = range(rows - depth + 1)
                tops = {"every": tops, "first": tops[:1], "last": tops[-1:]}[where]
                own = [
                    sum(w * grid[i + r][j + c] for (r, c), w in weights.items())
                    for i, j in product(tops, range(self.width - span + 1))
                ]
                if test is None:
                    total = None if not own else own[0] if total is None else total
                    if any(e != total for e in own):
                        break
                elif not all(test(e, float("inf") if total is None else total) for e in own):
                    break
            else:
                found[total].add(grid)
        return found

    @property
    def brute_rows(self):
        return max(n for n in range(1, 9) if len(self.values) ** (n * self.width) <= 4096)


def both(grids):
    return len(grids), len(representatives(grids))


@seeds(30, 300)
@one_in(3)
def test_the_table_and_the_recurrence_agree_with_brute_force(seed):
    case = Case(seed)
    problem, rows = case.problem(max(case.depth, 2)), range(case.depth, 40)
    table = frenicle.count_by_size(problem, **{case.side: rows})
    assert {table[n].engine for n in rows if n != case.width} == {"strips"}
    found = None if case.turned else frenicle.formula(problem, by="rows")
    for n in range(1, case.brute_rows + 1):
        by_sum = case.solutions(n)
        expected = both(set().union(*by_sum.values()))
        if found:
            assert (found.raw[n], found.distinct[n]) == expected
        if n in rows:
            assert (table[n].raw, table[n].distinct) == expected
            own = {row.sum: (row.raw, row.distinct) for row in table[n].by_sum}
            assert own == {total: both(grids) for total, grids in by_sum.items()}
    if found:
        assert found.raw.terms(rows) == [table[n].raw for n in rows]
        assert found.distinct.terms(rows) == [table[n].distinct for n in rows]
        for counts in found.raw, found.distinct:
            start, k = len(counts.first), counts.order
            far = counts.terms(range(start + 1, start + 2 * k))
            assert fmpz_mat([far[i : i + k] for i in range(k)]).rank() == k, "a shorter one holds"


@seeds(10, 100)
@one_in(3)
def test_one_pass_gives_what_count_does_at_each_size(seed):
    case = Case(1000 + seed)
    options = case.chance.choice([{}, {}, {"raw": True}, {"up_to": "none"}])
    if case.has_sum and case.sum is None and case.chance.random() < 0.5:
        options["sums"] = "0..3"
    rows = range(case.depth, case.depth + 3)
    table = frenicle.count_by_size(case.problem(case.depth), **{case.side: rows}, **options)
    for n in rows:
        alone = frenicle.count(case.problem(n), **options)
        assert replace(table[n], engine=alone.engine) == alone
        assert [row.classes for row in table[n].by_sum] == [row.classes for row in alone.by_sum]


@pytest.mark.parametrize(
    "options",
    [
        {"block": (3, 2)},
        {"rules": ["r1c1 < r2c2", "cell[rows, 1] != 1"]},
        {"rules": [frenicle.rule([(1, 1), (3, 2)], power=2), "S != 1"]},
        {"rules": ["top: r1c1 + r1c2 = 1", "for i: product(cell[i, *]) = 0"], "sum": 3},
    ],
)
def test_blocks_with_other_rules(options):
    def made(rows):
        return frenicle.blocks((rows, 2), values="0..2", repeats=True, **options)

    found = frenicle.formula(made(3), by="rows")
    for n in 3, 4, 5:
        alone = frenicle.count(made(n))
        assert (found.raw[n], found.distinct[n]) == (alone.raw, alone.distinct) != (0, 0)


def each_block(values, sums):
    return {"values": values, "rules": f"for i, j: sum(cell[i..i+1, j..j+1]) in {sums}"}


HARDIN = {
    "A183632": (6, {"values": "0..2", "sum": 4}, 859, (6, -11, 6)),
    "A183642": (4, {"values": "0..3", "sum": 6}, 452, (10, -35, 50, -24)),
    "A184003": (3, {"values": "0..2"}, 171, (6, 0, -60, 85, 150, -360, 0, 396, -216)),
    "A251300": (3, each_block("0..3", "[3, 6, 9]"), 444, (27, -260, 970, -405, -3449, -722, 840)),
    "A251326": (3, each_block("0..1", "[1, 2]"), 28, (3, 8, -13, -1, 2)),
    "A251373": (4, each_block("0..2", "[1..7]"), 6113, (66, 746, 660, -6281, 3690)),
}
"""A column of each table: its width, its problem, its first term and its recurrence."""


@pytest.mark.parametrize("entry", HARDIN)
def test_published_recurrences(entry):
    width, options, term, recurrence = HARDIN[entry]
    family = "none" if "rules" in options else "blocks"
    problem = frenicle.problem(family, width, repeats=True, **options)
    found = frenicle.formula(problem, by="rows", raw=True)
    assert (found.raw[2], found.raw.recurrence, found.distinct) == (term, recurrence, None)
    assert len(found.raw.first) <= len(recurrence) + 1


def test_a_recurrence_whose_coefficients_need_several_primes():
    first = next(rational._primes())
    terms = [10 ** (40 * n) + first * (-3) ** n for n in range(6)]  # that prime hides the -3
    assert rational.fitted(terms).below.coeffs() == [1, 3 - 10**40, -3 * 10**40]


def test_the_exact_test_of_merged_states():
    heads, tails = np.array([0, 0, 1, 1, 2]), np.array([2, 2, 2, 2, 0])
    assert walks.is_stable(heads, tails, np.array([0, 0, 1]))
    assert not walks.is_stable(heads[1:], tails[1:], np.array([0, 0, 1]))
    assert not walks.is_stable(heads[2:], tails[2:], np.array([0, 0, 1]))


def test_rows_too_long_for_one_word_are_numbered():
    table = np.array([[0] * 70, [1] + [0] * 69, [1] * 70, [1] + [0] * 69])
    assert listing.numbered(table.T).tolist() == [0, 1, 2, 1]


def test_a_recurrence_indexes_as_a_series_does():
    counts = frenicle.Recurrence((5, 1), (2,))
    assert (counts[-1], counts[0], counts[1], counts[12]) == (0, 0, 5, 1024)
    assert counts.terms(range(5, 0, -2)) == [8, 2, 5] and counts.terms(range(0)) == []
    assert frenicle.Recurrence((7,), ())[3] == 0
    with pytest.raises(frenicle.InputError, match="at most"):
        counts[10**9]
    with pytest.raises(TypeError):
        list(counts)
