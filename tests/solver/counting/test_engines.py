"""Every engine that takes a problem against brute force: counts, breakdowns and the squares."""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from unittest import mock

import brute
import pytest
from seeds import later, one_in, seeds

import frenicle
from frenicle.solver.counting.cells.tiny import MAX_ENTRIES
from frenicle.solver.counting.engines import ENGINES
from frenicle.solver.counting.request import Request


def takers(problem):
    """Each engine that takes the problem; the general ones also with no symmetry at all."""
    return [
        (name, symmetry)
        for name, engine in ENGINES.items()
        for symmetry in (True, False)
        if not engine.refusal(Request(problem, symmetry=symmetry, visiting=True))
    ]


def as_rows(square):
    return tuple(map(tuple, square))


def orbit_leaders(problem, grids):
    """The least of each orbit, found by walking the generators, each of which must be sound."""
    moves = [
        [cell - 1 for row in g.grid for cell in row] for g in frenicle.group(problem).generators
    ]
    flats = {sum(grid, ()): total for grid, total in grids.items()}
    leaders, seen = set(), set()
    for start in sorted(flats):
        if start not in seen:
            leaders.add(start)
            seen.add(start)
            queue = [start]
            for flat in queue:
                for image in (tuple(flat[cell] for cell in move) for move in moves):
                    assert flats[image] == flats[flat]
                    if image not in seen:
                        seen.add(image)
                        queue.append(image)
    return leaders


def breakdown(grids, key):
    parts = {}
    for grid in grids:
        parts.setdefault(key(grid), set()).add(grid)
    return sorted((k, len(part), len(brute.representatives(part))) for k, part in parts.items())


def agree(problem, cell=(1, 1)):
    grids = brute.solutions(problem)
    leaders, least = orbit_leaders(problem, grids), brute.representatives(grids)
    by_sum = breakdown(grids, grids.get)
    by_cell = breakdown(grids, lambda grid: grid[cell[0] - 1][cell[1] - 1])
    leaders_by_sum = Counter(grids[grid] for grid in grids if sum(grid, ()) in leaders)
    for engine, symmetry in takers(problem):
        how, where = {"engine": engine, "symmetry": symmetry}, f"{engine}, {symmetry}: {problem}"
        for options, tiny in product([{"up_to": "all"}, {"by_cell": cell}], [MAX_ENTRIES, 0]):
            if tiny and engine != "cells":
                continue
            with mock.patch("frenicle.solver.counting.cells.tiny.MAX_ENTRIES", tiny):
                found = frenicle.count(problem, workers=2, **how, **options)
            assert (found.raw, found.distinct) == (len(grids), len(least)), where
            assert [(s.sum, s.raw, s.distinct) for s in found.by_sum] == by_sum, where
            assert found.classes == len(leaders if "up_to" in options else least), where
            if "up_to" in options:
                assert {s.sum: s.classes for s in found.by_sum} == leaders_by_sum, where
            else:
                assert [(c.value, c.raw, c.distinct) for c in found.by_cell] == by_cell, where
        assert found.engine == engine
        for up_to, wanted in (("none", grids), ("dihedral", least))[not symmetry :]:
            listed = list(frenicle.solutions(problem, up_to=up_to, **how))
            assert Counter(map(as_rows, listed)) == Counter(set(wanted)), where
            assert all(square.sum == grids[as_rows(square)] for square in listed), where
        if symmetry:
            listed = frenicle.solutions(problem, up_to="all", **how)
            assert sorted(sum(as_rows(square), ()) for square in listed) == sorted(leaders), where
    return len(grids)


CENTRE = [[None] * 3, [None, 5, None], [None] * 3]
CORNER = [[1, None, None], [None] * 3, [None] * 3]

AWKWARD = {
    "1x1": (frenicle.magic(1), 1),
    "1x1, spare values": (frenicle.magic(1, values="3,5,9"), 3),
    "1x1, no rule": (frenicle.blocks(1), 1),
    "1xn": (frenicle.blocks("1x4"), 24),
    "1xn, repeated": (frenicle.blocks("4x1", values="1,1,2,2"), 6),
    "1xn, semimagic": (frenicle.semimagic("1x3", values="2,2,2,5,5,5"), 2),
    "2x2": (frenicle.blocks(2), 24),
    "2x2, none": (frenicle.magic(2), 0),
    "one value": (frenicle.magic(3, values="7", repeats=True), 1),
    "3x3": (frenicle.blocks(3), 376),
    "one sum": (frenicle.blocks(3, sum=17), 40),
    "the middle sum": (frenicle.blocks(3, sum=20), 56),
    "a sum out of reach": (frenicle.blocks(3, sum=99), 0),
    "a fractional sum": (frenicle.magic(3, sum="31/2"), 0),
    "negative": (frenicle.magic(3, values="-16..16:4"), 8),
    "fractions": (frenicle.semimagic(3, values="1/3..3:1/3"), 72),
    "huge": (frenicle.magic(3, values=range(10**30, 10**30 + 9)), 8),
    "spare values": (frenicle.magic(3, values="1..11"), 40),
    "repeats": (frenicle.magic(3, clues=CENTRE, repeats=True), 41),
    "a clue that breaks symmetry": (frenicle.semimagic(3, clues=CORNER), 8),
    "a magic rectangle": (frenicle.semimagic("2x4"), 48),
    "no magic rectangle": (frenicle.semimagic("2x3"), 0),
}


