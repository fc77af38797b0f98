"""The transfer engine against brute force and published counts, in each of its ways of working."""

import random
import sqlite3
from contextlib import closing
from functools import cache
from itertools import permutations, product

import brute
import pytest
from seeds import one_in, seeds

import frenicle
from frenicle.solver.counting.transfer import domains, pages, plan, walking

RULES = [
    ("{a} < {b}", lambda a, b, c, s: a < b),
    ("{a} + {b} in [1, 2, 5]", lambda a, b, c, s: a + b in (1, 2, 5)),
    ("2*{a} - {b} + {c} >= 2", lambda a, b, c, s: 2 * a - b + c >= 2),
    ("odd({a} + {b} + {c})", lambda a, b, c, s: (a + b + c) % 2),
    ("({a} + 2*{c}) % 3 = 1", lambda a, b, c, s: (a + 2 * c) % 3 == 1),
    ("{a}^2 + {b} != {c}^2", lambda a, b, c, s: a * a + b != c * c),
    ("{a} + {b} = 2*{c}", lambda a, b, c, s: a + b == 2 * c),
    ("different({a}, {b}, {c} + 1)", lambda a, b, c, s: len({a, b, c + 1}) == 3),
    ("{a} + {c} < S", lambda a, b, c, s: a + c < s),
    ("{a} = 2", lambda a, b, c, s: a == 2),
]
FAMILIES = [
    ("semimagic", 3, "0..3", True),
    ("blocks", "3x4", "0..2", True),
    ("semimagic", "2x4", "1..9", False),
    ("magic", 4, "0..2", True),
    ("blocks", 3, "-1,0,2,3", True),
    ("blocks", "2x3", "1..8", False),
    ("semimagic", "2x4", "0..4", True),
    ("blocks", 4, "0..2", True),
    ("semimagic", 4, "1..2", True),
]


@cache
def solutions_of(family, size, values, repeats):
    return brute.solutions(frenicle.problem(family, size, values=values, repeats=repeats))


def in_machine_code(monkeypatch):
    """Send even a few states through the kernel, in short pages and many buckets."""
    monkeypatch.setattr(walking, "FEW_STATES", 0)
    monkeypatch.setattr(walking, "MANY_STATES", 0)
    monkeypatch.setattr(pages, "BUCKET_ROWS", 4)
    monkeypatch.setattr(plan.Domains, "of", lambda posed: None)


def counts(grids):
    return len(grids), len(brute.representatives(set(grids)))


@seeds(len(FAMILIES), 900, thorough=18)
@one_in(3)
def test_against_brute_force(seed, monkeypatch):
    rng = random.Random(seed)
    family, size, values, repeats = FAMILIES[seed % len(FAMILIES)]
    grids, texts = solutions_of(family, size, values, repeats), []
    bare = frenicle.problem(family, size, values=values, repeats=repeats)
    for text, holds in rng.sample(RULES, rng.choice([0, 1, 1, 2])):
        cells = rng.sample(range(bare.cells), 3)
        texts.append(text.format(**dict(zip("abc", map(bare.figure.symbol, cells), strict=True))))
        grids = {g: s for g, s in grids.items() if holds(*(sum(g, ())[c] for c in cells), s)}
    problem = frenicle.problem(family, size, values=values, repeats=repeats, rules=texts)
    raw = bool(texts) and bare.cells > 12
    if seed // len(FAMILIES) % 3 == 1:
        in_machine_code(monkeypatch)
        raw = bool(texts)
    elif seed % 2:
        monkeypatch.setattr(plan, "PYTHON_STEP_SECONDS", 0)
        monkeypatch.setattr(domains, "MAX_HELD", 3)
    width = 1 if raw else 2
    found = frenicle.count(problem, engine="transfer", raw=raw, workers=2)
    assert (found.raw, found.distinct)[:width] == counts(grids)[:width], (problem, texts)
    for row in found.by_sum:
        own = [grid for grid in grids if grids[grid] == row.sum]
        assert (row.raw, row.distinct)[:width] == counts(own)[:width], (problem, texts)
    bounds, sums = list(bare.values.items[-2:]), sorted(set(grids.values()))[::2] or [0]
    found = frenicle.count(problem, engine="transfer", bound=bounds, sums=sums, raw=True)
    under = [[g for g in grids if max(map(max, g)) <= b and grids[g] in sums] for b in bounds]
    assert [row.raw for row in found.by_bound] == list(map(len, under)), (problem, texts)


