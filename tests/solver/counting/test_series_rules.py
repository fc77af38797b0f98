"""The series of problems with inequalities, parity, lists and `different`."""

import random
from itertools import combinations, product

import brute
import pytest
from seeds import one_in, seeds

import frenicle
from frenicle.solver.counting.series import cost

RULES = [
    ("{a} < {b}", lambda a, b, c, s: a < b),
    ("{a} <= {b}", lambda a, b, c, s: a <= b),
    ("odd({a})", lambda a, b, c, s: a % 2),
    ("even({a} + {b}/2)", lambda a, b, c, s: (2 * a + b) % 4 == 0),
    ("{a} + {b} > 2*{c}", lambda a, b, c, s: a + b > 2 * c),
    ("2*{a} >= S - 3", lambda a, b, c, s: 2 * a >= s - 3),
    ("{a} != {b} + 1", lambda a, b, c, s: a != b + 1),
    ("different({a}, {b}, {c})", lambda a, b, c, s: len({a, b, c}) == 3),
    ("{a} in [1, 4]", lambda a, b, c, s: a in (1, 4)),
    ("{a} - {b} in [-1..2]", lambda a, b, c, s: -1 <= a - b <= 2),
    ("odd(S)", lambda a, b, c, s: s % 2),
    ("{a} = 2*{b}", lambda a, b, c, s: a == 2 * b),
    ("({a} + 2*{b}) % 3 = 1", lambda a, b, c, s: (a + 2 * b) % 3 == 1),
    ("{a} % 3 != 0", lambda a, b, c, s: a % 3 != 0),
]


@seeds(5, 500, thorough=9)
@one_in(3)
def test_against_brute_force(seed):
    rng = random.Random(seed)
    family, size = rng.choice([("blocks", 2), ("blocks", "2x3"), ("magic", 3)])
    repeats, least, by_bound = rng.random() < 0.5, rng.randint(0, 1), rng.random() < 0.4
    top = {2: 9, "2x3": 7, 3: 12}[size] - 3 * repeats
    listed = frenicle.problem(family, size, values=range(least, top + 1), repeats=repeats)
    grids, texts = brute.solutions(listed), []
    for text, holds in [RULES[seed % len(RULES)], *rng.sample(RULES, rng.random() < 0.25)]:
        cells = rng.sample(range(listed.cells), 3)
        texts.append(text.format(**dict(zip("abc", map(listed.figure.symbol, cells), strict=True))))
        grids = {g: s for g, s in grids.items() if holds(*(sum(g, ())[c] for c in cells), s)}
    values = "positive" if least else "nonnegative"
    problem = frenicle.problem(family, size, values=values, repeats=repeats, rules=texts)
    others = 2 if family == "magic" else 3
    most = top + sum(least + k * (not repeats) for k in range(others))
    if by_bound:
        asked = {"bound": range(top - 2, top + 1)}
        parts = [{g for g in grids if max(map(max, g)) <= bound} for bound in asked["bound"]]
    else:
        asked = {"sums": range(most + 1)}
        parts = [{g for g in grids if grids[g] == total} for total in asked["sums"]]
    found = frenicle.count(problem, engine="series", up_to="all", workers=1, **asked)
    rows = found.by_bound if by_bound else found.by_sum
    wanted = [(len(part), len(brute.representatives(part))) for part in parts]
    assert [(row.raw, row.distinct) for row in rows] == wanted, (family, size, repeats, texts)
    assert found.classes == frenicle.count(problem, engine="cpsat", up_to="all", **asked).classes


def test_the_kernel_takes_walls_as_normaliz_does(monkeypatch):
    def counted():
        problem = frenicle.blocks(
            "2x3", values="positive", rules=["r1c1 < r2c2", "r1c3 + r2c3 <= 2*r1c2"]
        )
        return frenicle.count(problem, sums="18..60", engine="series").by_sum

    monkeypatch.setattr(cost, "FEW_FLATS", 10**9)
    plain = counted()
    monkeypatch.setattr(cost, "FEW_FLATS", 0)
    cost._by_fans.cache_clear()
    assert counted() == plain and plain[-1].raw


def test_a_count_that_the_search_gave():
    problem = frenicle.blocks(3, values="positive", sum=90, rules=["r1c1 < r2c2"])
    found = frenicle.count(problem, engine="series")
    assert (found.raw, found.distinct) == (26_609_008, 6_088_385)


def magilatin():
    rows = [[f"r{r}c{c}" for c in (1, 2, 3)] for r in (1, 2, 3)]
    lines = [f"different({', '.join(line)})" for line in [*rows, *zip(*rows, strict=True)]]
    return frenicle.semimagic(3, values="positive", repeats=True, rules=lines)


def test_beck_and_zaslavsky_by_sum():
    """OEIS A173549 and A173730."""
    found = frenicle.formula(magilatin(), up_to="all")
    assert [found.raw[n] for n in (8, 24, 42)] == [24, 16_284, 223_428]
    assert found.classes.terms(range(6, 16)) == [1, 1, 2, 4, 7, 10, 20, 22, 35, 50]
    assert (found.classes[54], found.classes.degree, found.classes.period) == (12_140, 4, 840)


def test_beck_and_zaslavsky_by_bound():
    """OEIS A173548 and A173729, whose values are under n."""
    found = frenicle.formula(magilatin(), by="bound", up_to="all")
    assert [found.raw[n - 1] for n in (5, 19, 34)] == [48, 255_960, 7_354_896]
    assert found.classes.terms(range(3, 10)) == [1, 4, 10, 24, 53, 106, 191]
    assert (found.classes[40], found.classes.degree, found.classes.period) == (376_872, 5, 60)


@pytest.mark.thorough
def test_rules_with_too_many_cases_are_refused():
    cells = [f"r{r}c{c}" for r, c in product((1, 2, 3, 4), repeat=2)]
    rules = [f"{a} != {b} + 1" for a, b in combinations(cells, 2)]
    with pytest.raises(frenicle.InputError, match="4,000 cases"):
        frenicle.formula(frenicle.blocks(4, values="positive", repeats=True, rules=rules))


@pytest.mark.parametrize(("sign", "are_equal"), [("=", True), ("!=", False)])
def test_two_remainders_are_compared(sign, are_equal):
    rules = [f"r1c1 % 3 {sign} (r1c2 + 1) % 3"]
    problem = frenicle.blocks(2, values="nonnegative", repeats=True, sum=7, rules=rules)
    grids = [g for g in product(range(8), repeat=4) if sum(g) == 7]
    wanted = sum((g[0] % 3 == (g[1] + 1) % 3) == are_equal for g in grids)
    assert frenicle.count(problem, engine="series", raw=True).raw == wanted


def test_a_refusal_names_the_rule():
    rules = ["r1c1 < 9", "r1c1 < 3 or r1c2 < 3"]
    with pytest.raises(frenicle.InputError, match="the rule 'r1c1 < 3 or r1c2 < 3'"):
        frenicle.formula(frenicle.blocks(2, values="positive", rules=rules))