MORE_OF_THE_SAME = {"the middle sum", "a magic rectangle", "spare values"}


@pytest.mark.parametrize("name", [later(n) if n in MORE_OF_THE_SAME else n for n in AWKWARD])
@one_in(3)
def test_awkward_problems(name):
    problem, raw = AWKWARD[name]
    assert agree(problem) == raw


def random_values(rng, cells):
    kind = rng.choice(["run", "spare", "gaps", "repeated", "wide", "fractions", "free", "bits"])
    start = rng.randint(-6, 3)
    if kind == "free":
        return {"values": rng.sample(range(-2, 4), 2 if cells > 6 else 3), "repeats": True}
    if kind == "repeated":
        return {"values": [rng.randint(-1, 2) for _ in range(cells + rng.randint(0, 2))]}
    if kind == "gaps":
        return {"values": rng.sample(range(start, start + cells + 3), cells + rng.randint(0, 1))}
    if kind in ("wide", "bits"):
        far = 10**4 if kind == "wide" else rng.choice([14, 15, 30, 31, 62, 63, 64, 127, 254])
        return {"values": [start + k % 3 + k // 3 * far for k in range(cells + rng.randint(0, 1))]}
    step = Fraction(2, 3) if kind == "fractions" else 1
    return {"values": [start + k * step for k in range(cells + (kind == "spare"))]}


def random_problem(rng):
    """Rules, clues and sum are cut from a solution more often than not, so that some exist."""
    shape = rng.choice([(1, 3), (2, 2), (2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (3, 3), (3, 3)])
    cells = [(r + 1, c + 1) for r in range(shape[0]) for c in range(shape[1])]
    families = ["blocks", "blocks", "semimagic", "semimagic+blocks"]
    families += ["magic", "associative", "bimagic"] * (shape[0] == shape[1])
    family, options = rng.choice(families), random_values(rng, len(cells))
    if family == "blocks" and rng.random() < 0.3 and len(cells) < 8:
        options |= {
            "block": rng.choice(["1x2", "2x1", "2x2"][: 1 + 2 * (shape[0] > 1)]),
            "wrap": rng.random() < 0.5,
        }
    plain = frenicle.problem(family, shape, **options)
    found = sorted(brute.solutions(plain).items())
    if not found:
        return plain
    grid, total = rng.choice(found)
    rules = []
    for _ in range(rng.choice([0, 0, 1, 2])):
        own, power = rng.sample(cells, rng.randint(1, 3)), rng.choice([1, 1, 1, 2])
        reached = sum(grid[r - 1][c - 1] ** power for r, c in own)
        tied = total and rng.random() < 0.5
        amount = {"multiple": Fraction(reached) / total} if tied else {"equals": reached}
        rules.append(frenicle.rule(own, power=power, **amount))
    share = rng.choice([0, 0, 0.15, 0.3])
    clues = [[value if rng.random() < share else None for value in row] for row in grid]
    target = total if rng.random() < 0.25 else None
    return frenicle.problem(family, shape, clues=clues, sum=target, rules=rules, **options)


@seeds(4, 180, thorough=116)
def test_random_problems(seed):
    rng = random.Random(seed)
    problem = random_problem(rng)
    agree(problem, tuple(rng.randint(1, side) for side in problem.shape))


@pytest.mark.thorough
def test_lopsided_rules_whose_mirror_images_have_other_sums():
    problem = frenicle.blocks(3, block="2x3", values="1,1,1,2,2,2,3,3,4", clues=CORNER)
    assert agree(problem, (2, 1)) > 0
    corner = frenicle.rule([(1, 1), (1, 2)])
    problem = frenicle.blocks("1x4", rules=[corner])
    agree(problem)
    found = frenicle.count(problem)
    assert found.distinct == 12 < sum(row.distinct for row in found.by_sum)


@seeds(4, 0, thorough=8)
def test_the_specialised_kernels_match_the_general_one_past_brute_force(seed):
    rng = random.Random(seed)
    if seed % 2:
        engine, family, shape = "blocks", "blocks", (rng.randint(3, 5), rng.randint(2, 4))
    else:
        engine, family, shape = "lines", rng.choice(["magic", "semimagic"]), (4, 4)
    cells = shape[0] * shape[1]
    values = rng.sample(range(-3, cells - 1), cells + rng.randint(0, 2))
    problem = frenicle.problem(family, shape, values=values)
    own, general = (frenicle.count(problem, engine=e, by_cell=(2, 1)) for e in (engine, "cells"))
    assert (own.by_sum, own.by_cell) == (general.by_sum, general.by_cell)
    for name in (engine, "sweep"):
        assert frenicle.count(problem, engine=name).by_sum == general.by_sum
    own, general = (
        set(frenicle.solutions(problem, engine=e, up_to="all")) for e in (engine, "cells")
    )
    assert own == general


@pytest.mark.parametrize(
    "values", ["1..31", *map(later, ["1..32", "1..33", "1..64", "primes:3..313"])]
)
def test_lines_at_the_edges_of_a_machine_word(values):
    """The long word needs a compile of its own. Every run tries it at order 6, in an estimate."""
    problem = frenicle.magic(3, values=values)
    own, general = (frenicle.count(problem, engine=e) for e in ("lines", "cells"))
    assert own.by_sum == general.by_sum != ()


def test_the_group_is_whole():
    """No permutation outside the group keeps the solutions, where they span the rules' space."""
    problem = frenicle.blocks("2x3", values="1..9")
    flats = {sum(grid, ()): total for grid, total in brute.solutions(problem).items()}
    keeping = sum(
        all(flats.get(tuple(flat[cell] for cell in move)) == total for flat, total in flats.items())
        for move in permutations(range(6))
    )
    assert frenicle.group(problem).order == keeping == 16


def test_a_kernel_takes_its_family_in_any_form():
    assert (
        frenicle.count(frenicle.blocks(4, wrap=True), engine="blocks").raw
        == frenicle.count(frenicle.blocks(4)).raw
    )
    assert frenicle.count(frenicle.magic(3, clues=CENTRE), engine="lines").raw == 8


SQUARED = frenicle.rule([(1, 1)], power=2)


@pytest.mark.parametrize(
    ("engine", "problem"),
    [
        ("blocks", frenicle.blocks("3x4", wrap=True)),
        ("blocks", frenicle.blocks(3, repeats=True)),
        ("blocks", frenicle.problem("blocks+magic", 4)),
        ("lines", frenicle.problem("pandiagonal", 4)),
        ("lines", frenicle.magic(3, values="1..65")),
        ("lines", frenicle.magic(7)),
        ("sweep", frenicle.problem("bimagic", 4)),
        ("sweep", frenicle.blocks(3, repeats=True)),
        ("sweep", frenicle.blocks(2, values=[0, 1, 2, 2**16])),
    ],
)
def test_a_kernel_refuses_what_it_would_get_wrong(engine, problem):
    with pytest.raises(frenicle.InputError, match=f"the {engine} engine cannot take"):
        frenicle.count(problem, engine=engine)


@pytest.mark.parametrize(
    ("engine", "problem"),
    [
        ("blocks", frenicle.blocks(3, clues=CORNER)),
        ("blocks", frenicle.blocks(3, rules=[frenicle.rule([(1, 1)], equals=1)])),
        ("lines", frenicle.magic(3, clues=CORNER)),
        ("cells", frenicle.magic(3, values=range(10**9, 10**9 + 9), rules=[SQUARED])),
    ],
)
def test_a_kernel_takes_by_sifting_what_it_would_get_wrong_alone(engine, problem):
    assert ENGINES[engine].refusal(Request(problem).restated)
    found = frenicle.count(problem, engine=engine)
    assert found.raw == len(brute.solutions(problem))


@seeds(3, 30, thorough=13)
def test_the_general_kernels_match_the_bare_model_past_brute_force(seed):
    """Odd sides and rules of unlike lengths give lattices whose steps are not all 1."""
    rng = random.Random(seed)
    shape = rng.choice([(4, 3), (3, 4), (2, 5), (5, 2)])
    cells = [(r + 1, c + 1) for r in range(shape[0]) for c in range(shape[1])]
    square = rng.choice(list(frenicle.solutions(frenicle.blocks(shape), engine="blocks")))
    own = rng.sample(cells, rng.randint(2, 6))
    multiple = Fraction(sum(square[r - 1][c - 1] for r, c in own), square.sum)
    problem = frenicle.blocks(shape, rules=[frenicle.rule(own, multiple=multiple)])
    bare = frenicle.count(problem, engine="cpsat", symmetry=False)
    for engine in ("cells", "sweep"):
        assert frenicle.count(problem, engine=engine).by_sum == bare.by_sum != (), engine
