"""What a release offered is still offered: names, arguments, flags, JSON fields and checkpoints.

`recording.py` makes the record of a release.
"""

import dataclasses
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from recording import DATA, arguments, flags, members
from seeds import later

import frenicle

RECORDS = [json.loads(path.read_text()) for path in sorted(DATA.glob("released-*.json"))]
OPTIONS = {"values": "0..8", "sum": 12, "repeats": False, "block": 2, "wrap": False, "rules": []}
WORDED = {"message", "reason", "notes", "properties", "sums", "description", "difficulty"}
"""Fields that must stay, though what they say may be improved."""


def recorded(part):
    """For each name in one part of the records, what each release that had it said of it."""
    found = {}
    for record in RECORDS:
        for name, entry in record[part].items():
            found.setdefault(name, []).append(entry)
    return found


def recorded_runs(part):
    """The runs in one part of the records. Those with one command and one input are together."""
    found = {}
    for record in RECORDS:
        for run in record.get(part, []):
            found.setdefault((run["line"], run["stdin"]), []).append(run)
    return [pytest.param(*key, runs, id=key[0]) for key, runs in found.items()]


@pytest.mark.parametrize("name", recorded("functions"))
def test_a_function_takes_its_old_arguments_and_needs_no_new_one(name):
    new = arguments(getattr(frenicle, name))
    for old in recorded("functions")[name]:
        in_order = [argument for argument in old if argument[1] == "POSITIONAL_OR_KEYWORD"]
        assert new[: len(in_order)] == in_order
        assert [argument for argument in old if argument not in new] == []
        assert [argument for argument in new if argument not in old and argument[2] is None] == []


def test_the_options_of_a_problem():
    assert frenicle.count(frenicle.blocks(3, **OPTIONS)).raw == 16


@pytest.mark.parametrize("name", recorded("classes"))
def test_a_class_keeps_its_members(name):
    kind = getattr(frenicle, name)
    for old in recorded("classes")[name]:
        assert set(old) <= set(members(kind))
    if kind is frenicle.Problem:
        made = frenicle.blocks("2x3", sum=14)
        assert (made.family, made.shape, made.sum) == ("blocks", (2, 3), 14)


@pytest.mark.parametrize("command", recorded("flags"))
def test_a_command_keeps_its_flags(command):
    for old in recorded("flags")[command]:
        assert set(old) <= set(flags(command))


def outline(value, path=()):
    """The path of every field in some JSON, and again with its type unless it is null."""
    found = {path} if value is None else {path, (*path, type(value))}
    if isinstance(value, dict):
        found.update(*(outline(inner, (*path, key)) for key, inner in value.items()))
    if isinstance(value, list):
        found.update(*(outline(inner, (*path, "each")) for inner in value))
    return found


def cut_to(new, old, field=None):
    """`new` without the fields that `old` did not have, and with the old words and steps."""
    if field == "steps":
        assert outline(old) <= outline(new)
        return old
    if field in WORDED:
        assert old is None or type(new) is type(old)
        return old
    if isinstance(old, dict):
        assert set(old) <= set(new)
        return {key: cut_to(new[key], old[key], key) for key in old}
    if isinstance(old, list):
        return [cut_to(*pair) for pair in zip(new, old, strict=True)]
    return new


@pytest.mark.parametrize(("line", "stdin", "runs"), recorded_runs("runs"))
def test_a_command_gives_the_same_json(cli, monkeypatch, line, stdin, runs):
    if line.startswith("formula") or "--engine series" in line:
        pytest.importorskip("PyNormaliz_cpp")
    monkeypatch.chdir(DATA)
    ran = cli(f"{line} --format json", stdin)
    for run in runs:
        assert (ran.code, cut_to(ran.json, run["json"])) == (run["exit"], run["json"])


@pytest.mark.parametrize(("line", "stdin", "runs"), recorded_runs("varying runs"))
def test_a_command_whose_answer_may_change_keeps_its_fields_and_types(cli, line, stdin, runs):
    ran = cli(f"{line} --format json", stdin)
    for run in runs:
        assert (ran.code, outline(run["json"]) - outline(ran.json)) == (run["exit"], set())


def pieces_in(path):
    with closing(sqlite3.connect(path)) as db:
        return dict(db.execute("SELECT number, seal FROM piece"))


CLUE = [[None, 24, None, None, None], [None] * 5, [None, None, 13, None, 1], *[[None] * 5] * 2]
CORNERS = frenicle.rule([(1, 1), (1, 2), (2, 1)], equals=20)


@pytest.mark.parametrize(
    ("name", "problem", "options", "distinct"),
    [
        ("blocks", frenicle.blocks("6x5"), {}, 335_664),
        ("blocks-by-cell", frenicle.blocks(5), {"by_cell": (1, 2)}, 6_480),
        ("lines", frenicle.magic(4), {}, 880),
        later("cells", frenicle.problem("blocks", "7x6"), {}, 32_928_768),
        later("cells-clues", frenicle.magic(5, clues=CLUE), {}, 214_938),
        ("cells-repeats", frenicle.magic(4, values="0..9", repeats=True), {}, 895_265),
        ("cpsat", frenicle.blocks("4x3"), {}, 540),
        (
            "cpsat-repeats",
            frenicle.blocks("4x3", values="0..2", repeats=True),
            {"up_to": "all"},
            251,
        ),
        ("cpsat-lopsided", frenicle.blocks("4x3", rules=[CORNERS]), {}, 100),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_half_done_checkpoint_of_format_1_resumes(tmp_path, name, problem, options, distinct):
    path = shutil.copy(DATA / "checkpoints" / f"v1-{name}.db", tmp_path)
    before, seen = pieces_in(path), []
    found = frenicle.count(problem, checkpoint=path, progress=lambda *b: seen.append(b), **options)
    assert (found.engine, found.distinct) == (name.partition("-")[0], distinct)
    assert 0 < len(before) <= seen[0][0] <= len(before) + 1 <= seen[-1][1] == len(pieces_in(path))
    assert before.items() <= pieces_in(path).items()
    fresh = frenicle.count(problem, **options)
    assert dataclasses.replace(fresh, engine=found.engine) == found


@pytest.mark.parametrize(
    "run",
    [
        later(run) if run["file"].endswith("rule-defines-s.db") else run
        for record in RECORDS
        for run in record.get("checkpoints", [])
    ],
    ids=lambda run: run["file"],
)
def test_a_checkpoint_of_a_release_resumes_to_the_confirmed_count(cli, tmp_path, run):
    if run["json"]["engine"] == "series":
        pytest.importorskip("PyNormaliz_cpp")
    path = shutil.copy(DATA / run["file"], tmp_path)
    before = pieces_in(path)
    ran = cli(f"{run['line']} --checkpoint '{path}' --format json", run["stdin"])
    assert ran.code == 0, ran.err
    assert cut_to(ran.json, run["json"]) == run["json"]
    assert before.items() <= pieces_in(path).items()
    assert len(pieces_in(path)) == run["pieces"]