@pytest.mark.parametrize(
    ("problem", "up_to"),
    [
        (frenicle.semimagic(3, values="0..3", repeats=True), "all"),
        (frenicle.semimagic(3, values="0..3", repeats=True), "torus"),
        (frenicle.blocks("3x4", values="0..2", repeats=True), "complement"),
        (frenicle.problem("triangle", 5), "all"),
        (frenicle.problem("triangle", 5), "complement"),
        (frenicle.problem("triangle", 4, values="1..11", sum=21), "dihedral"),
        (frenicle.problem("triangle", 4, rules=["r1c1 = 1"]), "all"),
        (frenicle.problem("cycle", 4, values="0..3", repeats=True), "dihedral"),
        (frenicle.problem("bimagic", 4, values="0..2", repeats=True), "dihedral"),
    ],
    ids=str,
)
def test_classes_and_figures_agree_with_the_search(problem, up_to):
    own, search = (frenicle.count(problem, engine=e, up_to=up_to) for e in ("transfer", "cells"))
    assert (own.raw, own.distinct, own.classes) == (search.raw, search.distinct, search.classes)
    assert [vars(row) for row in own.by_sum] == [vars(row) for row in search.by_sum]


@pytest.mark.parametrize("values", ["0..2", "1,2,4", "-1,1/2,1"])
@pytest.mark.parametrize(
    "rule",
    [
        "for i, j: cell[i, j] * cell[i+1, j] != 1",
        "r1c1 * r2c2 = r1c2 * r2c1",
        "for i, j: max(cell[i..i+1, j..j+1]) = 1",
        "r1c1 < r1c2 or 1 in cell[2, *]",
        "consecutive(r1c1 + r1c2, r2c2)",
        "r1c1 * r1c2 > 99",
    ],
)
@one_in(3)
def test_any_rule_on_a_few_cells_agrees_with_the_search(rule, values):
    problem = frenicle.problem("none", "2x3", values=values, repeats=True, rules=[rule])
    own, search = (frenicle.count(problem, engine=e) for e in ("transfer", "cells"))
    assert (own.raw, own.distinct) == (search.raw, search.distinct)


def test_hard_squares_written_as_products():
    rule = "for i, j: cell[i, j] * cell[i, j+1] = 0 = cell[j, i] * cell[j+1, i]"
    problem = frenicle.problem("none", 8, values="0..1", repeats=True, rules=[rule])
    assert frenicle.count(problem, raw=True).raw == 660_647_962_955  # OEIS A006506


def test_a_clue_that_the_equations_repeat():
    problem = frenicle.semimagic(2, values="0..6", clues=[[None, None], [2, None]])
    assert frenicle.count(problem, engine="transfer", raw=True).raw == 0


@pytest.mark.parametrize("repeats", [False, True])
def test_a_sum_with_weights_and_powers(repeats):
    problem = frenicle.problem(
        "none", "1x4", values="1..6", repeats=repeats, rules=["r1c1^2 + 2*r1c2 + 2*r1c3 - r1c4 = S"]
    )
    every = product(range(1, 7), repeat=4) if repeats else permutations(range(1, 7), 4)
    sums = [a * a + 2 * b + 2 * c - d for a, b, c, d in every]
    found = frenicle.count(problem, engine="transfer", raw=True)
    assert [(row.sum, row.raw) for row in found.by_sum] == [
        (s, sums.count(s)) for s in sorted(set(sums))
    ]


def squares(family, order, total, values="nonnegative"):
    return frenicle.problem(family, order, values=values, repeats=True, sum=total)


