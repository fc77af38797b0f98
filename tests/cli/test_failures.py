"""A failure to write, an odd title or a fault never ends in a traceback, or in exit 1."""

import gc
import json
import os
import re
import resource
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from seeds import one_in

from frenicle.cli import count

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")

WRITES = [
    *(("list blocks 3", ending) for ending in ["txt", "json", "csv", "md", "tex", "xlsx"]),
    *(("construct 3", ending) for ending in ["xlsx", "svg", "png", "pdf"]),
    ("count blocks 3", "xlsx"),
    ("puzzle magic 3 --seed 1", "xlsx"),
    ("model magic 3", "mzn"),
]
ODD = "a\x1b[2J\x1b]0;b\a\x9b\x7f\r\x00\u202e\ufffe\uffffz"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


@pytest.mark.parametrize(("command", "ending"), WRITES)
def test_a_limit_on_size_keeps_the_old_file(cli, monkeypatch, tmp_path, command, ending):
    path = tmp_path / f"old.{ending}"
    assert cli(f"{command} -o {path}").code == 0  # which loads all that is needed
    path.write_text("old")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # Python would keep a file cut short
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, before[1]))
    try:
        ran = cli(f"{command} -o {path}")
        gc.collect(1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert ran.code == 2 and re.fullmatch(r"frenicle: \S+: File too large\n", ran.err)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no device that is full")
@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("construct 3 >/dev/full", 2, "standard output: No space left on device"),
        ("construct 3 --format xlsx -o /dev/full", 2, "/dev/full: No space left on device"),
        ("construct 3 1</dev/null", 2, "standard output: Bad file descriptor"),
        ("--help >/dev/full", 2, "No space left on device"),
        ("construct 3 >&-", 0, None),
    ],
)
@one_in(3)
def test_a_target_that_takes_nothing(arguments, code, message):
    line = f"{shlex.quote(sys.executable)} -m frenicle {arguments}"
    ran = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (code, f"frenicle: {message}\n" if message else "")


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_short_is_an_error(tmp_path, unbuffered):
    line = f"ulimit -f 1; {shlex.quote(sys.executable)} -B -m frenicle construct 30 >out.txt"
    env = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    ran = subprocess.run(line, shell=True, capture_output=True, text=True, env=env, cwd=tmp_path)
    assert (ran.returncode, ran.stderr) == (2, "frenicle: standard output: File too large\n")


@pytest.fixture
def odd(tmp_path):
    """A problem file with control characters in its title, a rule and its own name."""
    path, text = tmp_path / "a\x1b[2J.toml", json.dumps(ODD)
    rule = json.dumps("r1c1\x1f+\x85 r1c2 =\r9")
    path.write_text(f'format = 1\ntitle = {text}\nfamily = "magic"\nsize = 3\nrules = [{rule}]\n')
    return shlex.quote(str(path))


@pytest.mark.parametrize(
    "command",
    [
        *(f"count {{}} --format {format}" for format in ["text", "json", "markdown", "latex"]),
        *(f"puzzle {{}} --steps --seed 1 --format {format}" for format in ["text", "csv"]),
        "count {} --sum 15..16 --format bfile",
        "list {} --sum 16",
        "model {}",
        "symmetry {}",
        "check - --problem {}",
        "validate - --problem {}",
        "complete - --problem {}",
    ],
)
def test_control_characters_stay_out_of_the_terminal(cli, odd, command):
    ran = cli(command.format(odd), stdin="8 1 6; 3 5 7; 4 9 2")
    assert ran.code in (0, 1), ran.err
    assert ran.out + ran.err and not CONTROL.search(ran.out + ran.err)


@pytest.mark.parametrize("command", ["check {}x", "count magic 3 --rule '\x1b[2J: r1c1 = 2'"])
def test_they_stay_out_of_a_refusal_too(cli, odd, command):
    ran = cli(command.format(odd))
    assert ran.code == 2 and not CONTROL.search(ran.err)


@pytest.mark.parametrize("ending", ["xlsx", "svg", "png", "pdf"])
@pytest.mark.parametrize("command", ["count", "puzzle --seed 1"])
def test_an_odd_title_spoils_no_file(cli, odd, tmp_path, command, ending):
    ran = cli(f"{command} {odd} -o {tmp_path}/x.{ending}")
    assert ran.code == 0 and not CONTROL.search(ran.err)
    if ending == "svg":
        ElementTree.parse(tmp_path / "x.svg")


def test_an_unforeseen_error_is_no_verdict(cli, monkeypatch):
    monkeypatch.setattr(count, "count", lambda *arguments, **options: 1 / 0)
    ran = cli("count magic 3")
    assert ran.code == 70 and ran.err.count("\n") == 1
    assert "internal error" in ran.err and "ZeroDivisionError" in ran.err
