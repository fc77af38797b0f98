"""Ranges of sizes with one side fixed, and `formula --by rows`."""

import sys
from decimal import Decimal

import pytest

import frenicle
from frenicle.solver.counting.strips import listing, walks

FOUR = "--values 0..2 --repeats --sum 4"
BITS = "--values 0..1 --repeats"


def test_a_table_a_bfile_and_json(cli):
    table = cli(f"count blocks 2x3..4x3 {FOUR}").out.splitlines()
    assert table[0] == "blocks, 2x3 to 4x3, values 0..2, with repeats, sum 4"
    assert [line.split() for line in table[2:4]] == [["2x3", "45", "18"], ["3x3", "87", "28"]]
    bfile = cli(f"count blocks 2x2..2x26:12 {FOUR} --up-to none --format bfile").out.splitlines()
    assert bfile[0].endswith("the number of columns is 12n + 2")
    assert bfile[1:] == ["0 19", "1 4815739", "2 2542000046059"]
    sizes = cli(f"count blocks 2x3..4x3 {FOUR} --raw --format json").json["sizes"]
    alone = cli(f"count blocks 4x3 {FOUR} --raw --format json").json
    assert sizes[2] == alone | {"size": [4, 3], "engine": "strips"}


@pytest.mark.parametrize("format", ["text", "json", "bfile", "csv"])
def test_counts_longer_than_python_would_write(cli, format):
    limit = sys.get_int_max_str_digits()
    ran = cli(f"count none 2200x1..2200x1 --values 1..100 --repeats --raw --format {format}")
    assert ran.code == 0 and str(Decimal(100**2200)) in ran.out.replace(",", "")
    assert sys.get_int_max_str_digits() == limit


@pytest.mark.parametrize(("name", "limit"), [("long.xlsx", "32,767"), ("long.png", "200")])
def test_a_count_too_long_for_its_format(cli, tmp_path, name, limit):
    file = tmp_path / name
    ran = cli(f"count none 9000x1..9000x1 --values 1..10000 --repeats --raw --output {file}")
    assert ran.code == 2 and f"{limit} digits" in ran.err and not file.exists()


@pytest.mark.parametrize(
    "rest",
    [
        "",
        f"{BITS} --wrap",
        f"{BITS} --engine cpsat",
        f"{BITS} --up-to complement",
        "--values nonnegative --repeats --bound 1",
        "--values 0,1,... --repeats --sum 2",
        f"{BITS} --rule 'for i: cell[2i, 1] = 0'",
        f"{BITS} --rule 'sum(cell[*, 1]) = rows - 1'",
    ],
)
def test_what_is_not_local_is_counted_size_by_size(cli, rest):
    sizes = cli(f"count blocks 2x2..3x2 {rest} --format json").json["sizes"]
    assert sizes[1] == cli(f"count blocks 3x2 {rest} --format json").json | {"size": [3, 2]}


def test_a_grid_too_short_for_a_block_has_no_rule(cli):
    sizes = cli(f"count blocks 1x3..2x3 {BITS} --format json").json["sizes"]
    assert [(each["raw"], each["distinct"]) for each in sizes] == [(8, 6), (24, 13)]


@pytest.mark.parametrize(("module", "name"), [(listing, "MAX_STRIPS"), (walks, "MAX_STATES")])
def test_past_a_limit_a_table_goes_on_and_a_formula_is_refused(cli, monkeypatch, module, name):
    monkeypatch.setattr(module, name, 2)
    ran = cli(f"count blocks 2x2..3x2 {FOUR}")
    assert "each size by itself" in ran.err and ran.out.splitlines()[-1].split()[1] == "45"
    ran = cli(f"formula blocks 2 --by rows {FOUR}")
    assert ran.code == 2 and "no formula by rows" in ran.err


def test_the_time_limit(cli):
    ran = cli(f"count blocks 2x3..200x3 {FOUR} --time-limit 0 --format json")
    assert ran.code == 3 and not ran.json["complete"] and ran.json["sizes"][0]["raw"] is None
    assert cli(f"formula blocks 3 --by rows {FOUR} --time-limit 0").code == 3


