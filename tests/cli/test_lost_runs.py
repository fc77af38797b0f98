"""Closed pipes, signals and time limits change no verdict and lose no result."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from seeds import one_in

import frenicle

COMMAND = [sys.executable, "-m", "frenicle"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "grid", "code"),
    [
        ("check -", "1 2 3; 4 5 6; 7 8 9", 1),
        ("check - --format json", "8 1 6; 3 5 7; 4 9 2", 0),
        ("validate -", "1 2 3; 4 5 6; 7 8 9", 1),
        ("complete -", ". . .; . 6 .; . . .", 1),
        ("complete - --all", "8 . .; . . .; . . .", 0),
        ("count magic 9 --time-limit 0.5", "", 3),
        ("count magik 3", "", 2),
        ("--help", "", 0),
    ],
)
@one_in(3)
def test_a_closed_pipe_changes_no_exit_code(line, grid, code):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run(
        [*COMMAND, *line.split()], input=grid.encode(), stdout=writer, stderr=writer
    )
    os.close(writer)
    assert ran.returncode == code


def test_output_is_utf_8_whatever_the_locale():
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "█" in subprocess.check_output([*COMMAND, "count", "blocks", "3"], env=env).decode()


@pytest.mark.parametrize(
    "line",
    [
        "count magic 9 --time-limit 0",
        "estimate magic 9 --time-limit 0",
        "complete - --family bimagic --time-limit 0",
    ],
)
def test_a_stopped_run_leaves_a_finished_result_alone(cli, tmp_path, line):
    cli("count magic 3 -o r.json")
    before = (tmp_path / "r.json").read_text()
    ran = cli(f"{line} -o r.json", ". . . . . . . .\n" * 8)
    assert (ran.code, (tmp_path / "r.json").read_text()) == (3, before)
    assert "r.json was left as it is" in ran.err
    assert ran.json


@pytest.fixture
def stopped_after_some(monkeypatch):
    def some(problem, **how):
        yield from stacks(problem, **how | {"limit": 5})
        raise frenicle.LimitError("the time limit was reached")

    from frenicle.api.streaming import stacks

    monkeypatch.setattr("frenicle.cli.list.stacks", some)


@pytest.mark.parametrize("suffix", ["txt", "json", "csv", "xlsx"])
def test_a_stopped_list_is_kept_under_another_name(cli, tmp_path, stopped_after_some, suffix):
    (tmp_path / f"all.{suffix}").write_text("mine")
    for name in (f"all.partial.{suffix}", f"all.partial-2.{suffix}"):
        ran = cli(f"list magic 4 -o all.{suffix}")
        assert ran.code == 3 and name in ran.err
        assert len(frenicle.read(name, many=True)) == 5
    assert (tmp_path / f"all.{suffix}").read_text() == "mine"
    assert len(list(tmp_path.iterdir())) == 3


def test_puzzles_that_were_made_before_a_stop_are_kept(cli, tmp_path):
    ran = cli("puzzle magic 3 --givens 9 --number 9 -o sheet.json")
    assert ran.code == 3
    assert len((tmp_path / "sheet.partial.json").read_text().splitlines()) == 8


def ended_by(number, line, ready):
    with subprocess.Popen([*COMMAND, *line.split()], stderr=subprocess.PIPE, text=True) as run:
        while not ready() and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(number)
        run.send_signal(number)
        return run.stderr.read(), run.wait()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@one_in(3)
def test_a_signal_keeps_whole_squares_and_no_stray_file(tmp_path, number):
    def ready():
        return any(os.path.getsize(part) for part in tmp_path.glob(".*.part") if part.exists())

    said, code = ended_by(number, "list magic 5 --engine cells -o all.json", ready)
    assert (code, os.listdir()) == (130, ["all.partial.json"])
    assert "all.partial.json" in said
    last = (tmp_path / "all.partial.json").read_text().splitlines()[-1]
    assert frenicle.check(json.loads(last)["grid"])


@pytest.mark.thorough
def test_sigterm_saves_the_checkpoint(tmp_path):
    path = tmp_path / "count.db"
    line = "count magic 5 --engine cells --workers 1 --checkpoint count.db"
    _, code = ended_by(signal.SIGTERM, line, lambda: path.exists() and path.stat().st_size > 12288)
    assert (code, os.listdir()) == (130, ["count.db"])
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT count(*) FROM piece").fetchone()[0]


@pytest.mark.parametrize("module", ["click", "numpy._core._multiarray_umath", "flint"])
def test_ctrl_c_while_a_library_loads_gives_no_traceback(module):
    script = f"""
import signal, sys
sys.addaudithook(
    lambda event, args: event == "import" and args[0] == {module!r} and signal.raise_signal(2)
)
from frenicle.__main__ import main
main()
"""
    line = [sys.executable, "-c", script, "count", "magic", "3"]
    ran = subprocess.run(line, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (130, "frenicle: interrupted\n")
