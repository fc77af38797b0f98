"""How methods take turns, and the facts about a task that their budgets go by."""

from dataclasses import replace

import pytest
from completion_grids import planted
from test_completion import task_of

import frenicle
from frenicle.models.constraints import EVERY_KIND
from frenicle.solver.completion.table import METHODS
from frenicle.solver.completion.turns import Method, attempts


def test_a_new_method_changes_no_other_answer(monkeypatch):
    problems = [frenicle.magic(4), frenicle.magic(9), frenicle.magic(13, clues=planted(13, 0.6, 1))]
    before = [frenicle.complete(problem, seed=3).square for problem in problems]
    idle = Method(name="idle", attempt=lambda *_: None, kinds=EVERY_KIND, budget=lambda *_: 1)
    monkeypatch.setitem(METHODS, "auto", [idle, *METHODS["auto"]])
    assert [frenicle.complete(problem, seed=3).square for problem in problems] == before


@pytest.mark.parametrize(
    "problem",
    [
        frenicle.magic(4),
        frenicle.magic(20),
        frenicle.blocks(6),
        frenicle.magic(8, rules=["r1c1 < r2c2"]),
        frenicle.problem("antimagic", 6),
    ],
    ids=str,
)
def test_no_two_attempts_share_a_random_stream(problem):
    queue = attempts(task_of(problem), METHODS["auto"], seed=0, rounds=8)
    keys = [attempt.stream.spawn_key for attempt in queue]
    assert len(set(keys)) == len(keys) > 8


def test_room_is_measured_along_the_lines_of_any_figure():
    for problem in (frenicle.problem("cube", 6), frenicle.magic(6)):
        task = task_of(problem)
        assert (task.roominess, task.thickness) == (6, 6)


def test_rows_and_columns_are_found_wherever_they_stand_among_the_rules():
    problem = frenicle.magic(9, clues=planted(9, 0.3, 0))
    usual = task_of(problem).blanks
    turned = task_of(replace(problem, constraints=problem.constraints[::-1])).blanks
    assert turned.crossed and (turned.lines[:, :2] == usual.lines[:, :2]).all()
    assert not task_of(frenicle.blocks(6, sum=74)).blanks.crossed
