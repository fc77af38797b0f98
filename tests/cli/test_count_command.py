"""The commands count, list and symmetry, as a user meets them."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from seeds import later, one_in

import frenicle

COMMAND = [sys.executable, "-m", "frenicle"]
BLOCKS_3 = {16: 2, 17: 5, 18: 5, 19: 8, 20: 7, 21: 8, 22: 5, 23: 5, 24: 2}


def test_blocks_3_by_sum(cli):
    found = cli("count sturdy 3 --format json").json
    assert {row["sum"]: row["distinct"] for row in found["by_sum"]} == BLOCKS_3
    assert (found["raw"], found["distinct"], found["complete"]) == (376, 47, True)
    text = cli("count blocks 3").out
    assert "47 distinct, 376 raw" in text
    assert " 19   64         8  " + "█" * 24 in text


def test_list_holds_the_puzzle_s_squares(cli):
    listed = [json.loads(line) for line in cli("list blocks 3 --format json").out.splitlines()]
    assert len(listed) == 47
    for text, total in [("637/594/182", 23), ("435/897/162", 24), ("374/685/192", 24)]:
        grid = [[int(digit) for digit in row] for row in text.split("/")]
        assert {"grid": frenicle.canonical(grid).tolist(), "sum": total} in listed


@pytest.mark.parametrize("workers", [1, 2, 5])
def test_cpsat_loses_nothing_with_many_workers(workers):
    assert frenicle.count(frenicle.blocks("3x4"), engine="cpsat", workers=workers).raw == 2160


def test_workers_do_not_change_the_order_of_a_list():
    problem = frenicle.blocks("5x5")
    one, many = (list(frenicle.solutions(problem, workers=n, up_to="all")) for n in (1, 4))
    assert one == many
    assert len(one) == 51_840 // 288


def test_the_b_file_is_the_published_triangle(cli):
    lines = cli("count blocks 2..4 --triangle --up-to none --format bfile").out.splitlines()
    assert lines[1:] == ["2 24", "3 112", "4 376", "5 768", "6 2160", "7 20352"]
    assert cli("count magic 1..4 --format bfile").out.splitlines()[1:] == [
        "1 1",
        "2 0",
        "3 1",
        "4 880",
    ]


def test_a_range_with_a_step(cli):
    lines = cli("count most-perfect 4..8:4 --format bfile").out.splitlines()
    assert lines[1:] == ["1 48", "2 368640"]


def test_by_cell_in_the_centre_adds_up(cli):
    found = cli("count pandiagonal 5 --by-cell 3,3 --format json").json
    assert [(row["value"], row["distinct"]) for row in found["by_cell"]] == [
        (value, 144) for value in range(1, 26)
    ]


def test_clues_from_a_file_with_zeros_for_blanks(cli):
    found = cli("count magic 3 --clues - --repeats --format json", "0 0 0\n0 5 0\n0 0 0").json
    assert (found["raw"], found["distinct"]) == (41, 9)


def test_values_may_mix_primes_and_numbers(cli):
    found = cli("count magic 3 --values 1,primes:2..73 --format json").json
    assert found["by_sum"] == [{"sum": 111, "raw": 8, "distinct": 1}]


def test_endless_values_are_counted_where_the_sum_bounds_them(cli):
    assert cli("count magic 3 --values positive --sum 15 --format json").json["raw"] == 8
    assert cli("count magic 3 --values positive").code == 2


def test_symmetry_in_words(cli):
    text = cli("symmetry magic 4").out
    assert "order 32" in text
    assert "rows 2 and 3 exchanged, and columns 2 and 3 exchanged" in text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count magic 0", "1 or more"),
        ("count magic 1000000000", "limit of 10,000"),
        ("count magic 3x", "form 5 or 4x6"),
        ("count magic 201", "40,000 cells"),
        ("count magic 3x4", "square grid"),
        ("count magik 3", "Did you mean 'magic'"),
        ("count most-perfect 5", "even order"),
        ("count magic 3 --values -6,-5,-4,-3,-2,-1,1,2", "8 values for 9 cells"),
        ("count magic 3 --values 1..8,4611686018427387904", "overflow"),
        ("count bimagic 3 --values 1..8,3000000000", "overflow"),
        ("count magic 3 --sum 99999999999999999999", "overflow"),
        ("count magic 3 --values 1..99999999999999999999999", "too many values"),
        ("count magic 3 --values 9..1", "must rise"),
        ("count magic 3 --values 1,two", "'two'"),
        ("count magic 3 --sum x", "must be a number"),
        ("count magic 3 --wrap", "blocks family"),
        ("count blocks 1x3 --sum 6", "no sum"),
        ("count magic 3 --by-cell 4,1", "outside"),
        ("count magic 3 --engine cpsta", "Did you mean 'cpsat'"),
        ("count magic 3 --up-to some", "dihedral"),
        ("count magic 3 --workers 0", "workers"),
        ("count magic 3 --time-limit -1", "time limit"),
        ("count magic 3 --time-limit nan", "time limit"),
        ("count blocks 3 --block 4x4", "does not fit"),
        ("count magic 3 --scheduler http://127.0.0.1:8787", "tcp://host:8786"),
        ("count magic 0..3", "1 or more"),
        ("count magic 4..3", "must rise"),
        ("count magic 3 --format bfile", "range of sizes"),
        ("list magic 3 --limit -1", "limit"),
        ("symmetry magic 33", "1,024 cells"),
        ("estimate magic 30", "no estimate"),
    ],
)
def test_bad_input_gets_one_message(cli, line, cause):
    ran = cli(line)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


@pytest.mark.parametrize(
    ("clues", "cause"),
    [
        ("5 . .\n. 5 .\n. . .", "5 at row 2, column 2 is also at row 1, column 1"),
        (". . .\n. . 12\n. . .", "12 at row 2, column 3 is not among the values"),
        ("1 .\n. .", "clues are 2×2"),
    ],
)
def test_bad_clues_are_named(cli, clues, cause):
    ran = cli("count magic 3 --clues -", clues)
    assert ran.code == 2
    assert cause in ran.err


ENDLESS = [
    later("magic 6 --engine lines"),
    "magic 6 --engine cells",
    "magic 6 --engine cpsat",
    later("blocks 14"),
]


@pytest.mark.parametrize("problem", ENDLESS)
def test_a_time_limit_gives_no_count(cli, problem):
    ran = cli(f"count {problem} --time-limit 1 --format json")
    assert (ran.code, ran.json["complete"], ran.json["raw"], ran.json["by_sum"]) == (
        3,
        False,
        None,
        [],
    )


def test_a_list_that_is_cut_short_says_so(cli):
    ran = cli("list magic 7 --time-limit 0.5")
    assert ran.code == 3
    assert "time limit" in ran.err and "not whole" in ran.err


@contextmanager
def started(line, **streams):
    command = [*COMMAND, *line.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **streams) as run:
        try:
            yield run
        finally:
            run.kill()  # or a failed test would wait for a count that never ends


@pytest.mark.parametrize("engine", ["cells", "cpsat"])
@one_in(3)
def test_a_hopeless_count_warns_and_ctrl_c_ends_it(engine):
    with started(f"count magic 9 --engine {engine}", stderr=subprocess.PIPE) as count:
        assert "will not finish" in count.stderr.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            count.wait(1.5)
        count.send_signal(signal.SIGINT)
        out, err = count.communicate(timeout=30)
    assert (count.returncode, out) == (130, "")
    assert err.endswith("frenicle: interrupted\n")


def test_a_terminal_shows_progress():
    screen, terminal = pty.openpty()
    env = {**os.environ, "TERM": "xterm"}
    with started("count magic 5 --engine cells --time-limit 60", stderr=terminal, env=env) as count:
        os.close(terminal)
        shown = b""
        while b"left" not in shown:
            shown += os.read(screen, 4096)
        count.send_signal(signal.SIGINT)
        assert count.wait(30) == 130
    os.close(screen)
    assert b"%" in shown


def test_a_list_ends_quietly_when_its_reader_does():
    with started("list magic 5 --engine cells", stderr=subprocess.PIPE) as listing:
        assert listing.stdout.readline() == "# sum 65\n"
        listing.stdout.close()
        assert (listing.wait(30), listing.stderr.read()) == (0, "")


def test_small_counts_load_neither_numba_nor_cpsat():
    script = (
        "import sys, frenicle; frenicle.count(frenicle.blocks(3)); frenicle.construct(6);"
        "print({'numba', 'ortools'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_range_of_sizes_says_what_all_its_rows_share(cli):
    title = cli("count magic 3..4 --values positive --sum 15..34").out.splitlines()[0]
    assert title == "magic, 3x3 to 4x4, values positive, all the sums 15..34 together"
    assert cli("count magic 3..4").out.splitlines()[0] == "magic, 3x3 to 4x4"


def test_a_raw_count_has_no_classes(cli):
    found = cli("count blocks 3 --raw --rule 'r1c1 < r2c2' --by-cell 1,1 --format json").json
    assert (found["raw"], found["distinct"], found["classes"]) == (188, None, None)
    assert {row["distinct"] for row in found["by_sum"] + found["by_cell"]} == {None}
    assert cli("count blocks 3 --raw").out.endswith("376 raw (engine: cells)\n")
    assert cli("count blocks 2..3 --raw --format bfile").out.endswith("2 24\n3 376\n")
    assert "raw count has no classes" in cli("count blocks 3 --raw --up-to all").err


def test_a_list_of_sums(cli):
    assert cli("count blocks 3 --sum 16,17,20 --format csv").out.endswith("17,40,5\n20,56,7\n")
    assert cli("count blocks 3 --sum 1,000,000").code == 2


@pytest.mark.parametrize("command", ["count", "list", "sample"])
def test_a_lone_comma_in_a_sum_is_a_decimal_point_and_says_so(cli, command):
    said = cli(f"{command} triangle 3 --sum 9,10").err
    assert "the sum '9,10' is read as 9.10. For two sums, write '9, 10'" in said


def test_two_sums_are_parted_by_a_comma_and_a_space(cli):
    done = cli("count triangle 3 --sum '9, 10' --format csv")
    assert done.out.endswith("9,6,1\n10,6,1\n") and not done.err


@pytest.mark.parametrize("command", ["count", "list", "sample"])
@pytest.mark.parametrize("engine", ["series", "transfer"])
def test_help_offers_an_engine_only_if_the_command_can_use_it(cli, command, engine):
    said = cli(
        f"{command} semimagic 2 --values nonnegative --repeats --sum 1 --engine {engine}"
    ).err
    assert (engine in cli(f"{command} --help").out) == ("without finding them" not in said)


@pytest.mark.parametrize("by", ["--by r1c1", "--by-cell 1,1"])
def test_a_breakdown_over_a_range_of_sums_names_them(cli, by):
    assert ", 2 sums from 9 to 10, by " in cli(f"count triangle 3 --sum 9..10 {by}").out
    assert ", sum 9, by " in cli(f"count triangle 3 --sum 9..9 {by}").out
    assert "rows of --by" in cli(f"count triangle 3 --sum 9..10 {by} --format bfile").err
