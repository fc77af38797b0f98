"""The page's jobs, run in this process: their answers, their errors and their commands."""

import base64
import json
import shlex
import subprocess
from pathlib import Path

import pytest
from lxml import etree

import frenicle
from frenicle.models.newspapers import EXAMPLES
from frenicle.web.worker import do

GRID = "8 . .; . . 7; . . ."
STAR = "1; . . . .; . .; . . . .; ."


def ask(job, **fields):
    replies = {}
    do(job, fields, frenicle.Control(), replies.update)
    return json.loads(json.dumps(replies))


def cells(picture, mark="cell"):
    groups = etree.fromstring(picture["svg"]).iterfind(".//*[@data-cell]")
    marked = (group for group in groups if mark in group.get("class").split())
    return ["".join(group.xpath(".//*[@class='value']/text()")) for group in marked]


def texts(replies):
    return [part["text"] for part in replies["parts"] if "text" in part]


@pytest.fixture
def typed(cli, tmp_path, monkeypatch):
    """Have a real shell take a command line apart, and then run what it would have run."""
    monkeypatch.chdir(tmp_path)

    def run(line, more=""):
        script = f"frenicle() {{ printf '%s\\0' \"$@\"; cat; }}\n{line}"
        shell = subprocess.run(["sh", "-c", script], input=b"", capture_output=True, check=True)
        *words, stdin = shell.stdout.decode().split("\0")
        return cli(f"{shlex.join(words)} {more}", stdin=stdin)

    return run


@pytest.mark.parametrize(
    "fields",
    [
        {"grid": GRID, "size": "3"},
        {"grid": "-3 . .; . 0 .; . . .", "values": "-4..4", "rules": "r1c2 < r2c1\n\nr1c1 != 2"},
        {"grid": "Ann's $HOME `work`: the magic number is 18.\n4 _ _\n_ _ 7\n_ _ _"},
        {"grid": "2 . .; . . .; . . .", "values": "1..3", "repeats": "on", "sum": "6"},
        {"grid": STAR, "family": "star", "size": "6"},
        {"grid": ". . .; . . .; . . .", "family": "suko", "totals": EXAMPLES["suko"]},
    ],
)
def test_the_command_completes_as_the_page_does(typed, fields):
    replies = ask("solve", **fields)
    expected = typed(replies["command"], "--format json").json["grid"]
    shown = [word.replace("−", "-") for word in cells(replies["parts"][0])]
    assert shown == [str(number) for row in expected for number in row]


def test_each_step_is_the_commands_and_lights_its_line(typed):
    replies = ask("solve", grid=GRID, action="steps")
    expected = typed(replies["command"], "--format json").json["steps"]
    assert [step["text"] for step in replies["steps"]] == [step["text"] for step in expected]
    assert set(expected[0]) == {"cell", "value", "technique", "text"}
    assert [(step["cell"], step["lit"]) for step in replies["steps"][1:3]] == [
        (4, [4]),
        (3, [3, 4, 5]),
    ]


def test_a_conflict_is_marked_and_other_numbers_are_shown():
    replies = ask("solve", grid="7 2 9; . . .; . . .")
    assert not replies["isGood"] and cells(replies["parts"][0], "conflict") == ["9"]
    assert cells(replies["parts"][-1]) == ["7", "2", "9", "8", "6", "4", "3", "10", "5"]


def test_a_check_marks_the_faults_that_the_command_tells_of(typed):
    replies = ask("solve", grid="1 6 8; 9 2 4; 5 7 3", action="check")
    assert cells(replies["parts"][0], "fault") == ["1", "2", "3"]
    told = [line.strip() for line in typed(replies["command"]).out.splitlines()]
    assert texts(replies)[:2] == told[:2] == ["not magic", "the main diagonal adds up to 6, not 15"]


def test_several_squares_are_checked_together():
    replies = ask("solve", grid="8 1 6\n3 5 7\n4 9 2\n\n2 7 6\n9 5 1\n4 3 8", action="check")
    assert replies["isGood"] and "2 squares" in replies["parts"][0]["lines"]


def test_a_pasted_text_fills_the_cells_and_keeps_its_sum():
    replies = ask("figure", grid="The magic number is 18.\n4 _ _\n_ n+1 7\n_ _ _", size="5")
    assert replies["words"] == [["4", "", ""], ["", "n+1", "7"], ["", "", ""]]
    assert (replies["fields"]["size"], replies["stated"]["sum"]) == ("3", "18")


