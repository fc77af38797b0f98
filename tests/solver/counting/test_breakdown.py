"""Counts by an expression, against brute force and against counts with a rule for each row."""

import random
import sqlite3
from contextlib import closing
from fractions import Fraction

import pytest
from seeds import one_in, seeds
from test_sifting import RULES, rows, solutions_of

import frenicle
from frenicle.solver.counting import breakdown, engines, job, sifting

EXPRESSIONS = [
    ("{a} + {b} + {c}", lambda a, b, c, s: a + b + c),
    ("{a} - 2*{b}", lambda a, b, c, s: a - 2 * b),
    ("{a}*{b}*{c}*100", lambda a, b, c, s: a * b * c * 100),
    ("max({a}, {b}) - {c}/2", lambda a, b, c, s: max(a, b) - Fraction(c, 2)),
    ("abs({a} - {b}) + S % 3", lambda a, b, c, s: abs(a - b) + s % 3),
    ("S*{a}/3", lambda a, b, c, s: Fraction(s * a, 3)),
    ("7", lambda a, b, c, s: 7),
]
FAMILIES = [
    ("blocks", 3, "1..9", False),
    ("semimagic", 3, "1..9", False),
    ("blocks", "2x4", "1..8", False),
    ("blocks", "2x3", "1,2,3,5,8,9,11", False),
    ("semimagic", 3, "0..2", True),
    ("blocks", "2x3", "1..3", True),
]


def placed(rng, problem, text, function):
    cells = rng.sample(range(problem.cells), 3)
    text = text.format(**dict(zip("abc", map(problem.figure.symbol, cells), strict=True)))
    return text, lambda grid, total: function(*(sum(grid, ())[cell] for cell in cells), total)


def table(found):
    return [tuple(vars(row).values()) for row in found.by_value]


@seeds(12, 600)
@one_in(3)
def test_against_brute_force(seed, monkeypatch):
    rng = random.Random(seed)
    family, size, values, repeats = FAMILIES[seed % len(FAMILIES)]
    options = {"values": values, "repeats": repeats}
    grids, bare = solutions_of(family, size, **options), frenicle.problem(family, size, **options)
    by, value = placed(rng, bare, *EXPRESSIONS[seed % len(EXPRESSIONS)])
    texts, both, asked = [], bare.values.items[0] + bare.values.items[-1], {}
    if rng.random() < 0.6:
        text, holds = placed(rng, bare, *rng.choice(RULES))
        texts, grids = [text], {g: s for g, s in grids.items() if holds(g, s)}
    up_to = rng.choice(["none", "dihedral", "torus", *["complement"][: "," not in values]])
    if grids and rng.random() < 0.3:
        asked["sums"] = sorted(set(grids.values()))[::2]
        grids = {g: s for g, s in grids.items() if s in asked["sums"]}
    elif up_to != "complement" and rng.random() < 0.3:
        asked["bound"] = bare.values.items[-2:]
    problem = frenicle.problem(family, size, rules=texts, **options)
    wanted = rows(grids, lambda grid: value(grid, grids[grid]), up_to, both)
    monkeypatch.setattr(sifting, "BLOCK", rng.choice([256, 4096]))
    monkeypatch.setattr("frenicle.solver.counting.cells.tiny.MAX_ENTRIES", rng.choice([0, 10**6]))
    for walks in (True, False):

        def chosen(request, name, stop, walks=walks):
            ways = [way for way in engines.approaches(request, "cells") if not way.refusal]
            yield rng.choice([way for way in ways if bool(way.loosening) == walks] or ways)

        monkeypatch.setattr(job, "leaders", chosen)
        found = frenicle.count(problem, by=by, up_to=up_to, **asked)
        assert table(found) == wanted, (problem, by, up_to, asked)
    raw = frenicle.count(problem, by=by, raw=True, **asked)
    assert table(raw) == [(key, count, None, None) for key, count, *_ in wanted]


@pytest.mark.parametrize(
    ("problem", "by"),
    [
        (frenicle.blocks(4), "r1c1 + r1c4 + r4c1"),
        (frenicle.magic(4, clues="1 . . .\n. . . .\n. . . .\n. . . ."), "min(r1c2, r2c1) % 3"),
        (frenicle.problem("star", 6), "(r1c1 + r2c1) % 3"),
    ],
    ids=["blocks", "clue", "star"],
)
def test_a_row_is_the_count_with_its_rule(problem, by):
    row = frenicle.count(problem, by=by).by_value[1]
    clues = problem.clues.tolist() if problem.clues.given.any() else None
    size = problem.shape if problem.is_grid else 6
    ruled = frenicle.problem(problem.family, size, clues=clues, rules=[f"{by} = {row.value}"])
    found = frenicle.count(ruled, engine="cells", symmetry=False)
    assert (row.raw, row.distinct) == (found.raw, found.distinct)


def test_a_checkpoint_resumes_and_knows_its_expression(tmp_path):
    problem, how = frenicle.blocks(4), {"checkpoint": tmp_path / "count.db", "engine": "cells"}
    whole = frenicle.count(problem, by="r1c1 - r2c2", **how)
    with closing(sqlite3.connect(how["checkpoint"])) as db, db:
        db.execute("DELETE FROM piece WHERE number % 2 = 0")
    assert frenicle.count(problem, by="r1c1  -  r2c2", **how) == whole
    for other in ("r1c1 + r2c2", None):
        with pytest.raises(frenicle.InputError, match="another count"):
            frenicle.count(problem, by=other, **how)


def test_the_command(cli):
    found = cli("count magic 3 --by 'r1c1 + r1c3' --format json").json["by_value"]
    assert found == [{"value": value, "raw": 2, "distinct": 1} for value in (6, 8, 12, 14)]
    assert cli("count magic 3 --by r2c2/2 --raw --format csv").out == "value,raw\n2 1/2,8\n"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("3 --by r1c1 --up-to all", "a group of its own"),
        ("3 --by r1c1 --by-cell 1,1", "not both"),
        ("3 --by r1c1 --engine transfer", "by expression"),
        ("3 --by r1c1 --values positive --sum 15 --engine series", "by expression"),
        ("3..4 --by r1c1", "one size"),
        ("3 --by 'r1c1 = 2'", "at character 6"),
        ("3 --by ''", "at character 1"),
        ("3 --by r1c1", "3 rows at most"),
    ],
)
def test_refusals(cli, monkeypatch, options, said):
    monkeypatch.setattr(breakdown, "MAX_VALUE_ROWS", 3)
    ran = cli(f"count magic {options}")
    assert ran.code == 2 and said in ran.err
