"""Everything that the README, the manual, the docstrings and the examples show must be true."""

import doctest
import importlib
import inspect
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import redirect_stderr, redirect_stdout
from itertools import groupby
from pathlib import Path
from unittest import mock

import pytest
from seeds import later

import frenicle
from frenicle.cli.main import COMMANDS, run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def modules_with_examples():
    package = ROOT / "src" / "frenicle"
    for folder, _, files in os.walk(package, followlinks=True):
        for path in (Path(folder, file) for file in files if file.endswith(".py")):
            if ">>> " in path.read_text():
                yield ".".join(path.relative_to(package.parent).with_suffix("").parts)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")


def by_the_shell(command):
    """Run a command line, and return all that it prints."""
    both = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, shell=True, text=True, **both).stdout


def in_this_process(command):
    """Do the same with no new Python for each `frenicle`, if the line is a plain pipeline."""
    unquoted = re.sub(r"'[^']*'|\"[^\"$`]*\"", "''", command)
    if re.search(r"[<>&;$`*?#(]|\|\||^\w+=", unquoted):
        return by_the_shell(command)
    words = shlex.split(command)
    stages = [list(part) for is_pipe, part in groupby(words, "|".__eq__) if not is_pipe]
    shown, piped = text_stream(), b""
    for stage in stages:
        out = shown if stage is stages[-1] else text_stream()
        if stage[0] == "frenicle":
            with (
                mock.patch("sys.stdin", text_stream(piped)),
                redirect_stdout(out),
                redirect_stderr(shown),
            ):
                run(stage[1:])
        else:
            out.buffer.write(subprocess.check_output(stage, input=piped))
        piped = out.buffer.getvalue()
    return piped.decode()


def text_stream(data=b""):
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", write_through=True)


def pages_and_runners():
    for page in (page for page in PAGES if blocks(page, "console")):
        if page.name == "README.md":
            yield page, by_the_shell
        else:
            yield page, in_this_process
            yield later(page, by_the_shell)


@pytest.mark.parametrize(
    ("page", "runner"), list(pages_and_runners()), ids=lambda value: getattr(value, "name", None)
)
@pytest.mark.usefixtures("cli")  # which hides the kernels that other tests have loaded
def test_commands(page, runner, checkout):
    """A line of three dots in the output stands for any text."""
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, _, shown = example.partition("\n")
        printed = re.sub(r"^Compiling the .*\n", "", runner(command), flags=re.MULTILINE)
        pattern = ".*".join(
            map(re.escape, re.split(r"^\.\.\.$", shown.strip(), flags=re.MULTILINE))
        )
        assert re.fullmatch(pattern, printed.strip(), re.DOTALL), f"{command}\n{printed}"


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python(page, checkout):
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {"frenicle": frenicle}, page.name, None, 0)
    assert not doctest.DocTestRunner().run(test).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("name", frenicle.__all__)
def test_public_name(name):
    assert f"`{name}" in (ROOT / "docs" / "reference.md").read_text()


@pytest.mark.parametrize("name", sorted(modules_with_examples()))
def test_docstrings(name, checkout):
    """The examples of a public name see only `frenicle`, and the others their own module too."""
    module = importlib.import_module(name)
    tests = [test for test in doctest.DocTestFinder().find(module) if test.examples]
    assert sum(len(test.examples) for test in tests) == inspect.getsource(module).count(">>> ")
    for test in tests:
        if test.name.removeprefix(f"{name}.").partition(".")[0] in frenicle.__all__:
            test.globs.clear()
        test.globs["frenicle"] = frenicle
        assert not doctest.DocTestRunner().run(test).failed


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(cli, command):
    ran = cli(f"{command} --help")
    assert ran.code == 0
    assert f"  frenicle {command} " in ran.out.partition("Example")[2]


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("count_blocks.py", "47 distinct, 376 raw\nCP-SAT agrees: True"),
        ("complete_grid.py", "16"),
        ("validate_construction.py", "valid: True\norder 6: valid\norder 10: row 1"),
    ],
)
def test_example(script, shown):
    assert shown in subprocess.check_output([sys.executable, ROOT / "examples" / script], text=True)


def test_the_lock_file_has_wheels_for_the_platforms_that_are_named():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["requires-python"] == ">=3.11,<3.15"
    assert "Python 3.11 to 3.14" in (ROOT / "README.md").read_text()
    wheels = re.findall(r"[\w.+-]+\.whl", (ROOT / "uv.lock").read_text())
    platforms = ["linux.*x86_64", "linux.*aarch64", "macosx.*arm64", "macosx.*x86_64", "win_amd64"]
    for package in ["numba", "llvmlite", "numpy", "ortools", "python_flint"]:
        for platform in platforms:
            pattern = f"{package}-.*(cp311|abi3).*{platform}"
            assert any(re.match(pattern, wheel) for wheel in wheels), pattern
