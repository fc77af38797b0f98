"""The cache of compiled kernels is only a cache, and a compile costs no time limit."""

import os
import resource
import shutil
import signal
import subprocess
import sys

import pytest
from seeds import later, one_in

SCRIPT = """
import logging, sys, time
from numba.core import event
from frenicle.solver.runtime.compiling import kernel
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import Stop

logging.basicConfig(level=logging.INFO)

class Slowly(event.Listener):
    def on_start(self, started): time.sleep(float(sys.argv[1]))
    def on_end(self, ended): pass

@kernel
def triple(x):
    return 3 * x

event.register("numba:compile", Slowly())
print(call(lambda stop: triple(14), Stop(float(sys.argv[2]))))
"""


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    """A folder with a small kernel's script, and its cache once it has run."""
    folder = tmp_path_factory.mktemp("kernel")
    (folder / "script.py").write_text(SCRIPT)
    assert "Compiling" in run(folder, folder / "cache")
    return folder


def run(folder, cache, delay=0, limit=600, preexec_fn=None, **env):
    ran = subprocess.run(
        [sys.executable, folder / "script.py", str(delay), str(limit)],
        env=os.environ | {"FRENICLE_CACHE_DIR": str(cache)} | env,
        capture_output=True,
        text=True,
        preexec_fn=preexec_fn,
    )
    assert ran.stdout == "42\n", ran.stderr
    return ran.stderr


@pytest.mark.thorough
def test_a_time_limit_does_not_count_a_compile(warm, tmp_path):
    assert "time limit does not count" in run(warm, tmp_path, delay=2.5, limit=2)
    assert run(warm, tmp_path) == ""


@pytest.mark.parametrize(
    ("pattern", "spoil"),
    [
        ("*.nbi", lambda data: data[:20]),
        later("*.nbc", lambda data: b""),
        ("*.nbc", lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:]),
    ],
)
@one_in(3)
def test_a_damaged_file_is_compiled_again(warm, tmp_path, pattern, spoil):
    cache = shutil.copytree(warm / "cache", tmp_path / "cache")
    (file,) = cache.rglob(pattern)
    file.write_bytes(spoil(file.read_bytes()))
    assert "Compiling" in run(warm, cache)
    assert run(warm, cache) == ""


@pytest.mark.thorough
def test_a_full_disk_or_a_closed_folder_only_costs_time(warm, tmp_path):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert "cannot be kept" in run(warm, tmp_path, preexec_fn=fill, PYTHONDONTWRITEBYTECODE="1")
    assert "cannot be kept" in run(warm, warm / "script.py" / "cache")


def test_each_processor_has_a_folder_of_its_own(warm, tmp_path):
    cache = shutil.copytree(warm / "cache", tmp_path / "cache")
    assert "Compiling" in run(warm, cache, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    assert len(list(cache.iterdir())) == 2


@pytest.mark.thorough
def test_ctrl_c_ends_a_compile(tmp_path):
    line = [sys.executable, "-m", "frenicle", "count", "blocks", "6", "--engine", "blocks"]
    env = os.environ | {"FRENICLE_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen(line, env=env, stderr=subprocess.PIPE, text=True) as count:
        assert "Compiling the blocks kernel" in count.stderr.readline()
        count.send_signal(signal.SIGINT)
        assert (count.stderr.read(), count.wait()) == ("frenicle: interrupted\n", 130)
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.parametrize(
    "change",
    [
        "del caching._CacheLocator",
        "caching.FunctionCache.__init__ = lambda self, function, more: None",
        "numba.config.CACHE_LOCATOR_CLASSES = 'InTreeCacheLocator'",
    ],
)
@one_in(3)
def test_kernels_run_without_a_cache_if_numba_changes(tmp_path, change):
    opening = f"import numba\nfrom numba.core import caching\n{change}\n"
    (tmp_path / "script.py").write_text(opening + SCRIPT)
    assert "each run compiles them again" in run(tmp_path, tmp_path / "cache")
    assert not list(tmp_path.rglob("*.nbc"))
