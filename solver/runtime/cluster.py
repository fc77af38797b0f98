"""Sending the pieces of a job to a Dask cluster.

A piece has one future at a time, whose result is taken once. So a worker that dies costs time,
and cannot change the count.
"""

import hashlib
import pickle
import re
import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

from frenicle import models, solver, symmetry
from frenicle.models.errors import FrenicleError, InputError, LimitError, quoted
from frenicle.models.remarks import log
from frenicle.solver.runtime.pieces import Finished, Tallier, finish
from frenicle.solver.runtime.scheduler import POLL, running
from frenicle.solver.runtime.stop import Stop

CONNECT_SECONDS = 10
WINDOW = 1024
"""The scheduler gets only so many tasks ahead: it is slow to drop many."""
MAX_RETRIES = 25
"""How often a piece is sent again after Dask has given it up, which takes four dead workers."""

Recipe: TypeAlias = Callable[[Stop], Tallier]
"""Compiled code and models do not pickle, so each worker process plans the job for itself."""


def source_digest() -> str:
    """A hash of all the code that a count depends on."""
    digest = hashlib.sha256()
    for package in (models, symmetry, solver):
        for file in sorted(Path(package.__path__[0]).rglob("*.py"), key=Path.as_posix):
            digest.update(file.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:12]


LOADED = source_digest()
"""The files may be replaced under a worker that goes on running the old code."""


@contextmanager
def connect(address: str, stop: Stop) -> Iterator["Cluster"]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            'a scheduler needs Dask: pip install ".[cluster]" in the checkout'
        ) from None
    if not re.fullmatch(r"((tcp|tls|ucxx?|wss?)://)?[^\s/]+:\d{1,5}/?", str(address)):
        raise InputError(f"a scheduler's address is like tcp://host:8786, not {quoted(address)}")
    stop.check()
    try:
        seconds = min(CONNECT_SECONDS, stop.remaining + POLL)
        client = distributed.Client(address.rstrip("/"), timeout=seconds, set_as_default=False)
    except (OSError, ValueError) as error:
        stop.check()
        raise InputError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None
    try:
        yield Cluster(client)
    finally:
        with suppress(TimeoutError):
            client.close(timeout=1)


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self.threads: int = sum(client.nthreads().values())
        if not self.threads:
            log.info("The scheduler has no workers yet: waiting for one.")

    def finish(
        self, recipe: Recipe, pieces: list[int], stop: Stop, emit: Callable[[Finished], None]
    ) -> None:
        """All the pieces, as one task for the scheduler."""
        name = uuid.uuid4().hex
        try:
            for finished in self._results(_Order(name, pickle.dumps(recipe)), deque(pieces), stop):
                emit(finished)
        except LimitError:
            raise
        except BaseException as error:
            raise FrenicleError(f"the cluster failed: {type(error).__name__}: {error}") from None
        finally:
            # Dask cannot cancel a task that is running: the kernel's flag must be raised.
            with suppress(Exception):
                self._client.sync(self._client.run, _end, name, callback_timeout=2)

    def _results(self, order: "_Order", waiting: deque[int], stop: Stop) -> Iterator[Finished]:
        """Futures are polled: Dask's callbacks share a thread that a closed client can block."""
        from distributed import KilledWorker

        live: dict[Any, int] = {}
        retries: Counter[int] = Counter()
        while live or waiting:
            stop.check()
            room = min(len(waiting), max(WINDOW, 4 * self.threads) - len(live))
            if more := [waiting.popleft() for _ in range(room)]:
                live.update(zip(self._client.map(order, more, pure=False), more, strict=True))
            time.sleep(POLL)
            done = {future: live.pop(future) for future in list(live) if future.done()}
            for future in [future for future in done if future.status == "error"]:
                if isinstance(future.exception(), KilledWorker):
                    waiting.append(piece := done.pop(future))
                    retries[piece] += 1
                    if retries[piece] > MAX_RETRIES:
                        raise RuntimeError(f"workers keep dying on piece {piece}")
            yield from self._client.gather(list(done)) if done else ()


_jobs: dict[str, Tallier] = {}
_stops: dict[str, Stop] = {}
_planning = threading.Lock()


class _Order:
    """What a worker calls with the number of a piece."""

    def __init__(self, name: str, recipe: bytes) -> None:
        self.name, self.recipe, self.sender = name, recipe, LOADED

    def __call__(self, piece: int) -> Finished:
        stop = _stops.setdefault(self.name, Stop())
        with running([lambda own, emit: finish(self._job(own), piece, own, emit)], 1, stop) as got:
            finished: Finished = next(filter(None, got))
        return finished

    def _job(self, stop: Stop) -> Tallier:
        with _planning:
            stop.check()
            if (job := _jobs.get(self.name)) is None:
                if {LOADED, source_digest()} != {self.sender}:
                    raise InputError(
                        "a worker runs other code than this machine: install the same frenicle "
                        "on every machine, and start the workers again"
                    )
                job = _jobs[self.name] = pickle.loads(self.recipe)(stop)
            return job


def _end(name: str) -> None:
    _stops.setdefault(name, Stop()).set()
    if job := _jobs.pop(name, None):
        job.close()
