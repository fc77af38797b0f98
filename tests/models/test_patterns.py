"""Rules by pattern: what they come to, how their mistakes are told, and published counts."""

import json

import pytest

import frenicle
from frenicle.models.constraints import Among, Comparison, Compound, Congruent, Parity, Total
from frenicle.models.lowering.restating import restated

BLOCKS = "for i, j: sum(cell[i..i+1, j..j+1]) = S"
LATIN = "for i: different(cell[i, *]) and different(cell[*, i])"
LO_SHU = [[8, 1, 6], [3, 5, 7], [4, 9, 2]]


def posed(*rules, size=3, family="none", **options):
    return frenicle.problem(family, size, rules=rules, **options)


@pytest.mark.parametrize(
    ("pattern", "written_out"),
    [
        ("cell[rows, columns - 1] < cell[(rows + 1) / 2, 1]", ["r3c2 < r2c1"]),
        ("for i: sum(cell[i, 2..3]) = 2i", ["r1c2+r1c3 = 2", "r2c2+r2c3 = 4", "r3c2+r3c3 = 6"]),
        ("For i: cell[2i+1, 1] > i", ["r1c1 > 0", "r3c1 > 1"]),
        ("for i: cell[(i + 1) / 2, 1] > i", ["r1c1 > 1", "r2c1 > 3", "r3c1 > 5"]),
        ("for j: cell[1, j] < cell[2, j % columns + 1]", ["r1c1<r2c2", "r1c2<r2c3", "r1c3<r2c1"]),
        ("for k: cell[1, k % 3 + 1] != 5", ["r1c2 != 5", "r1c3 != 5", "r1c1 != 5"]),
        ("for j: sum(cell[1, 1..j-1]) < cell[1, j]", ["r1c1 < r1c2", "r1c1 + r1c2 < r1c3"]),
        ("for i: i = 2 or cell[i, i] in [i..rows-1+i]", ["r1c1 in [1..3]", "r3c3 in [3..5]"]),
        ("for i: odd(i) or even(cell[i, 1])", ["even(r2c1)"]),
        ("not (r1c1 < r1c2 or r1c3 != 4)", ["r1c2 <= r1c1", "r1c3 = 4"]),
        ("max(r1c1, r1c2) <= min(r1c3, 5)", ["r1c1<=r1c3", "r1c1<=5", "r1c2<=r1c3", "r1c2<=5"]),
        ("abs(r1c1 - r1c2) < 3", ["r1c1 - r1c2 < 3", "r1c2 - r1c1 < 3"]),
        ("r1c1 % 2 = 1", ["odd(r1c1)"]),
        ("product(cell[1, *]) = -1 % 7", ["r1c1 * r1c2 * r1c3 = 6"]),
        ("5 not in cell[1, 1..2]", ["5 != r1c1", "5 != r1c2"]),
    ],
)
def test_a_pattern_is_its_rules_written_out(pattern, written_out):
    assert posed(pattern).constraints == posed(*written_out).constraints


@pytest.mark.parametrize(
    ("rule", "values", "kind"),
    [
        ("sum(cell[1, *]) = 15", None, Total),
        ("sum(cell[1, *]) in [6, 15]", None, Among),
        ("not r1c1 >= r1c2", None, Comparison),
        ("r1c1 % 3 in [0, 2]", "rationals", Congruent),
        ("r1c1 % 3 != 0", None, Congruent),
        ("r1c1 % 4 < 2 or r1c1 % 3 = 0", "positive", Congruent),
        ("not odd(r1c1)", None, Parity),
        ("r1c1 % 2 = r1c2 % 2", None, Parity),
        ("r1c1 % 3 != (r1c2 + 1) % 3", None, Congruent),
        ("r1c1 % 2 = r1c2 % 3", None, Compound),
        ("not odd(r1c1)", "1/2..9/2:1/2", Compound),
        ("r1c1 % 3 != 0", "rationals", Compound),
    ],
)
def test_solvers_meet_the_plainest_kind(rule, values, kind):
    (found,) = restated(posed(rule, values=values)).problem.constraints
    assert type(found) is kind


def test_a_total_by_pattern_is_the_family():
    family = frenicle.problem("blocks", 5)
    assert restated(posed(BLOCKS, size=5)).problem.constraints == family.constraints
    assert restated(posed("25 in cell[*, *]", family="blocks", size=5)).problem.statements == []


def test_one_pattern_is_one_rule():
    assert len(posed("for i, j: cell[i, j] > 0", size=101).constraints) == 101**2


