import json
import threading

import numpy as np
import pytest
from places import ROOT

from frenicle import InputError, LimitError, construct, validate
from frenicle.api import validating
from frenicle.models.constructions.catalogue import METHODS

EXAMPLE = ROOT / "examples" / "validate_construction.py"


def test_every_construction_is_confirmed(cli):
    ran = cli("validate --orders 1..12 --format json")
    results = ran.json["results"]
    assert ran.code == 0 and ran.json["valid"]
    assert {result["subject"] for result in results} == set(METHODS)
    assert all(result["solver"] and result["arithmetic"] for result in results)


def test_one_method_or_one_family():
    assert [r.shape[0] for r in validate(method="lux", orders="3..14").results] == [6, 10, 14]
    found = validate(family="pandiagonal", orders=[5, 8]).results
    assert {r.subject for r in found} == {"knights", "most-perfect", "mirrored", "franklin"}
    assert not validate(method="siamese", family="pandiagonal", orders=5)


@pytest.mark.parametrize(
    ("family", "n"), [("magic", 6), ("blocks", 4), ("ultramagic", 5), ("franklin", 8)]
)
def test_a_spoiled_square_fails_both_the_solver_and_the_arithmetic(family, n):
    random = np.random.default_rng(n)
    squares = np.array([construct(n, family=family)] * 12)
    for index, square in enumerate(squares[1:]):
        cells = random.choice(n * n, 2, replace=False)
        square.flat[cells] = [square.flat[cells[::-1]], square.flat[cells[0]], -1][index % 3]
    good, *spoiled = validate(squares, family=family).results
    assert good.solver and good.arithmetic
    for result in spoiled:
        assert not result.solver and not result.arithmetic
        assert result.violations[0].kind == "sum"


def test_the_solver_is_asked_whatever_the_arithmetic_says(cli, monkeypatch):
    monkeypatch.setattr(validating, "violations", lambda problem, grid: ())
    ran = cli("validate -", "168/924/573")
    assert ran.code == 1 and "disagree" in ran.out


@pytest.mark.parametrize(
    ("square", "options", "valid"),
    [
        ("7 0 5; 2 4 6; 3 8 1", {}, False),
        ("7 0 5; 2 4 6; 3 8 1", {"values": "0..8"}, True),
        ("7 0 5; 2 4 6; 3 8 1", {"values": "0..8", "sum": 15}, False),
        ("17 89 71; 113 59 5; 47 29 101", {"values": "primes"}, True),
        ("816/357/492", {"values": "primes"}, False),
        ("555/555/555", {"values": "integers"}, False),
        ("555/555/555", {"repeats": True}, True),
        ("4/11 9/11 2/11; 3/11 5/11 7/11; 8/11 1/11 6/11", {"values": "rationals"}, True),
        (f"[[{10**30}]]", {}, False),
        ("1 2 3; 6 5 4", {"family": "blocks"}, True),
    ],
)
def test_the_values_are_demanded_too(square, options, valid):
    (result,) = validate(square, **options).results
    assert result.solver == result.arithmetic == valid


def test_a_file_of_squares_of_mixed_orders(cli):
    ran = cli("validate -", f"816/357/492\n{construct(4).grid}\n168/924/573")
    assert ran.code == 1
    assert ran.out.splitlines() == [
        "square 3: not magic",
        "  the main diagonal adds up to 6, not 15",
        "1 of 3 failed",
    ]


def test_strachey_without_its_last_exchange_passes_at_6_and_fails_at_10(cli):
    ran = cli(f"validate --function {EXAMPLE}:strachey --orders 6,10 --format json")
    assert ran.code == 1
    assert [(r["order"], r["valid"]) for r in ran.json["results"]] == [(6, True), (10, False)]


def test_a_function_fails_order_by_order(cli, tmp_path, monkeypatch):
    (tmp_path / "their_code.py").write_text(
        "import sys, frenicle\n"
        "print('loading')\n"
        "def build(n):\n"
        "    if n == 4: return 1 / 0\n"
        "    if n == 5: sys.exit(3)\n"
        "    if n < 8: return {3: frenicle.construct(3), 6: None, 7: [[1]]}[n]\n"
        "    return (row for row in frenicle.construct(n))\n"
    )
    monkeypatch.chdir(tmp_path)
    ran = cli("validate --function their_code:build --orders 3..8 --format json")
    assert [result["error"] for result in json.loads(ran.out)["results"]] == [
        None,
        "it raised ZeroDivisionError: division by zero (their_code.py, line 4)",
        "it raised SystemExit: 3 (their_code.py, line 5)",
        "it returned no square: a grid must be a list, not 'None'",
        "it returned a 1×1 grid",
        None,
    ]
    assert ran.code == 1 and "loading" in ran.err


def test_the_time_limit(cli):
    assert cli("validate --time-limit 0").code == 3
    release = threading.Event()
    with pytest.raises(LimitError, match="0 validated so far"):
        validate(lambda n: release.wait(), time_limit=0.01)
    release.set()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--orders 3..1000", "from 1 to 200"),
        ("--orders 3-5", "not of the form"),
        ("--method lux --orders 3..5", "nothing to validate"),
        ("--method luxx", "Did you mean 'lux'?"),
        ("- --orders 3", "not for given squares"),
        ("- --function a:b", "not both"),
        ("--function math", "module:name"),
        ("--function math:pi", "has no function 'pi'"),
        ("--function no_such_module:f", "cannot load no_such_module"),
        ("--function no_such_file.py:f", "cannot load no_such_file.py"),
    ],
)
def test_refusals(cli, line, message):
    ran = cli(f"validate {line}", "816/357/492")
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_a_square_past_the_limit_is_refused():
    with pytest.raises(InputError, match="use check"):
        validate(construct(201))


def test_a_function_that_its_module_exports_lazily(cli, tmp_path, monkeypatch):
    (tmp_path / "lazy_squares.py").write_text(
        "import frenicle\ndef __getattr__(name):\n    return getattr(frenicle, name)\n"
    )
    monkeypatch.chdir(tmp_path)
    assert cli("validate --function lazy_squares:construct --orders 3..4").code == 0
