"""A sum that the text states is used, or a warning says that it is not."""

import openpyxl
import pytest

import frenicle

CLUES = "4 _ _\n_ _ 7\n_ _ _\n"
EIGHTEEN = [[4, 11, 3], [5, 6, 7], [9, 1, 8]]
LO_SHU = "8 1 6\n3 5 7\n4 9 2\n"


@pytest.mark.parametrize(
    "words",
    [
        "The magic number is 18.",
        "Each line adds up to 18",
        "sum 18",
        "Sum is 18",
        "Sum: 18",
        "S = 18",
        "# magic constant = 18",
        "Magic total,18,",
        "Q3. Complete the 3x3 square so that every row, column and diagonal totals 18.",
        "The sum of each row, column and diagonal must be 18",
        "Fill it in. The numbers in each row should add to 18!",
        "Complete the magic square whose magic sum is 18",
        "All rows sum to 18",
        "Each line adds to $18$.",
    ],
)
@pytest.mark.parametrize("form", ["{0}\n{1}", "{1}\n{0}"])
def test_a_plain_sum_is_used(words, form, caplog):
    result = frenicle.complete(form.format(words, CLUES))
    assert result.grid == EIGHTEEN
    assert "The sum 18 was read from line" in result.notes[0]
    assert not caplog.messages


@pytest.mark.parametrize(
    "words",
    [
        "Die magische Zahl ist 18",
        "Total: 18",
        "The sum is not 18",
        "The corners add up to 18",
        "The sum of all the numbers is 18",
        "Row 1 adds up to 18",
        "The sum is 18 or 21",
        "Sum 18\nSum 21",
        "The magic number is 18 times the centre",
        "The magic number is 18 × the centre",
        "Each line adds up to 18 and a half",
        "Each line adds up to 18 tenths",
        "The magic sum is eighteen.",
    ],
)
def test_a_number_that_may_be_a_sum_gets_a_warning(words, cli):
    ran = cli("complete - --format json", f"{words}\n{CLUES}")
    assert ran.json["sum"] == 15
    assert ran.err.startswith("warning: line 1") and "18" in ran.err and "--sum" in ran.err


@pytest.mark.parametrize(
    "words",
    [
        "Magic square of order 3",
        "Puzzle 12",
        "Use the numbers 1 to 9 in this 3x3 grid",
        "# saved 2024-05-01",
        "Die magische Zahl ist 15",
        "n = 3",
    ],
)
def test_other_numbers_pass_in_silence(words, cli):
    ran = cli("complete - --format json", f"{words}\n{CLUES}")
    assert (ran.json["sum"], ran.json["notes"], ran.err) == (15, [], "")


def test_the_option_wins(cli):
    ran = cli("complete - --sum 15 --format json", f"Sum 18\n{CLUES}")
    assert ran.json["sum"] == 15
    assert "line 1 states 18, but the given sum 15 is used" in ran.err
    assert cli("complete - --sum 18", f"Sum 18\n{CLUES}").err == ""


def test_the_smallest_sum_is_sought_whatever_the_text_states(cli, caplog):
    assert "The smallest sum is 15" in cli("complete - --smallest-sum", f"Sum 18\n{CLUES}").out
    assert frenicle.complete(f"Sum 18\n{CLUES}", smallest_sum=True).sum == 15
    assert caplog.text.count("the sum 18 is not used") == 2


def test_a_product_and_a_fraction(cli):
    assert frenicle.complete("Each line multiplies to 216\n2 9 .\n. . .\n. . .").grid[1][1] == 6
    assert "does not suit magic" in cli("complete - --family magic", f"Product 216\n{CLUES}").err
    assert "Sum 4 1/2." in cli("complete -", "The sum is 4 1/2\n1 . .\n. . 2\n. . .").out


def test_check_holds_a_square_to_the_stated_sum(cli):
    assert cli("check -", f"The magic number is 15\n{LO_SHU}").code == 0
    ran = cli("check -", f"The magic number is 18\n{LO_SHU}")
    assert ran.code == 1 and "15, not 18" in ran.out and "read from line 1" in ran.err
    assert not frenicle.check(f"{LO_SHU}sum = 18")


def test_among_many_squares_a_wrong_sum_gets_a_warning(cli):
    assert cli("check -", f"sum 15\n{LO_SHU}sum 15\n{LO_SHU}").err == ""
    assert (
        "line 5: the sum 18 is not used" in cli("check -", f"sum 15\n{LO_SHU}sum 18\n{LO_SHU}").err
    )


def test_clues_for_another_command_get_a_warning(cli):
    assert "the sum 18 is not used" in cli("model magic 3 --clues -", f"Sum 18\n{CLUES}").err


def test_a_sum_in_json_html_or_a_workbook(tmp_path):
    rows = [[4, None, None], [None, None, 7], [None, None, None]]
    cells = "".join("<tr>" + "".join(f"<td>{v or ''}" for v in row) for row in rows)
    book = openpyxl.Workbook()
    for row in [["Magic number", 18], [], *([v or "?" for v in row] for row in rows)]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    for source in (
        '{"grid": [[4, null, null], [null, null, 7], [null, null, null]], "sum": 18}',
        f"<p>The magic number is <b>18</b></p><table>{cells}</table>",
        tmp_path / "book.xlsx",
    ):
        assert frenicle.complete(source).grid == EIGHTEEN


@pytest.mark.parametrize(
    "problem",
    [
        "magic 3 --values 1..20 --sum 21",
        "magic 3 --values primes:2..120",
        "magic 3 --values 0.5..4.5:0.5",
        "magic 3 --values 1/3..5:1/3",
        "magic 3 --values=-10..10",
        "magic 3 --values 1..5 --repeats",
        "magic 3 --rule 'r1c1 < r1c3'",
        "multiplicative 3",
        "blocks 3x4 --block 2x3 --values 1..3 --repeats",
        "triangle 3",
    ],
)
def test_a_puzzle_sheet_reads_back(problem, cli):
    puzzle, key = cli(f"puzzle {problem} --seed 3").out.split("# Solution")
    ran = cli("complete -", puzzle)
    assert (ran.code, ran.err) == (0, "")
    assert ran.out.partition("#")[0].split() == key.partition("\n")[2].split()
    assert "This is the only completion" in ran.out