@pytest.mark.parametrize(
    ("rules", "size", "values", "raw"),
    [
        ([LATIN], 4, "1..4", 576),  # OEIS A002860
        (
            [
                LATIN,
                "for i, j: i = j or cell[i, i] != cell[j, j]",
                "for i, j: i = j or cell[i, 5 - i] != cell[j, 5 - j]",
            ],
            4,
            "1..4",
            48,
        ),  # A274806
        ([LATIN, "for i: sum(cell[i, *]) = sum(cell[*, i]) = S"], 3, "1..4", 48),  # A173548
    ],
)
def test_published_counts(rules, size, values, raw):
    assert frenicle.count(posed(*rules, size=size, values=values, repeats=True)).raw == raw


@pytest.mark.parametrize(
    ("rule", "order"),
    [
        ("abs(r1c1 - r3c3) = 2", 2 * 5040),
        ("r1c1 < r1c2 or r1c1 < r2c1", 2 * 720),
        ("max(r1c1, r1c2) < r1c3 % 4 or r2c2 = min(r3c1, r3c2, r3c3)", 2 * 6 * 2),
        ("abs(r1c1 - r1c2) = abs(r2c2 - r2c1)", 8 * 120),
        ("for i: sum(cell[i, *]) % 3 != 1", 6**4),
    ],
)
def test_symmetry_is_found_however_the_parts_are_ordered(rule, order):
    assert frenicle.group(posed(rule)).order == order


def test_one_rule_serves_a_range_of_sizes(cli):
    rule = "for i, j: cell[i, j] != cell[i, j+1] and cell[j, i] != cell[j+1, i]"
    ran = cli(f"count none 2..4 --values 0..1 --repeats --rule '{rule}' --format csv")
    assert [line.split(",")[-2] for line in ran.out.split()[1:]] == ["2", "2", "2"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (BLOCKS, "cell[1..2, 2..3] adds up to 19, not 17"),
        ("for i, j: cell[i, j] != 2i + j - 1", "r2c2 != 2*2 + 2 - 1 fails: r2c2 is 5"),
        ("for i: max(cell[i, *]) < 9", "max(cell[3, *]) < 9 fails: r3c2 is 9"),
        ("for i: cell[i, 1] % 5 = 3", "r3c1 % 5 = 3 fails: r3c1 is 4"),
        ("16 in cell[*, *]", "16 in cell[*, *] fails"),
        ("not odd(r1c2)", "not odd(r1c2) fails: r1c2 % 2 is 1"),
        ("abs(r1c1 - r3c3) = 2 or r2c2 > 5", "fails: abs(r1c1 - r3c3) is 6 and r2c2 is 5"),
    ],
)
def test_check_names_the_place_that_fails(rule, message):
    assert frenicle.check(LO_SHU, problem=posed(rule)).violations[0].message.endswith(message)


@pytest.mark.parametrize(
    ("rule", "at", "cause"),
    [
        ("for i: cell[i, 5] = 1", 1, "fits nowhere"),
        ("for i, j: cell[i, 1] > 0", 8, "how far j runs"),
        ("for i, j: cell[i + j, 1] > 0", 5, "how far i runs"),
        ("for i, i: cell[i, 1] > 0", 8, "has i twice"),
        ("for rows: cell[rows, 1] > 0", 5, "a meaning of its own"),
        ("for i cell[i, 1] > 0", 7, "a comma or a colon"),
        ("for i in 1..3: cell[i, 1] > 0", 7, "takes no range"),
        ("for i: for j: cell[i, j] > 0", 8, "one for"),
        ("for i: cell[i, k] = 1", 16, "The letters are i"),
        ("for i: cell[i, 1] / (i - 2) > 0", 21, "at i = 2, only a number other than 0"),
        ("cell[i, 1] > 0", 6, "start it with 'for i:'"),
        ("cell[n, n] > 0", 6, "size is called rows"),
        ("for j: cell[1, j] != cell[1, (j + 1) % columns]", 22, "j % columns + 1"),
        ("for i: cell[(i - 1) % 3, 1] < cell[i, 2]", 8, "comes to 0"),
        ("for i: sum(cell[i, i]) = 15", 8, "one term at each place"),
        ("for i: max(cell[i, i]^2) = 81", 8, "one term at each place"),
        ("for i: cell(i, 1) = 1", 8, "write a cell as"),
        ("for i: sum(row[i]) = 15", 12, "a row as cell[1, *]"),
        ("for i: cell[i, 1] > 1 and for j: cell[1, j] > 1", 27, "one for"),
        ("cell[r1c1, 1] > 0", 6, "cannot be in an index"),
        ("1 < cell[4, 1]", 5, "cell[4, 1] is outside the 3×3 grid"),
        ("cell[3/2, 1] = 1", 1, "a whole number"),
        ("cell[1] > 0", 7, "then the column"),
        ("cell(1, 2) = 3", 1, "write a cell as cell[1, 2]"),
        ("cell[1, *] > 0", 1, "a run of cells is no number"),
        ("sum(cell[1, 3..2]) = 3", 5, "a run must rise"),
        ("sum(cell[1, 1:2]) = 3", 14, "two dots"),
        ("sum r1c1 = 2", 1, "needs brackets"),
        ("abs(r1c1, r1c2) = 1", 1, "one expression"),
        ("r1c1 % r1c2 = 1", 8, "above 0"),
        ("r1c1 % -3 = 1", 8, "above 0"),
        ("r1c1 < 2 or", 12, "it ends"),
        ("(r1c1 < 2 or r1c2 < 3", 22, "or )"),
        ("1 < 2 or 2 < 3", 1, "names no cell"),
        ("r1c1" + "%7" * 200 + " = 1", 105, "50 deep"),
        ("abs(" * 19 + "r1c1" + ")" * 19 + " = 1", 33, "2,000 terms"),
    ],
)
def test_a_mistake_gets_its_place_and_its_cause(rule, at, cause):
    with pytest.raises(frenicle.InputError) as raised:
        posed(rule)
    assert f"at character {at}: " in str(raised.value) and cause in str(raised.value)


