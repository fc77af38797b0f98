import io
import json
import os
from fractions import Fraction

import numpy as np
import openpyxl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from seeds import one_in

import frenicle
from frenicle import InputError, LimitError
from frenicle.cli.emitting import CommandOutput
from frenicle.formats.read import parse_grids
from frenicle.formats.write import styles, workbook
from frenicle.formats.write.columns import aligned
from frenicle.formats.write.count_tables import BFile, CountTable
from frenicle.formats.write.grids import write_stream
from frenicle.models.grid import Grid

TEXTS = ["text", "json", "csv", "markdown", "latex"]
LO_SHU = [[8, 1, 6], [3, 5, 7], [4, 9, 2]]

small = st.integers(0, 3)
wild = st.integers(-(10**25), 10**25) | st.fractions(-99, 99, max_denominator=99) | small


@st.composite
def grids(draw):
    rows, columns = draw(st.integers(1, 5)), draw(st.sampled_from([1, 2, 3, 4, 5, 9]))
    cell = draw(st.sampled_from([small, wild, small | st.none(), wild | st.none(), st.none()]))
    return [[draw(cell) for _ in range(columns)] for _ in range(rows)]


@pytest.mark.parametrize("format", [*TEXTS, "xlsx"])
@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(many=st.lists(grids(), min_size=1, max_size=3))
@example(many=[[[1, 2, 3, 4]]])
@example(many=[[[816], [357], [492]]])
@example(many=[[[816357492]]])
@example(many=[LO_SHU + LO_SHU])
@example(many=[[[0, 1, 2], *LO_SHU]])
@example(many=[[[None, 0, 1], [0, 5, 6], [1, 7, 8]]])
@example(many=[[[*row, 15] for row in [*LO_SHU, [15, 15, 15]]]])
@example(many=[[[None] * 4] + [[None, *row] for row in LO_SHU]])
@example(many=[[[1, 2, 3, 4], [5, 6, 7, 8]]] * 2)
@one_in(3)
def test_what_is_written_is_read_back(tmp_path, format, many):
    frenicle.write(many, tmp_path / "file", format=format)
    assert frenicle.read(tmp_path / "file", many=True) == many


@pytest.mark.parametrize("format", TEXTS)
@pytest.mark.parametrize("shape", [(3, 3), (1, 4), (2, 4), (4, 1), (6, 3), (2, 9), (1, 1)])
@pytest.mark.parametrize("sums", [None, 7, [1, Fraction(-1, 2), 10**20]])
def test_a_stream_is_read_back_however_it_is_cut(monkeypatch, format, shape, sums):
    stack = np.random.default_rng(0).integers(-5, 10**6, (3, *shape))
    batches = [(stack, sums), (stack[:0], None), (np.abs(stack).astype(np.uint8), sums)]
    assert write_stream(whole := io.BytesIO(), batches, format) == 6
    expected = [*stack.tolist(), *batches[2][0].tolist()]
    assert [grid.tolist() for grid in parse_grids(whole.getvalue().decode())] == expected
    monkeypatch.setattr(styles, "CHUNK", 4)
    write_stream(pieces := io.BytesIO(), batches, format)
    assert pieces.getvalue() == whole.getvalue()


def test_json_is_one_object_a_line_and_text_is_aligned(capsys):
    stack = np.array([[[1, 200], [-3, 0]]] * 2)
    CommandOutput("json", None).squares([(stack, [5, Fraction(3, 2)])])
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert lines == [{"grid": stack[0].tolist(), "sum": total} for total in (5, "3/2")]
    CommandOutput("text", None).squares([(stack, 5)])
    assert capsys.readouterr().out == "# sum 5\n  1 200\n -3   0\n\n# sum 5\n  1 200\n -3   0\n"


TABLE = CountTable(
    "t", ["=name|_&", "raw"], [["3×3", 10**23 + 1], [Fraction(1, 2), 376]], ["all", None]
)


@pytest.mark.parametrize(
    ("format", "parts"),
    [
        ("csv", [f"'=name|_&,raw\n3×3,{10**23 + 1}\n0 1/2,376\n"]),
        ("markdown", [r"| =name\|\_\& |", "-: |", " all |"]),
        ("latex", [r"=name$|$\_\&", r"3$\times$3", r"$\frac{1}{2}$", r"\end{tabular}"]),
        ("bfile", [f"# n X n\n# more\n2 3\n3 {10**30}\n"]),
    ],
)
def test_tables_keep_text_as_text(capsys, format, parts):
    sequence = BFile([(2, 3), (3, 10**30)], ["n × n\nmore"])
    CommandOutput(format, None).table(TABLE, text="", data=None, bfile=sequence)
    written = capsys.readouterr().out
    assert all(part in written for part in parts)


