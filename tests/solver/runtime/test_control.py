"""Cancelling a call from another thread, and keeping each call's remarks apart."""

import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import frenicle
from frenicle.models.remarks import log
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import CLOCK, Stop, clock


def under(control, function, *arguments, **options):
    with control:
        return function(*arguments, **options)


def test_of_two_calls_at_once_only_the_cancelled_one_ends():
    controls = frenicle.Control(), frenicle.Control()
    ticks = threading.Semaphore(0), threading.Semaphore(0)

    def endless(own):
        problem = frenicle.magic(5)
        log.info("call %d", own)
        progress = lambda *_: ticks[own].release()  # noqa: E731
        return frenicle.count(problem, engine="cpsat", workers=1, progress=progress, time_limit=100)

    with ThreadPoolExecutor(2) as pool:
        first, second = (pool.submit(under, controls[own], endless, own) for own in (0, 1))
        try:
            assert all(tick.acquire(timeout=60) for tick in ticks)
            controls[0].cancel()
            assert not first.result(60).complete
            while ticks[1].acquire(blocking=False):
                pass
            assert ticks[1].acquire(timeout=60) and not second.done()
        finally:
            for control in controls:
                control.cancel()
        assert not second.result(60).complete
    assert [[r for r in c.remarks if r.startswith("call")] for c in controls] == [
        ["call 0"],
        ["call 1"],
    ]
    assert frenicle.count(frenicle.magic(3)).distinct == 1


def test_a_remark_in_a_worker_reaches_its_call_and_the_logger_keeps_its_level(caplog):
    def work(stop):
        log.info("%d%% done", 50)
        log.warning("100% sure")

    with caplog.at_level(logging.WARNING, "frenicle"), frenicle.Control() as control:
        call(work, Stop.of_call())
    log.warning("later")
    assert control.remarks == ("50% done", "100% sure")
    assert [(r.name, r.message, r.funcName) for r in caplog.records[:1]] == [
        ("frenicle", "100% sure", "work")
    ]


@pytest.mark.parametrize(
    "ask",
    [
        lambda: list(frenicle.solutions(frenicle.magic(5))),
        lambda: frenicle.puzzle(frenicle.magic(5)),
        lambda: frenicle.group(frenicle.magic(6)),
        lambda: frenicle.model(frenicle.magic(3, values="positive", sum=30)),
        lambda: frenicle.validate(frenicle.construct, orders=3),
        lambda: frenicle.construct(6, sum=112),
    ],
)
def test_a_cancelled_call_says_so(ask):
    control = frenicle.Control()
    control.cancel()
    with pytest.raises(frenicle.LimitError, match="cancelled"):
        under(control, ask)


def test_a_cancelled_completion_is_unknown():
    control = frenicle.Control()
    control.cancel()
    found = under(control, frenicle.complete, frenicle.magic(6))
    assert (found.status, found.reason) == ("unknown", "the call was cancelled")


def test_a_users_function_is_halted():
    control = frenicle.Control()

    def spin(order):
        control.cancel()
        for _ in range(3000):
            time.sleep(0.01)
        finished.append(order)

    finished = []
    with pytest.raises(frenicle.LimitError, match="cancelled"):
        under(control, frenicle.validate, spin, orders=3)
    assert not finished


def test_a_control_serves_one_block():
    with frenicle.Control() as control, pytest.raises(frenicle.InputError, match="already in use"):
        under(frenicle.Control(), list)
    with pytest.raises(frenicle.InputError, match="make a new one"):
        under(control, list)


def test_a_compile_holds_only_the_clocks_of_calls_that_wait_for_it(monkeypatch):
    from numba.core.compiler_lock import global_compiler_lock

    from frenicle.solver.runtime.compiling import _COMPILES

    def runs(needs_compiler):
        if needs_compiler:
            with global_compiler_lock:
                pass
        before = clock()
        time.sleep(0.02)
        return clock() > before

    with frenicle.Control(), CLOCK.get().paused(), ThreadPoolExecutor(1) as pool, _COMPILES._pause:
        monkeypatch.setattr(_COMPILES, "active", True)
        assert not runs(False)
        assert pool.submit(under, frenicle.Control(), runs, False).result()
        assert not pool.submit(under, frenicle.Control(), runs, True).result()


def test_a_search_of_the_cone_that_is_cancelled_does_not_blame_the_time_limit(monkeypatch):
    from ortools.sat.python import cp_model

    from frenicle.solver.presolve import cone

    with frenicle.Control() as control:

        def cancelled(*args, **options):
            control.cancel()
            return cp_model.UNKNOWN, None

        monkeypatch.setattr(cone.run_cpsat, "solve", cancelled)
        with pytest.raises(frenicle.LimitError, match="the call was cancelled"):
            frenicle.puzzle(frenicle.magic(3, values="squares"), time_limit=5)