@pytest.mark.parametrize(
    "problem", [squares("magic", 5, 3), frenicle.problem("triangle", 6)], ids=str
)
@one_in(3)
def test_too_little_memory_splits_the_states(problem, monkeypatch, caplog):
    in_machine_code(monkeypatch)
    monkeypatch.setattr(pages, "BUCKET_ROWS", 64)
    found = frenicle.count(problem, engine="transfer", memory="1K", raw=True, workers=1)
    assert found.raw == frenicle.count(problem, engine="cells", raw=True).raw
    assert "taken in parts" in caplog.text


def test_a_checkpoint_resumes(tmp_path):
    problem, path = frenicle.semimagic(5, values="0..2", repeats=True), tmp_path / "count.db"
    whole = frenicle.count(problem, engine="transfer", checkpoint=path)
    with closing(sqlite3.connect(path)) as db, db:
        assert db.execute("DELETE FROM piece WHERE number % 3").rowcount > 10
    assert frenicle.count(problem, checkpoint=path) == whole


def with_blocks(size, values, sums):
    rule = f"for i, j: sum(cell[i..i+1, j..j+1]) in [{sums}]"
    return frenicle.problem("none", size, values=values, repeats=True, rules=[rule])


PUBLISHED = {
    "A183623": (squares("blocks", 26, 4, "0..2"), 4_508_683_090_591_699),
    "A183634": (squares("blocks", "23x2", 6, "0..3"), 70_557_047_312_536),
    "A183995": (squares("blocks", "25x2", None, "0..2"), 869_194_951_215),
    "A251300": (with_blocks(5, "0..3", "3, 6, 9"), 34_973_116),
    "A251373": (with_blocks(5, "0..2", "1..7"), 597_108_952_883),
    "A000681": (squares("semimagic", 17, 2), 28_772_944_645_196_614_863_048_048_000),
    "A001501": (squares("semimagic", 15, 3, "0..1"), 65_662_040_698_002_721_810_659_005_184_000),
    "A160319": (squares("semimagic", 9, 10), 7_424_168_163_091_445_250_817_494_013_145_952),
}


@pytest.mark.parametrize("entry", PUBLISHED)
@one_in(3)
def test_published_counts(entry):
    problem, raw = PUBLISHED[entry]
    found = frenicle.count(problem)
    assert (found.engine, found.raw) == ("transfer", raw)


def test_published_classes_of_distinct_values():
    """OEIS A342467 and A052456."""
    assert frenicle.count(frenicle.problem("triangle", 10), up_to="all").classes == 4_279_366_371
    series = frenicle.problem("none", "1x18", values="1..324", rules=["sum(cell[1, *]) = 2925"])
    assert frenicle.count(series, up_to="all").classes == 153_105_374_581_396_386_625_831_530


def test_it_confirms_the_series_of_blocks():
    problem = frenicle.blocks("6x5", values="nonnegative", repeats=True)
    own, series = (frenicle.count(problem, sums="0..7", engine=e) for e in ("transfer", "series"))
    assert own.by_sum == series.by_sum


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("magic 3 --rule 'r1c1*r1c2 > 9'", "not about products"),
        ("blocks 2 --values 1,1,2,3", "all differ, or else repeat"),
        ("blocks 3 --repeats --by-cell 1,1", "count by cell"),
        ("magic 6", "cells that no rule tells apart"),
        ("semimagic 9 --values 0..1 --repeats --up-to all", "--raw"),
        ("blocks 3 --repeats --memory much", "such as 500M"),
    ],
)
def test_what_it_cannot_take_is_refused_by_name(cli, line, said):
    ran = cli(f"count {line} --engine transfer")
    assert ran.code == 2 and said in ran.err


def test_a_hopeless_count_says_so_before_it_begins(caplog):
    def give_up(done, pieces):
        raise TimeoutError

    problem = frenicle.magic(12, values="nonnegative", repeats=True, sum=30)
    with pytest.raises(TimeoutError):
        frenicle.count(problem, raw=True, engine="transfer", memory="300M", progress=give_up)
    assert "unlikely to finish" in caplog.text