def test_a_workbook_keeps_long_integers_exact_and_makes_no_formula(tmp_path):
    CommandOutput("xlsx", str(tmp_path / "t.xlsx")).table(TABLE, text="", data=None)
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert [(sheet[at].value, sheet[at].data_type) for at in ("A1", "B2", "A3", "B3")] == [
        ("=name|_&", "s"),
        (str(10**23 + 1), "s"),
        ("1/2", "s"),
        (376, "n"),
    ]


@pytest.mark.parametrize("format", ["text", "xlsx", "svg"])
@pytest.mark.parametrize("error", [LimitError, KeyboardInterrupt])
def test_a_file_is_written_whole_or_not_at_all(tmp_path, format, error):
    def batches():
        yield np.array([LO_SHU]), 15
        raise error

    (path := tmp_path / "out").write_text("precious")
    with pytest.raises(error):
        CommandOutput(format, str(path)).squares(batches())
    assert path.read_text() == "precious" and os.listdir(tmp_path) == ["out"]


def test_a_workbook_past_the_limit_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_SHEET_CELLS", 20)
    for squares in ([LO_SHU] * 3, frenicle.construct(5)):
        with pytest.raises(InputError, match="use CSV"):
            frenicle.write(squares, tmp_path / "out.xlsx")
    assert not os.listdir(tmp_path)


def test_a_link_and_its_files_mode_are_kept(cli, tmp_path):
    (real := tmp_path / "real.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    assert cli(f"construct 3 -o {link}").out == ""
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert real.read_text() == "8,1,6\n3,5,7\n4,9,2\n"


def test_a_pipe_is_written_to_and_not_replaced(cli, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    end = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    assert cli(f"construct 1 -o {pipe}").code == 0
    assert os.read(end, 9) == b"1\n" and pipe.is_fifo()
    os.close(end)


def test_a_result_that_is_no_answer_makes_no_data_file(tmp_path):
    grid = Grid.from_rows([[1, None]])
    CommandOutput("csv", str(tmp_path / "out")).grid(
        grid, data=None, text="no", conflicts=grid.given
    )
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("construct 3 -o none/a.txt", "there is no folder none"),
        ("construct 3 -o .", "names a folder"),
        (f"construct 3 -o {'a' * 300}", "too long"),
        ("construct 3 -o a.docx", "cannot tell the format"),
        ("construct 3 -o a.png --format csv", "does not go with"),
        ("construct 3 --format xlsx", "goes to a file"),
        ("construct 3 --format markdwn", "Did you mean 'markdown'?"),
        ("construct 3 --format bfile", "cannot be written as bfile"),
        ("check in.txt -o ./in.txt", "also the input"),
        ("construct 2x -o in.txt", "not of the form"),
    ],
)
def test_refusals_change_nothing(cli, tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("1")
    ran = cli(line)
    assert ran.code == 2 and message in ran.err
    assert os.listdir() == ["in.txt"] and (tmp_path / "in.txt").read_text() == "1"


def test_one_grid_is_told_from_many(tmp_path):
    square, path = frenicle.construct(3), tmp_path / "out.json"
    for one in (LO_SHU, np.array(LO_SHU), list(np.array(LO_SHU)), square, "816/357/492"):
        frenicle.write(one, path)
        assert frenicle.read(path) == LO_SHU
    for many in ([LO_SHU] * 2, np.array([LO_SHU] * 2), iter([square, "816/357/492"])):
        frenicle.write(many, path)
        assert frenicle.read(path, many=True) == [LO_SHU] * 2
    with pytest.raises(InputError, match="no grids"):
        frenicle.write([], path)


def test_a_fraction_in_csv_does_not_look_like_a_date(tmp_path):
    grid = [[Fraction(1, 2), Fraction(-7, 2)], [Fraction(12, 5), 3]]
    frenicle.write(grid, path := tmp_path / "out.csv")
    assert path.read_text() == "0 1/2,-3 1/2\n2 2/5,3\n"
    assert frenicle.read(path) == grid


@pytest.mark.parametrize(("order", "shrunk"), [(10, False), (13, True), (30, True)])
def test_a_wide_latex_table_is_shrunk_to_the_line(tmp_path, order, shrunk):
    frenicle.write(square := frenicle.construct(order), path := tmp_path / "out.tex")
    assert (r"\resizebox{\linewidth}" in path.read_text()) == shrunk
    assert frenicle.read(path) == np.asarray(square).tolist()


def test_aligned_columns():
    rows = [["a", "bcd"], ["ef"]]
    assert aligned(rows) == [" a bcd", "ef"]
    assert aligned(rows, "|", even=True) == ["  a|bcd", " ef"]