def test_a_formula_in_each_format(cli, tmp_path):
    line = f"formula blocks 2 --by rows {FOUR}"
    data = cli(f"{line} --format json").json
    assert (data["raw"]["first"], data["raw"]["recurrence"]) == ([9, 19, 45], [6, -11, 6])
    assert data["distinct"]["first"][:3] == [6, 5, 18]
    assert cli(f"{line} --raw --format json").json["distinct"] is None
    gp = cli(f"{line} --up-to none --format gp").out
    assert gp == "(9*t - 35*t^2 + 30*t^3) / (1 - 6*t + 11*t^2 - 6*t^3)\n"
    assert cli(f"{line} --format gp").out.strip() == data["distinct"]["expression"]
    assert r"= 6\mathrm{raw}(n-1) - 11\mathrm{raw}(n-2)" in cli(f"{line} --format latex").out
    text = cli(line).out
    assert "For n > 3, a(n) = 6*a(n-1) - 11*a(n-2) + 6*a(n-3)" in text and "is proved" in text
    file = tmp_path / "four.toml"
    file.write_text('format = 1\nfamily = "blocks"\nsize = "7x2"\nvalues = "0..2"\nrepeats = true')
    assert cli(f"formula {file} --sum 4 --by rows --format json").json == data


def test_rules_taller_than_the_width(cli):
    rule = "--rule 'for i: sum(cell[i..i+2, 1]) < 3'"
    found = cli(f"formula none 1 --by rows {BITS} {rule} --format json").json["raw"]
    assert (found["first"], found["recurrence"]) == ([2, 4, 7], [1, 1, 1])
    found = cli(f"formula blocks 2 --by rows {BITS} --block 3x2 --format json").json["raw"]
    assert found["first"][:3] == [4, 16, 64]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("for i: cell[i, 1] = i % 2", "the number of a row"),
        ("for i: cell[i, i] = 1", "the number of a row"),
        ("for i: cell[i, 1] + 50 >= ROWS", "the number of rows"),
        ("cell[1, 7 % rows] = 1", "the number of rows"),
        ("for i: cell[2i, 1] = 1", "from one row to the next"),
        ("for i: cell[rows - i, 1] = 1", "from one row to the next"),
        ("for i: cell[i, 1] >= r1c2", "no fixed distance"),
        ("for i, k: cell[i, 1] >= cell[k, 2]", "no fixed distance"),
        ("for i: cell[i, 1] = cell[i % rows + 1, 2]", "the number of rows"),
        ("cell[1, 1] = cell[rows, 1]", "no fixed distance"),
        ("sum(cell[1..rows, 1]) = 1", "no fixed distance"),
        ("1 in cell[*, 1]", "all the rows"),
        ("r1c1 + r1c2 = S", "no rule that repeats says what S is"),
        ("for i: cell[i, 1 = 2", "at character"),
    ],
)
def test_a_rule_that_is_not_local_is_refused(cli, rule, message):
    ran = cli(f"formula none 3 --by rows {BITS} --rule '{rule}'")
    assert ran.code == 2 and message in ran.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"formula semimagic 3 --by rows {BITS}", "rules of semimagic"),
        (f"formula star 5 --by rows {BITS}", "is no grid"),
        (f"formula blocks 3 --by rows {BITS} --wrap", "wrapped"),
        (f"formula blocks 2 --by rows {BITS} --clues '1 .;. .'", "clues"),
        (f"formula blocks 3 --by rows {BITS} --up-to all", "up to all"),
        (f"formula blocks 3 --by rows {BITS} --checkpoint c", "no checkpoint"),
        (f"formula blocks 5x3 --by rows {BITS}", "the width alone"),
        (f"formula blocks 300 --by rows {BITS}", "the limit is 400"),
        ("formula blocks 3 --by rows", "may not repeat"),
        ("formula blocks 3 --by rows --repeats", "grow with the grid"),
        ("formula blocks 3 --by rows --repeats --values positive", "endless"),
        ("formula blocks 3 --raw", "is by rows"),
        ("count blocks 2x3..4x5", "one side must stay"),
        ("count blocks 2x3..5", "not of the form"),
        ("count blocks 5x3..2x3", "must rise"),
        ("count blocks 2x3..10001x3", "10,000 at most"),
        ("count blocks 2x3..5x3 --triangle", "range of orders"),
        ("count magic 3x3..4x3", "square grid"),
        ("count blocks 2x3..9x3 --values 1..20", "20 values for 27 cells"),
    ],
)
def test_refusals(cli, line, message):
    ran = cli(line)
    assert ran.code == 2 and message in ran.err


def test_the_library(tmp_path):
    problem = frenicle.blocks(2, values=iter([0, 1, 2]), repeats=True)
    counts = frenicle.count_by_size(problem, rows=range(2, 6, 3), sums=iter([4]))
    assert {n: count.raw for n, count in counts.items()} == {2: 19, 5: 309}
    frenicle.write(counts[5], tmp_path / "five.txt")
    assert (tmp_path / "five.txt").read_text().startswith("blocks 5×2, values 0..2")
    for wrong in {}, {"rows": [2, 3]}, {"rows": range(3)}, {"rows": range(5, 2, -1)}:
        with pytest.raises(frenicle.InputError):
            frenicle.count_by_size(problem, **wrong)