def test_a_pasted_sujiko_brings_its_own_totals():
    text = ". . 1\n. . .\n8 . .\n# Sujiko totals: 21 15 27 22"
    for fields in {}, {"family": "sujiko", "totals": "20 20 20 20"}:
        replies = ask("figure", grid=text, **fields)
        assert replies["fields"] == {"family": "sujiko", "size": "3", "totals": "21 15 27 22"}
        assert ">27<" in replies["svg"]


@pytest.mark.parametrize(
    "fields",
    [
        {"family": "blocks", "size": "3", "rules": "r1c1 < r1c2"},
        {"family": "magic", "size": "3", "values": "1..12", "sum": "15..21:3"},
        {"family": "triangle", "size": "3"},
    ],
)
def test_the_command_counts_as_the_page_does(typed, fields):
    replies = ask("count", **fields)
    assert replies["table"]["csv"] == typed(replies["command"], "--format csv").out
    assert replies["verdict"] == typed(replies["command"]).out.splitlines()[-1]
    for square in replies["squares"]:
        assert square["caption"].removeprefix("sum ") in [r[0] for r in replies["table"]["rows"]]


def test_a_count_takes_two_sums():
    assert ask("count", family="triangle", size="3", sum="9, 10")["verdict"].startswith(
        "2 distinct"
    )


def test_a_count_of_none_and_a_count_with_no_sum():
    assert ask("count", family="magic", size="2")["verdict"].startswith("0 distinct")
    replies = ask("count", family="none", size="2")
    assert replies["verdict"].startswith("3 distinct") and len(replies["squares"]) == 3


@pytest.mark.parametrize(
    "fields",
    [
        {"size": "6", "method": "lux"},
        {"size": "4", "sum": "100"},
        {"size": "3x4", "family": "blocks", "values": "2..24:2"},
    ],
)
def test_the_command_builds_as_the_page_does(typed, fields):
    replies = ask("build", **fields)
    assert cells(replies["picture"]) == typed(replies["command"]).out.split()
    assert replies["stages"] and replies["verdict"].startswith("valid: CP-SAT")


@pytest.mark.parametrize(
    ("job", "field", "text"),
    [
        ("solve", "grid", ""),
        ("solve", "grid", "1 2 3; 4 5"),
        ("solve", "grid", "8 \0 \ud800"),
        ("solve", "values", "1..4"),
        ("solve", "sum", "many"),
        ("solve", "rules", "r9c9 <"),
        ("figure", "size", "33"),
        ("count", "size", "9" * 30),
        ("count", "size", ""),
        ("count", "sum", "1..x"),
        ("count", "values", "integers"),
        ("build", "size", "2"),
        ("build", "size", "9999"),
        ("build", "method", "lux"),
        ("build", "values", "primes"),
        ("build", "sum", "x"),
        ("preview", "number", "1000"),
        ("preview", "pupils", "-1"),
        ("preview", "difficulty", "fiendish"),
        ("preview", "paper", "a9"),
    ],
)
def test_an_error_names_its_field(job, field, text):
    usual = {"size": "3", "grid": GRID if job == "solve" else ""}
    assert ask(job, **usual | {field: text})["field"] == field


@pytest.mark.parametrize("job", ["figure", "solve", "count", "build", "preview"])
def test_no_field_opens_a_file(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "grid").write_text(GRID)
    (tmp_path / "own.toml").write_text('format = 1\nfamily = "magic"\nsize = 3\n')
    usual = {"size": "3", "grid": GRID, "number": "1", "difficulty": "easy"}
    read = ["family", "values", *(["grid"] if job in ("figure", "solve") else ["size"])]
    for name in "grid", str(tmp_path / "own.toml"):
        for field in read:
            if (job, field) != ("figure", "values"):
                assert ask(job, **usual | {field: name})["field"] == field
    options = ["problem", "clues", "output", "checkpoint", "scheduler", "command"]
    assert "error" not in ask(job, **usual, **dict.fromkeys(options, "made"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["grid", "own.toml"]


def test_the_command_makes_the_same_pdfs(typed):
    fields = {"size": "3", "values": "-1..2:1/4", "difficulty": "easy", "seed": "4", "number": "2"}
    fields |= {"pupils": "2", "key": "apart", "paper": "letter", "steps": "on", "hide-sum": "on"}
    fields |= {"title": "-- Ann's <b> & $(class)", "per-page": "1", "common-denominator": "on"}
    replies = ask("sheets", **fields)
    assert typed(replies["command"]).code == 0
    assert list(replies["documents"]) == ["sheet.pdf", "sheet-key.pdf"]
    for name, content in replies["documents"].items():
        assert base64.b64decode(content) == Path(name).read_bytes()
    assert ask("preview", **fields)["pages"] == replies["pages"]
    assert fields["title"] in etree.fromstring(replies["pages"][0]["svg"]).itertext()
