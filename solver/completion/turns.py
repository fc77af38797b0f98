"""What a method of completion is, and how methods take turns at a task.

No one method is best, and which will succeed is hard to foresee. So they take turns in rounds, with
twice the effort in each round. Effort is counted in steps, not seconds, so a search repeats.
"""

import itertools
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from frenicle.models.constraints import Kinds
from frenicle.solver.completion.outcome import Outcome
from frenicle.solver.completion.task import Options, Task
from frenicle.solver.runtime.stop import Stop

FIRST_EFFORT = 0.01
MAX_DOUBLINGS = 20
EARLY_ROUNDS = 3
"""Most grids that are easy fall in this many rounds."""
_NUMBERED_STREAMS = {"sat": 0, "batches": 1}
"""These methods complete small figures in the first round, and released versions gave them these
streams there. Keeping them keeps the square or the puzzle that a seed stands for."""


class Round(NamedTuple):
    """A round, as a method's budget sees it."""

    number: int
    effort: float
    """A number of steps, in units of about a second."""
    is_last: bool

    @property
    def is_early(self) -> bool:
        return self.number < EARLY_ROUNDS

    @property
    def is_late(self) -> bool:
        """Whether the early rounds have failed, and one more after them."""
        return self.number > EARLY_ROUNDS


class Turn(NamedTuple):
    """What a method is given for one attempt."""

    round: int
    effort: float
    """The method's budget for this round."""
    rng: np.random.Generator
    stop: Stop


@dataclass(frozen=True, kw_only=True)
class Method:
    """A way to look for a completion. Its refusal and its budget speak only of the task."""

    name: str
    attempt: Callable[[Task, Turn], Outcome | None]
    """It returns `Solved`, `Impossible` only with a proof, or else None."""
    kinds: Kinds
    """The kinds of constraint that it handles. It gets no turn at a problem with any other."""
    refusal: Callable[[Task], str | None] = lambda task: None
    """It says why the method does not take a task. It is asked once, when a turn is first due."""
    budget: Callable[[Task, Round], float]
    """It gives the method's effort in a round, or 0 to pass."""
    once: bool = False


@dataclass(frozen=True)
class Attempt:
    """A turn that is due to a method."""

    method: Method
    task: Task
    round: int
    effort: float
    stream: np.random.SeedSequence

    def run(self, stop: Stop) -> Outcome | None:
        rng = np.random.default_rng(self.stream)
        turn = Turn(round=self.round, effort=self.effort, rng=rng, stop=stop)
        return self.method.attempt(self.task, turn)


def attempts(
    task: Task, methods: Sequence[Method], seed: int, rounds: int | None = None
) -> Iterator[Attempt]:
    """Yield the methods' attempts in order, round after round, while the task's patience lasts."""
    for this_round in itertools.islice(_rounds(task.options.patience), rounds):
        for attempt in _due(task, methods, this_round, seed):
            yield attempt
            if attempt.method.once:
                methods = [method for method in methods if method is not attempt.method]


def _rounds(patience: float) -> Iterator[Round]:
    for number in itertools.count():
        effort = FIRST_EFFORT * 2 ** min(number, MAX_DOUBLINGS)
        if effort > patience:
            return
        yield Round(number, effort, is_last=2 * effort > patience)


def _due(task: Task, methods: Sequence[Method], this_round: Round, seed: int) -> Iterator[Attempt]:
    for method in methods:
        if task.problem.has_only(method.kinds):
            effort = method.budget(task, this_round)
            if effort and not task.kept(method.refusal):
                key = _stream_key(method.name, this_round.number, task.options)
                stream = np.random.SeedSequence(seed, spawn_key=key)
                yield Attempt(method, task, this_round.number, effort, stream)


def _stream_key(name: str, round_number: int, options: Options) -> tuple[int, ...]:
    """Key a random stream by method and round, so that no method changes another's answers."""
    if round_number or name not in _NUMBERED_STREAMS:
        return zlib.crc32(name.encode()), round_number
    if options.engine == "auto" and options.seed is None and options.avoid is None:
        return (_NUMBERED_STREAMS[name] + 1,)
    return (_NUMBERED_STREAMS[name],)
