"""The one scheduler: order, errors, stops, and no thread left behind."""

import contextlib
import threading
import time
from functools import partial

import numpy as np
import pytest
from seeds import one_in

import frenicle
from frenicle.solver.runtime.scheduler import running
from frenicle.solver.runtime.stop import CLOCK, Stop


def own_threads():
    return [thread for thread in threading.enumerate() if thread.name == "frenicle"]


def spell(number, stop, emit):
    time.sleep(number % 3 / 500)
    for part in range(number % 20):
        emit((number, part))


@pytest.mark.parametrize("ahead", [0, 1, 5])
def test_every_result_comes_once_and_in_order_if_asked(ahead):
    with running((partial(spell, n) for n in range(50)), 4, Stop(), ahead) as results:
        found = list(filter(None, results))
    assert (found if ahead else sorted(found)) == [(n, k) for n in range(50) for k in range(n % 20)]


def test_an_error_ends_the_other_tasks():
    def endless(stop, emit):
        while not stop:
            time.sleep(0.001)

    with (
        pytest.raises(ZeroDivisionError),
        running([endless, lambda *_: 1 / 0], 2, Stop(), 2) as got,
    ):
        list(got)
    assert not own_threads()


def test_a_task_that_returns_because_it_was_stopped_is_not_taken_as_done():
    stop = Stop()
    with pytest.raises(frenicle.LimitError), running([lambda *_: stop.set()], 1, stop) as results:
        list(results)


def test_a_paused_clock_holds_a_time_limit():
    with CLOCK.get().paused():
        stop = Stop(0.001)
        time.sleep(0.01)
        assert not stop
    time.sleep(0.01)
    assert stop


def spin(order):
    while True:
        pass


def stopped_validation():
    with pytest.raises(frenicle.LimitError):
        frenicle.validate(spin, time_limit=0.2)


def stopped_or_refused():
    values = [f"{k}/{k % 997 + 1}" for k in range(30_000)]
    with contextlib.suppress(frenicle.InputError):
        frenicle.count(frenicle.magic(3, values=values), time_limit=0.05)


CALLS = {
    "planning": lambda: frenicle.count(frenicle.problem("franklin", 12), time_limit=0.2),
    "a model": lambda: frenicle.count(frenicle.magic(100), time_limit=0.5),
    "large blocks": lambda: frenicle.count(frenicle.blocks(100, block=20), time_limit=0.3),
    "fractions": stopped_or_refused,
    "cpsat": lambda: frenicle.count(frenicle.magic(6), engine="cpsat", time_limit=0.5),
    "completing": lambda: frenicle.complete(frenicle.problem("bimagic", 9), time_limit=0.5),
    "estimating": lambda: frenicle.estimate(frenicle.magic(4), time_limit=0.2),
    "listing": lambda: list(frenicle.solutions(frenicle.magic(5), engine="cells", limit=3)),
    "a function": stopped_validation,
}


@pytest.mark.parametrize("name", CALLS)
@one_in(3)
def test_no_thread_runs_on_after_a_call(name):
    CALLS[name]()
    assert not own_threads()


@pytest.mark.parametrize("limit", [np.int64(60), np.float32(60)])
def test_a_time_limit_may_be_any_number(limit):
    assert frenicle.count(frenicle.magic(3), time_limit=limit).distinct == 1