@pytest.mark.parametrize(
    ("rule", "size", "limit"),
    [
        (BLOCKS, 1000, "998,001 places"),
        (BLOCKS, 300, "200,000 terms"),
        ("for i, j: sum(cell[*, *]) > cell[i, j]", 100, "200,000 terms"),
        ("for i, j: cell[i, j] > " + "1 + " * 400 + "1", 100, "5,000,000 names"),
    ],
)
def test_too_much_is_refused_before_it_is_written_out(rule, size, limit, monkeypatch):
    monkeypatch.setattr("frenicle.models.parsing.rule_text.constraints_of", None)
    with pytest.raises(frenicle.InputError, match=limit):
        posed(rule, size=size)


def test_numbers_past_64_bits_are_checked_exactly_and_refused_by_solvers():
    problem = posed("abs(r1c1) * abs(r1c2) > 0 or r1c1 = 1", size="1x2", values=[2**32, 2**33])
    assert frenicle.check([[2**32, 2**33]], problem=problem).valid
    with pytest.raises(frenicle.InputError, match="overflow"):
        frenicle.count(problem)


@pytest.mark.parametrize(
    "name", ["sum", "or", "and", "not", "for", "cell", "rows", "columns", "min", "abs", "i", "For"]
)
def test_a_declared_name_wins_over_a_word(name, tmp_path):
    def read(own):
        rules = ["{0} + b = 2{0} - c + 1", "{0} in [1, 2, 3]", "({0}) < 3", "odd({0})", "b > {0}"]
        texts = json.dumps([rule.format(own) for rule in rules])
        (path := tmp_path / "own.toml").write_text(
            f'format = 1\ncells = "{own} b c"\nrules = {texts}'
        )
        return frenicle.read_problem(path)

    assert read(name).constraints == read("a").constraints


def test_a_figure_has_rows_of_their_own_lengths(tmp_path):
    def read(*rules):
        text = f'format = 1\ncells = """\na\nb c\nd e i"""\nrules = {json.dumps(rules)}'
        (path := tmp_path / "own.toml").write_text(text)
        return frenicle.read_problem(path).constraints

    assert read("for r: sum(cell[r, *]) > r") == read("a > 1", "b + c > 2", "d + e + i > 3")
    assert read("sum(cell[*, 2]) > columns") == read("c + e > 3")
    assert read("for r, k: cell[r, k] < cell[r+1, k+1]") == read("a < c", "b < e", "c < i")
    with pytest.raises(frenicle.InputError, match="i is the name of a cell"):
        read("for i: cell[i, 1] > 0")


def test_a_step_names_the_cells_of_a_compound_rule():
    rules = ["9 in cell[*, 2]", "abs(r1c2 - r1c3) = 5 or r1c1 = 1"]
    grid = [[8, None, None], [None] * 3, [None] * 3]
    steps = frenicle.complete(grid, problem=posed(*rules, family="magic"), steps=True).steps
    assert any("r1c1 = 1, with r1c1 = 8, r1c2 = 3 and r1c3 = 4" in step.text for step in steps)
