"""A vector operation that is compiled wrongly never reaches a kernel."""

import inspect
import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from seeds import later, one_in

from frenicle.models.errors import FrenicleError
from frenicle.solver.runtime import native, proving

BROKEN = """
import frenicle, logging
from frenicle.solver.runtime import native

logging.basicConfig()
native._packed = lambda builder, words, chosen: words
print(frenicle.count(frenicle.magic(4), engine="lines").distinct)
"""


def kept(keep, dtype):
    """The numbers of 1..4 that `keep` lets through, with the mask 1."""
    words = np.arange(1, 25, dtype=dtype)
    end = numba.njit(lambda words: keep(words, 0, 4, (1,), 8))(words)
    return words[8:end].tolist()


@pytest.mark.parametrize("dtype", [np.int32, later(np.int64)])
@pytest.mark.parametrize(
    ("condition", "wanted"),
    [((native._none, 0, 0), [2, 4]), ((native._some, 1, 2), [1, 3]), ((native._one, 1, 1), [1, 3])],
)
@one_in(3)
def test_a_sound_filter_is_kept_and_a_broken_one_replaced(
    monkeypatch, caplog, dtype, condition, wanted
):
    assert kept(native._filter(*condition), dtype) == wanted
    assert not caplog.text
    monkeypatch.setattr(native, "_packed", lambda builder, words, chosen: words)
    assert kept(native._filter(*condition), dtype) == wanted
    assert "plain code takes its place" in caplog.text


def test_if_the_twin_is_wrong_too_nothing_runs(monkeypatch):
    monkeypatch.setattr(proving, "_agree", lambda *arguments: False)
    with pytest.raises(FrenicleError, match="cannot be trusted"):
        kept(native._filter(native._some, 1, 2), np.int32)


def test_without_the_proof_the_broken_one_would_be_wrong(monkeypatch):
    monkeypatch.setattr(native, "_packed", lambda builder, words, chosen: words)
    monkeypatch.setattr(proving, "_agree", lambda *arguments: True)
    assert kept(native._filter(native._some, 1, 2), np.int32) == [1, 2]


@pytest.mark.parametrize("broken", [False, True])
@one_in(3)
def test_filling_and_adding_are_proved_too(monkeypatch, caplog, broken):
    if broken:
        monkeypatch.setattr(native, "_splat", lambda builder, value, vector: vector(None))
    fill = proving.proved(native._fill_plainly, native._fill_trials)(inspect.unwrap(native.fill))
    twin = native._add_multiple_plainly, native._add_multiple_trials
    add_multiple = proving.proved(*twin)(inspect.unwrap(native.add_multiple))

    @numba.njit
    def change(rows):
        fill(rows, 16, native.PRIME - 1)
        add_multiple(rows, 0, 0, 16, 3)

    change(rows := np.full(32, 5, np.int32))
    assert rows[:16].tolist() == [2] * 8 + [20] * 8
    assert len(caplog.records) == (2 if broken else 0)


@pytest.mark.slow
def test_a_count_is_right_with_a_broken_operation(tmp_path):
    env = os.environ | {"FRENICLE_CACHE_DIR": str(tmp_path)}
    line = [sys.executable, "-c", BROKEN]
    cold, warm = (subprocess.run(line, env=env, capture_output=True, text=True) for _ in range(2))
    assert cold.stdout == warm.stdout == "880\n"
    assert "plain code" in cold.stderr and not warm.stderr
