"""What frenicle needs of its dependencies, and what it says when one is missing or broken."""

import re
import sys
import tomllib
from pathlib import Path

import pytest
from places import ROOT

import frenicle
from frenicle.solver.counting import job
from frenicle.solver.counting.series import cost, normaliz

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
SERIES = "count blocks 3 --values positive --sum 16..1000"


def test_every_python_has_wheels_of_every_dependency():
    packages = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    direct = {re.match(r"[\w-]+", line)[0] for line in PROJECT["project"]["dependencies"]}
    for name in direct:
        wheels = [w["url"] for p in packages if p["name"] == name for w in p["wheels"]]
        for python in "cp311", "cp312", "cp313", "cp314":
            assert any(re.search(f"-({python}|abi3|none)-", w) for w in wheels), (name, python)


def test_the_contract_for_kernels_names_them_all():
    contracts = PROJECT["tool"]["importlinter"]["contracts"]
    (named,) = [c["source_modules"] for c in contracts if c["name"].startswith("Kernels")]
    for file in (ROOT / "solver").rglob("*kernel.py"):
        module = ".".join(["frenicle", *file.relative_to(ROOT).with_suffix("").parts])
        assert any(re.fullmatch(name.replace("*", r"\w+"), module) for name in named), module


def test_a_search_tells_of_the_extra_that_would_spare_it(cli, monkeypatch):
    for module in cost, normaliz:
        monkeypatch.setattr(module, "installed", lambda: False)
    assert "series" not in cli("count blocks 3").err

    def stopped(*arguments):
        raise frenicle.LimitError

    monkeypatch.setattr(job, "planned", stopped)
    ran = cli(SERIES)
    assert ran.code == 3 and "needs the extra `series`" in ran.err


@pytest.mark.skipif(not normaliz.installed(), reason="the extra `series` is not installed")
class TestNormaliz:
    def test_a_path_object_on_the_import_path_does_no_harm(self, monkeypatch):
        monkeypatch.setattr(sys, "path", [*sys.path, Path("lib")])
        problem = frenicle.magic(3, values="positive", sum=15)
        assert frenicle.count(problem, engine="series").raw == 8

    def test_one_that_cannot_load_says_why(self, cli, monkeypatch, tmp_path):
        (tmp_path / "PyNormaliz_cpp.py").write_text("raise ImportError('no libgmp')")
        monkeypatch.syspath_prepend(tmp_path)
        ran = cli(SERIES)
        assert ran.code == 2 and "cannot load: ImportError: no libgmp" in ran.err
