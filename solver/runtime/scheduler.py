"""The one scheduler: it runs tasks on threads, and hands their results to the caller.

Python sees Ctrl-C only in the main thread, and only between bytecodes. So all long work runs in
other threads and polls a stop, while the caller waits.
"""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeAlias, TypeVar

from frenicle.models.errors import InputError
from frenicle.models.interruption import WATCHER, heed_stop
from frenicle.models.numbers import whole
from frenicle.solver.runtime.stop import Stop

R = TypeVar("R")

Task: TypeAlias = Callable[[Stop, Callable[[R], None]], None]
"""It is given the stop that it must heed, and a function that takes each of its results."""
Nudge: TypeAlias = Callable[[threading.Thread], object]

POLL = 0.02
GRACE = 0.7
"""After Ctrl-C, the seconds that native code gets to end before the caller goes on without it."""
BACKLOG = 8
"""How many results a task may have waiting, where they are handed over in order."""
MAX_WORKERS = 1024


def worker_count(workers: int | None) -> int:
    """Return `workers`, or by default the cores that this process may use."""
    if workers is None:
        usable = getattr(os, "sched_getaffinity", None)
        return len(usable(0)) if usable else os.cpu_count() or 1
    if (count := whole(workers, "the number of workers")) > MAX_WORKERS:
        raise InputError(f"the number of workers is {MAX_WORKERS:,} at most, not {count:,}")
    return count


@contextmanager
def running(
    tasks: Iterable[Task[R]], workers: int, stop: Stop, ahead: int = 0, nudge: Nudge | None = None
) -> Iterator[Iterator[R | None]]:
    """Run the tasks, and give an iterator of their results, with None after each idle moment.

    Results come as they are found or, if `ahead` tasks may be begun at a time, in the tasks' order.
    The iterator raises a task's error, or LimitError. Leaving the block stops the tasks and waits
    for them, with a `nudge` now and then for work that polls no stop.
    """
    crew = _Crew(iter(tasks), Stop(parent=stop), ahead, workers)
    threads, patience = [], float("inf")
    try:
        for _ in range(workers):
            serve = partial(copy_context().run, crew.serve)  # with the call's clock and remarks
            threads.append(threading.Thread(target=serve, name="frenicle", daemon=True))
            threads[-1].start()
        yield crew.results()
    except KeyboardInterrupt:
        patience = time.monotonic() + GRACE
        raise
    finally:
        crew.stop.set()
        with crew.changed:
            crew.changed.notify_all()
        # A dropped iterator may be closed by any thread, or as Python exits.
        if not sys.is_finalizing() and threading.current_thread() not in threads:
            for thread in threads:
                while thread.is_alive() and time.monotonic() < patience:
                    thread.join(POLL)
                    if nudge and thread.is_alive():
                        nudge(thread)


def call(work: Callable[[Stop], R], stop: Stop, nudge: Nudge | None = None) -> R:
    """Do one piece of work that may be long in another thread, and return its result."""

    def task(own: Stop, emit: Callable[[tuple[R]], None]) -> None:
        emit((work(own),))

    with running([task], 1, stop, nudge=nudge) as results:
        return next(filter(None, results))[0]


@dataclass
class _Lane(Generic[R]):
    results: deque[R] = field(default_factory=deque)
    ended: bool = False


class _Crew(Generic[R]):
    """What the threads share. In order, each task has a lane; otherwise all use the first."""

    def __init__(self, tasks: Iterator[Task[R]], stop: Stop, ahead: int, workers: int) -> None:
        self.stop, self.changed = stop, threading.Condition()
        self._tasks, self._taking, self._ahead, self._busy = tasks, threading.Lock(), ahead, workers
        self._lanes: deque[_Lane[R]] = deque([] if ahead else [_Lane()])
        self._errors: list[BaseException] = []

    def serve(self) -> None:
        WATCHER.set(self.stop.check)
        try:
            while taken := self._take():
                task, lane = taken
                task(self.stop, partial(self._emit, lane))
                # A task that was stopped may have returned as if it were done.
                self.stop.check()
                with self.changed:
                    lane.ended = bool(self._ahead)
                    self.changed.notify_all()
        except BaseException as error:
            self._errors.append(error)
            self.stop.set()
        with self.changed:
            self._busy -= 1
            self.changed.notify_all()

    def _take(self) -> tuple[Task[R], _Lane[R]] | None:
        with self._taking:
            with self.changed:
                self._wait_while(lambda: len(self._lanes) >= self._ahead > 0)
            self.stop.check()
            if (task := next(self._tasks, None)) is None:
                return None
            with self.changed:
                if self._ahead:
                    self._lanes.append(_Lane())
                return task, self._lanes[-1]

    def _emit(self, lane: _Lane[R], result: R) -> None:
        with self.changed:
            self._wait_while(lambda: self._ahead > 0 and len(lane.results) >= BACKLOG)
            lane.results.append(result)
            self.changed.notify_all()

    def _wait_while(self, blocked: Callable[[], bool]) -> None:
        while blocked():
            self.stop.check()
            self.changed.wait(10 * POLL)

    def _ready(self) -> bool:
        lanes = self._lanes
        while lanes and lanes[0].ended and not lanes[0].results:
            lanes.popleft()
            self.changed.notify_all()
        return bool(lanes and lanes[0].results)

    def results(self) -> Iterator[R | None]:
        while True:
            heed_stop()  # the caller may itself be a task
            result, stopped = None, bool(self.stop)
            with self.changed:
                self.changed.wait_for(lambda: self._ready() or not self._busy, POLL)
                if self._ready():
                    result = self._lanes[0].results.popleft()
                    self.changed.notify_all()
                elif self._errors:
                    raise self._errors[0]
                elif not self._busy:
                    return
                elif stopped:
                    self.stop.check()
            yield result
