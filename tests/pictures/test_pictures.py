from xml.etree import ElementTree

import numpy as np
import pytest

import frenicle
from frenicle import construct
from frenicle.cli.emitting import CommandOutput
from frenicle.formats import kinds
from frenicle.formats.write.count_tables import CountTable
from frenicle.models.constructions.catalogue import METHODS
from frenicle.models.grid import Grid
from frenicle.pictures.marks import MarkedGrid
from frenicle.pictures.stages import stages
from frenicle.pictures.svg import draw

SQUARE = Grid.from_rows(construct(3))
CORNERS = np.array([[1, 0, 1], [0, 0, 0], [1, 0, 1]], dtype=bool)


def texts(svg, style=""):
    found = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return [text.text for text in found if not style or style in text.attrib.values()]


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<?xml"), ("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")]
)
def test_the_name_chooses_the_format_and_the_bytes_repeat(cli, tmp_path, name, start):
    made = []
    for _ in range(2):
        assert cli(f"construct 4 --draw path -o {tmp_path / name}").code == 0
        made.append((tmp_path / name).read_bytes())
    assert made[0].startswith(start) and made[0] == made[1]


def test_a_title_stays_text(tmp_path):
    title = r"<b>&$\x{$"
    frenicle.write(SQUARE, tmp_path / "a.svg", title=title + "\0")
    assert texts((tmp_path / "a.svg").read_text()) == [title + " ", *"816357492"]


def test_clues_and_conflicts_are_marked(capsys):
    CommandOutput("svg", None).grid(SQUARE, data=None, clues=CORNERS)
    assert texts(capsys.readouterr().out, "bold") == list("8642")
    CommandOutput("svg", None).grid(
        SQUARE.keeping(CORNERS), data=None, conflicts=np.eye(3) * CORNERS > 0
    )
    assert texts(capsys.readouterr().out, "bold") == list("82")


def test_broken_lines_show_their_totals(cli):
    ran = cli("check - --format svg", "8 1 6; 3 5 7; 9 4 2")
    assert ran.code == 1 and texts(ran.out, "#c0272d") == ["20", "10", "20"]


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_stages_end_in_the_square(method):
    for n in filter(method.takes, range(1, 17)):
        assert stages(method.name, (n, n))[-1].grid == Grid.filled(method.build((n, n)))


def test_the_stages_show_the_letters_and_the_exchanges(cli):
    assert "LLLLULULU" in "".join(
        texts(cli("construct 6 --method lux --draw stages --format svg").out)
    )
    before, after = stages("strachey", (10, 10))
    changed = np.argwhere(before.grid.numbers != after.grid.numbers) + 1
    assert changed.tolist() == np.array(before.rings).tolist()


def test_a_gallery_stops_reading_when_it_is_full(capsys, caplog):
    endless = iter(lambda: (np.ones((7, 1, 1), dtype=int), 9), None)
    CommandOutput("svg", None).squares(endless, title="ones")
    assert texts(capsys.readouterr().out).count("sum 9") == 60 and "first 60" in caplog.text
    CommandOutput("svg", None).squares([], title="none")
    assert not capsys.readouterr().out.count("sum")


def test_the_classes_in_a_file_make_a_gallery(cli):
    shown = texts(cli("check - --format svg", "816/357/492\n276/951/438").out)
    assert shown[-10:] == ["squares 1, 2", *"276951438"]


@pytest.mark.parametrize("rows", [[], [(16, 2), (18, 0), (24, 5)], [("2×2", 3), ("6×6", 10**30)]])
def test_a_histogram(capsys, rows):
    CommandOutput("svg", None).table(
        CountTable(r"$\x$", ["sum", "distinct"], rows), text="", data=None
    )
    shown = texts(capsys.readouterr().out)
    assert {r"$\x$", "distinct", *(str(key) for key, _ in rows)} <= set(shown)
    assert not any("math" in text for text in shown)


def test_a_large_square_is_drawn_in_shades(cli):
    svg = cli("construct 1001 --format svg").out
    assert "<image" in svg and len(texts(svg)) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("construct 101 --draw path", "up to order 100"),
        ("construct 5 --draw pth", "Did you mean 'path'?"),
        ("check - --draw stages", "has no stages"),
    ],
)
def test_refusals(cli, line, message):
    ran = cli(f"{line} --format svg", "168/924/573")
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_without_the_extra_a_figure_is_drawn_as_svg_alone(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(kinds, "find_spec", lambda name: None)
    assert cli("construct 3 --format svg").code == 0
    assert "'plot' extra" in cli(f"construct 3 -o {tmp_path}/a.pdf").err
    assert "'plot' extra" in cli("count magic 3 --format svg").err


def test_each_cell_tells_its_place_and_its_marks():
    grid = Grid.from_rows([[1, None], ["-7/2", 4]])
    marks = {"clues": grid.given, "conflicts": np.eye(2) > 0, "lit": [(1, 1), (1, 2)]}
    cells = ElementTree.fromstring(draw(MarkedGrid(grid, '"><b>', **marks), 100)).findall(
        "*[@data-cell]"
    )
    assert [cell.get("class") for cell in cells] == [
        "cell clue lit conflict",
        "cell lit blank",
        "cell clue",
        "cell clue conflict",
    ]
    assert [cells[2].get(f"data-{name}") for name in ("x", "y", "size")] == ["53", "153", "100"]
    assert list(cells[2].itertext()) == ["−", "7", "2"]


def test_a_square_draws_itself_in_a_notebook():
    cells = ElementTree.fromstring(construct(3)._repr_html_()).findall(".//*[@data-cell]")
    assert ["".join(cell.itertext()) for cell in cells] == list("816357492")
    assert "corner of 500×500" in construct(500)._repr_html_()
