"""Results in words: conflicts among letters, products, and a stop while reading."""

import json
import pickle

import pytest

import frenicle

TIED = "a b c; 8 a+1 .; . . a+3"


@pytest.mark.parametrize(
    ("grid", "options"),
    [
        (TIED, {}),
        ("n 1 6; 3 n+1 .; . . n+2", {}),
        ("a . .; . b .; 4 . a", {"values": "1..9"}),
        ("a . .; . 6 .; . . a+2", {"values": "1..9"}),
        ("a; a+1 b; . 2 a+9", {"values": "1..6", "family": "triangle"}),
    ],
)
def test_a_conflict_among_letters_is_true_and_minimal(grid, options):
    found = frenicle.complete(grid, **options)
    options = options | {"values": found.problem.values, "repeats": found.problem.repeats}

    def status(kept):
        rows = [
            [text if (r, c) in kept else "." for c, text in enumerate(row.split(), 1)]
            for r, row in enumerate(grid.split(";"), 1)
        ]
        return frenicle.complete("\n".join(map(" ".join, rows)), **options).status

    assert found.conflict and found.minimal
    assert status(found.conflict) == "impossible"
    assert {status(set(found.conflict) - {cell}) for cell in found.conflict} == {"solved"}


def test_a_conflict_shows_its_letters(cli):
    ran = cli(f"complete '{TIED}'")
    assert ran.code == 1
    assert [word for word in ran.out.split() if word[0] == "["] == ["[a]", "[a+1]", "[a+3]"]
    assert ">a+3</text>" in frenicle.complete(TIED)._repr_html_()


def test_a_product_is_not_called_a_sum(cli):
    listed = cli("list multiplicative 3 --values 1,2,3,4,6,9,12,18,36 --engine cpsat").out
    assert listed.startswith("# product 216\n")
    assert cli("check -", listed).out.startswith("multiplicative, with product 216")
    assert "product 216" in frenicle.construct(3, family="multiplicative")._repr_html_()


@pytest.mark.parametrize(
    ("flag", "field", "value"), [("", "status", "unknown"), ("--count", "complete", False)]
)
def test_complete_gives_json_if_it_is_stopped_while_it_reads(cli, flag, field, value):
    line = f"complete '8 . .; . . .; . . .' --format json {flag}"
    ran = cli(f"{line} --values 1/2..9000:1/2 --time-limit 0")
    assert (ran.code, ran.json[field]) == (3, value)
    assert ran.json.keys() == json.loads(cli(line).out).keys()


def test_results_survive_pickling():
    square = frenicle.construct(3)
    results = [
        square,
        frenicle.check(square),
        frenicle.complete(TIED),
        frenicle.count(frenicle.magic(3)),
    ]
    for result in results:
        copy = pickle.loads(pickle.dumps(result))
        assert copy == result and copy._repr_html_() == result._repr_html_()
