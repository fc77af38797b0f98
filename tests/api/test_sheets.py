"""Sheets to hand out: their pages, their keys, and what makes each answer the only one."""

import json
import re
from xml.etree import ElementTree

import pytest

import frenicle

EASY = "puzzle magic 3 --difficulty easy --seed 1"


def easy(number, values=None, **options):
    problem = frenicle.magic(3, values=values)
    return list(frenicle.puzzles(problem, number, difficulty="easy", seed=1, **options))


def words(page):
    return [text.text for text in ElementTree.fromstring(page).findall(".//{*}text")]


def grids(page):
    cells = [
        "".join(g.itertext()) for g in ElementTree.fromstring(page).findall(".//*[@data-cell]")
    ]
    return [cells[at : at + 9] for at in range(0, len(cells), 9)]


def flat(rows):
    return ["" if value is None else str(value) for row in rows for value in row]


def page_sizes(pdf):
    return [
        tuple(round(float(n)) for n in box.split()[2:])
        for box in re.findall(rb"/MediaBox ?\[(.*?)\]", pdf)
    ]


def test_every_page_can_be_handed_out_alone():
    title = '<b>#panic("x") $&'
    pages = frenicle.sheet(easy(5), title=title, per_page=2, key="none").svg()
    assert [len(grids(page)) for page in pages] == [2, 2, 1]
    for index, page in enumerate(pages, 1):
        assert {title, "Name", "Date", f"Page {index} of 3"} <= set(words(page))
        assert "Fill in the blanks" in page


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("Letter", (612, 792))])
def test_the_paper_and_the_key(paper, size):
    made = easy(2)
    for key, count in [("after", 2), ("apart", 1), ("none", 1)]:
        assert page_sizes(frenicle.sheet(made, paper=paper, key=key).pdf()) == [size] * count


def test_cells_grow_to_fill_the_page():
    pages = (frenicle.sheet(easy(12), per_page=k).svg()[0] for k in (1, 4, 12))
    sizes = [float(re.search('data-size="(.*?)"', page)[1]) for page in pages]
    assert sizes[0] > 150 and sizes[1] > 70 and sizes[2] > 33


def test_a_key_apart_goes_beside_the_sheet(cli, tmp_path):
    assert cli(f"{EASY} --key apart -o {tmp_path}/sheet.txt").code == 0
    (made,) = easy(1)
    assert frenicle.read(tmp_path / "sheet.txt", many=True) == [made.clues]
    assert frenicle.read(tmp_path / "sheet-key.txt") == made.solution
    frenicle.write(frenicle.sheet(made, key="apart"), tmp_path / "a.pdf")
    assert (tmp_path / "a-key.pdf").read_bytes() == frenicle.sheet(made).pdf(key=True)


def test_a_key_does_not_take_the_place_of_the_clues(cli, tmp_path):
    (clues := tmp_path / "a-key.txt").write_text("8 . .; . . .; . . .")
    ran = cli(f"{EASY} --clues {clues} --key apart -o {tmp_path}/a.txt")
    assert ran.code == 2 and "also the input" in ran.err


def test_each_pupil_has_a_different_sheet_that_matches_its_key():
    made = easy(2, pupils=3)
    sheet = frenicle.sheet(made, key="apart")
    assert len({str(puzzle) for puzzle in made}) == 6
    for pupil, page in enumerate(sheet.svg(), 1):
        assert f"Sheet {pupil}" in words(page)
        assert grids(page) == [flat(puzzle.clues) for puzzle in made if puzzle.pupil == pupil]
    (key,) = sheet.svg(key=True)
    assert grids(key) == [flat(puzzle.solution) for puzzle in made]
    assert [word for word in words(key) if "Sheet" in word] == ["Sheet 1", "Sheet 2", "Sheet 3"]


def test_when_puzzles_run_out_the_sheets_still_differ(monkeypatch):
    monkeypatch.setattr("frenicle.api.puzzle_making.MAX_REPEATS", 8)
    problem = frenicle.magic(3, clues="8 . .; . . .; . . .")
    made = [str(puzzle) for puzzle in frenicle.puzzles(problem, 2, givens=9, pupils=2, seed=1)]
    assert made[:2] == made[:1:-1] and made[0] != made[1]


@pytest.mark.parametrize("grade", [None, "easy", "medium"])
@pytest.mark.parametrize("total", [None, 21])
def test_with_the_sum_hidden_the_answer_is_unique_without_it(grade, total):
    problem = frenicle.magic(3, values="1..15", sum=total)
    every = [
        flat(square)
        for square in frenicle.solutions(frenicle.magic(3, values="1..15"), up_to="none")
    ]
    for made in frenicle.puzzles(problem, 3, difficulty=grade, hide_sum=True, steps=True, seed=2):
        clues = flat(made.clues)
        fitting = [
            own for own in every if all(c in ("", v) for c, v in zip(clues, own, strict=True))
        ]
        assert fitting == [flat(made.solution)] and total in (None, made.solution.sum)
        assert "is given" not in made.steps[0].text
        assert str(made.solution.sum) not in words(frenicle.sheet(made).svg()[0])


def test_a_hidden_sum_is_not_in_the_text(cli):
    assert "21" not in cli(f"{EASY} --values 1..15 --sum 21 --hide-sum --key none").out


def test_an_empty_figure_has_a_target_and_numbers_to_cross_off(cli):
    line = "puzzle triangle 3 --givens 0 --sum 9"
    made = cli(f"{line} --format json").json
    assert (made["unique"], made["sum"], set(flat(made["clues"]))) == (False, 9, {""})
    assert {*"1234569"} <= set(words(cli(f"{line} --key none --format svg").out))
    assert cli("puzzle triangle 3 --givens 0 --sum 8").code == 1


def test_fractions_are_stacked_and_can_share_a_denominator():
    made = easy(1, "1/8..9/8:1/8")
    (reduced,), (shared,) = (
        grids(frenicle.sheet(made, common_denominator=same).svg(key=True)[0])
        for same in (False, True)
    )
    assert "34" in reduced and sorted(shared) == ["1", *(f"{k}8" for k in (1, 2, 3, 4, 5, 6, 7, 9))]


def test_a_bare_figure_is_black_and_cropped(cli):
    drawn = ElementTree.fromstring(cli("puzzle sujiko --seed 1 --bare --format svg").out)
    colours = {each.get(name) for each in drawn.iter() for name in ("fill", "stroke")}
    assert colours == {None, "none", "white", "black"}
    assert float(drawn.get("viewBox").split()[3]) < 1.03 * 3 * 48


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--paper a3 --format svg", "unknown paper"),
        ("--paper letter", "not for text"),
        ("--key apart", "add --output"),
        ("--key none --format json", "always has each solution"),
        ("--per-page 0 --format svg", "1 or more"),
        ("--pupils 1001", "1,000 pupils at most"),
        ("--bare --title A --format svg", "has no title"),
    ],
)
def test_refusals(cli, options, message):
    ran = cli(f"{EASY} {options}")
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_pupils_in_json(cli):
    lines = cli(f"{EASY} --number 2 --pupils 2 --format json").out.splitlines()
    assert [json.loads(line)["pupil"] for line in lines] == [1, 1, 2, 2]
