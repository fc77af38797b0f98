"""Counts by sum and by bound, and formulas, as a user meets them."""

import pytest

import frenicle

BLOCKS = "count blocks 3 --values positive"


def test_every_sum_has_a_row(cli):
    found = cli(f"{BLOCKS} --sum 15..17 --format json").json
    assert found["by_sum"] == [
        {"sum": 15, "raw": 0, "distinct": 0},
        {"sum": 16, "raw": 32, "distinct": 4},
        {"sum": 17, "raw": 128, "distinct": 16},
    ]
    assert (found["raw"], found["by_bound"]) == (160, [])


def test_rows_have_classes_with_up_to(cli):
    lines = cli("count magic 4 --up-to all --format csv").out.splitlines()
    assert lines == ["sum,raw,distinct,classes", "34,7040,880,220"]
    found = cli("count magic 4 --up-to all --by-cell 1,1 --format json").json
    assert found["by_cell"][0] == {"value": 1, "raw": 416, "distinct": 208, "classes": 104}


def test_a_b_file_s_index_is_the_sum_over_the_step(cli):
    """OEIS A108579."""
    lines = cli("count magic 3 --values positive --sum 15..27:3 --format bfile").out.splitlines()
    assert lines[1:] == ["5 1", "6 3", "7 4", "8 7", "9 10"]
    assert "the sum is 3n" in lines[0]


def test_bounds_are_nested(cli):
    """OEIS A108576."""
    found = cli("count magic 3 --bound 8..12 --format json").json
    assert [(r["bound"], r["raw"]) for r in found["by_bound"]] == list(
        enumerate([0, 8, 16, 40, 64], 8)
    )
    assert (found["raw"], found["by_sum"]) == (64, [])
    assert cli("count magic 6 --bound 10 --format json").json["raw"] == 0


def test_a_bound_serves_a_range_of_sizes(cli):
    """OEIS A183994."""
    line = "count blocks 2..5 --values nonnegative --repeats --bound 2 --up-to none --format bfile"
    assert cli(line).out.splitlines()[1:] == ["2 81", "3 309", "4 977", "5 3309"]


def test_a_chart_of_many_sums(cli):
    assert "<svg" in cli(f"{BLOCKS} --sum 16..1000 --format svg").out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{BLOCKS} --sum 20..16", "sums '20..16' must rise"),
        (f"{BLOCKS} --sum 16..", "in the sums"),
        (f"{BLOCKS} --sum 1..2000000", "100,000 rows at most"),
        (f"{BLOCKS} --bound 9..1", "bounds '9..1' must rise"),
        (f"{BLOCKS} --sum 16..20 --engine series --by-cell 1,1", "visits no square"),
        ("count blocks 3 --values integers --sum 1..9", "infinitely many"),
        ("count blocks 3 --values integers --bound 9", "no least value"),
        ("count blocks 1x3 --values positive --sum 1..9", "no sum"),
        ("count magic 5 --values positive --sum 65..99 --engine series", "would take"),
        ("list blocks 3 --sum 20..16", "must rise"),
        ("list blocks 3 --values positive --sum 16 --engine series", "without finding"),
        ("formula blocks 3 --values 1..9", "positive and nonnegative"),
        ("formula blocks 3 --sum 16", "every sum"),
        ("formula blocks 3 --by size", "sum, bound"),
    ],
)
def test_bad_input_gets_one_message(cli, line, cause):
    ran = cli(line)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


@pytest.mark.parametrize("job", [lambda p: frenicle.count(p, sums="3..500"), frenicle.formula])
def test_a_cell_that_no_rule_holds_means_infinitely_many_squares(job):
    with pytest.raises(frenicle.InputError, match="infinitely many"):
        job(frenicle.blocks("1x3", values="positive", rules=[frenicle.rule([(1, 1), (1, 2)])]))


def test_without_the_extra_a_search_serves_and_a_long_one_says_what_would_help(cli, monkeypatch):
    monkeypatch.setattr("frenicle.solver.counting.series.cost.installed", lambda: False)
    found = cli(f"{BLOCKS} --sum 99..100 --format json").json
    assert (found["engine"], found["by_sum"][-1]["distinct"]) == ("cells", 23_696_863)
    assert "extra `series`" in cli("formula blocks 3").err
    assert "extra `series`" in cli(f"{BLOCKS} --sum {10**18}").err
    assert "extra `series`" in cli("count magic 4 --values positive --sum 1000 --time-limit 3").err


def test_the_formula_s_json_expands_to_the_counts(cli):
    found = cli("formula blocks 3 --format json").json
    terms = (found["distinct"]["numerator"] + [0] * 301)[:301]
    for d in found["distinct"]["denominator"]:
        for n in range(d, 301):
            terms[n] += terms[n - d]
    assert (found["by"], found["raw"]["degree"]) == ("sum", 5)
    assert (terms[15:18], terms[300]) == ([0, 4, 16], 8_452_476_082)


def test_the_formula_in_each_style(cli):
    """Beck and Zaslavsky, J. Integer Seq. 13 (2010), 10.6.2."""
    assert "(n^2 - 16n + 72) / 36, if n mod 18 is 0" in cli("formula magic 3").out
    assert r"\frac{t^{15} + 2t^{18}}" in cli("formula magic 3 --format latex").out
    gp = cli("formula magic 3 --format gp").out
    assert gp == "(t^15 + 2*t^18) / ((1 - t^3)*(1 - t^6)*(1 - t^9))\n"


def test_nonnegative_values_serve_the_other_commands(cli):
    found = frenicle.complete(". . .; . 4 .; . . .", values="nonnegative")
    assert sorted(value for row in found.grid for value in row) == list(range(9))
    assert frenicle.complete(frenicle.magic(3, values="nonnegative"), smallest_sum=True).sum == 12
    assert frenicle.complete(". . .; . 3 .; . . .", values="nonnegative").status == "impossible"
    assert frenicle.complete("0 . .; . . .; . . .", values="nonnegative", family="semimagic").free
    assert cli("check - --values nonnegative", "7 0 5; 2 4 6; 3 8 1").code == 0
    assert cli("check - --values nonnegative", "6 -1 4; 1 3 5; 2 7 0").code == 1


def test_a_b_file_by_size_says_what_its_index_means(cli):
    comment, *terms = cli("count magic 1..3:2 --format bfile").out.splitlines()
    assert comment.endswith("; the order is 2n + 1") and terms == ["0 1", "1 1"]
