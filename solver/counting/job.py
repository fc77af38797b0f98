"""Running a count: on threads or a cluster, with progress, a time limit and a checkpoint."""

import collections
import math
import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial

from frenicle.models.errors import InputError
from frenicle.models.remarks import log
from frenicle.solver.counting.engines import ENGINES, Approach, accept, leaders
from frenicle.solver.counting.forecast import Forecast
from frenicle.solver.counting.planning import advise, counter_for, planned, resumed
from frenicle.solver.counting.protocols import Counter, Enumerator
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.resuming import owner, spot_check
from frenicle.solver.counting.totals import Totals
from frenicle.solver.runtime.checkpoint import Begun, Checkpoint
from frenicle.solver.runtime.pieces import Finished, Split, Tally, finish
from frenicle.solver.runtime.scheduler import Task, call, running
from frenicle.solver.runtime.stop import Stop


@dataclass
class Job:
    """How a count is to be run."""

    engine: str
    """As it was asked for, until one has been chosen."""
    workers: int
    progress: Callable[[int, int], object] | None = None
    checkpoint: str | os.PathLike[str] | None = None
    scheduler: str | None = None

    def count(self, request: Request, stop: Stop) -> Totals:
        """Raises LimitError if it is stopped."""
        if call(lambda _: request.restated.is_void, stop) and self.engine in ("auto", *ENGINES):
            self.engine = "none"
            return Totals(0, 0, 0).as_asked(request)
        counter, tally = self.run(request, stop)
        return call(lambda own: counter.totals(tally, own).as_asked(request), stop)

    def run(self, asked: Request, stop: Stop) -> tuple[Counter, Tally]:
        """Return the counter, and the sum of all its pieces' tallies."""
        request = call(lambda _: asked.restated.unbounded(), stop)
        if self.engine != "auto":
            call(lambda _: accept(request, self.engine), stop)
        with ExitStack() as stack:
            cluster = store = split = None
            doubtful = False
            if self.scheduler is not None:
                from frenicle.solver.runtime.cluster import connect

                cluster = stack.enter_context(connect(self.scheduler, stop))
            if self.checkpoint is not None:
                store = stack.enter_context(Checkpoint(self.checkpoint))
                if begun := store.begun:
                    forms = [request, asked.unbounded()]
                    request, doubtful = call(lambda _: owner(store, asked, forms), stop)
                    if self.engine not in ("auto", begun.engine):
                        why = f"was begun with the {begun.engine} engine, not {self.engine}"
                        raise store.refusal(why)
                    self.engine, split = begun.engine, begun.split
            approach = call(partial(self._choose, request, split), stop)
            counter = call(partial(planned, approach, split, self.workers), stop)
            stack.enter_context(closing(counter))
            finished = {}
            if store:
                own = call(lambda _: ENGINES[self.engine].fingerprint(request).whole, stop)
                finished = store.resume(Begun(str(asked), own, self.engine, counter.split))
                if doubtful:
                    spot_check(store, counter, finished, stop)
            if finished:
                log.info("Resuming: %s of %s pieces are done.", len(finished), counter.pieces)
            pending = [piece for piece in scattered(counter.pieces) if piece not in finished]
            tasks: list[Task[Finished]] = [partial(finish, counter, piece) for piece in pending]
            if cluster:
                recipe = partial(_planned_again, replace(request), self.engine, counter.split)
                tasks = [partial(cluster.finish, recipe, pending)]
            forecast = Forecast(len(pending), cluster.threads if cluster else self.workers)
            total: Tally = collections.Counter()
            for tally in finished.values():
                total.update(tally)
            left = len(pending)
            with running(tasks, min(self.workers, len(tasks)), stop) as results:
                while left:
                    if result := next(results):
                        total.update(result.tally)
                        left -= 1
                    if store:
                        store.record(result)
                    if self.progress:
                        self.progress(counter.pieces - left, counter.pieces)
                    slow = forecast.update(left)
                    if slow and isinstance(counter, Enumerator) and not counter.steps:
                        advise(request)
            return counter, total

    def _choose(self, request: Request, split: Split | None, stop: Stop) -> Approach:
        """If it is stopped, the engine is the one that led."""
        if split is not None:
            accept(request, self.engine)
            return resumed(request, self.engine, split)
        for approach in leaders(request, self.engine, stop):
            self.engine = approach.engine
            stop.check()
        return approach


def _planned_again(request: Request, engine: str, split: Split, stop: Stop) -> Counter:
    counter = counter_for(resumed(request, engine, split), split, 1, stop)
    if counter.split != split:
        raise InputError("a worker splits the count in another way")
    return counter


def scattered(pieces: int) -> list[int]:
    """Every piece once, in an order whose every beginning is a fair sample."""
    stride = round(pieces * 0.618)
    while pieces and math.gcd(stride, pieces) != 1:
        stride += 1
    return [(pieces // 2 + k * stride) % pieces for k in range(pieces)]
