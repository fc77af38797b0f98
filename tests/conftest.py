import gc
import io
import json
import os
import shlex
import signal
import sys
from dataclasses import dataclass

import pytest
import seeds
from hypothesis import settings

# Without stored bytecode, each command under test would spend seconds on compiling its libraries.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# numpy's threads would only spin, and take the other workers' cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)  # as the command does

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, which commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    markers = config.option.markexpr
    seeds.makes_slow_cases = markers not in ("not (slow or thorough)", "not slow", "thorough")


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    seeds.thin(items)


def pytest_collection_finish():
    gc.freeze()  # so that no search for garbage goes through the tests and the libraries again


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command line in this process: `cli("count blocks 3", stdin="...")`."""
    from frenicle.cli.main import run

    # A command starts with no kernel loaded, whatever earlier tests have run.
    monkeypatch.setattr("frenicle.solver.counting.lines.engine.is_loaded", lambda *_: False)

    def call(line, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        code = run(shlex.split(line))
        return Ran(code, *capsys.readouterr())

    return call
