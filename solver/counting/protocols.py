"""What a counter is, which turns pieces into tallies, and what makes one an engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import ClassVar, TypeAlias

from frenicle.models.constraints import Kinds
from frenicle.models.errors import quoted
from frenicle.models.numbers import Array
from frenicle.solver.counting.fingerprints import Fingerprint, of_search
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.totals import Totals
from frenicle.solver.runtime.pieces import Split, Tally
from frenicle.solver.runtime.stop import Stop

Take: TypeAlias = Callable[[Array], None]


class Counter(ABC):
    """A request made ready for one method. Its pieces may run in any threads.

    A piece that was stopped raises LimitError, so part of a piece is never taken for the whole.
    """

    pieces: int
    steps = 0.0
    """About how many nodes the whole search has, if the engine knows."""
    split: Split
    """Given back to the constructor, it makes the same pieces with the same tallies.

    Checkpoints store it, so an engine must go on honouring every split that it ever made.
    """

    def __init__(self, request: Request, split: Split | None, stop: Stop) -> None:
        self.request = request

    @abstractmethod
    def tally(self, piece: int, stop: Stop) -> Tally: ...

    @abstractmethod
    def totals(self, tally: Tally, stop: Stop) -> Totals:
        """The answer, from all the pieces' tallies added up."""

    def close(self) -> None:  # noqa: B027
        """End any processes that it started."""


class Enumerator(Counter):
    """A counter that also yields squares."""

    @abstractmethod
    def representatives(self, piece: int, stop: Stop, take: Take) -> None:
        """Pass on stacks of flat squares, in codes, each of which may stand for many."""

    @abstractmethod
    def wanted(self, representatives: Array) -> Iterator[Array]:
        """Of the solutions that they stand for, the least of each class that is asked for."""


class Engine(Counter):
    """A counter that can be named, and that says what it takes and what that would cost."""

    kinds: ClassVar[Kinds] = ()
    """The kinds of constraint that it takes besides linear equations, which every engine takes."""
    may_be_sifted: ClassVar[bool] = False
    """Whether it meets orbits quickly enough to search a loosened problem for `sifting.py`."""
    may_be_averaged: ClassVar[bool] = False
    """Whether its raw tallies have the keys of `reckoning.py`, as `averaging.py` needs."""
    counts_raw_alone: ClassVar[bool] = False
    """Whether it knows no classes, but takes a request's `tied` and `images` instead."""
    may_be_drawn_from: ClassVar[bool] = False
    """Whether it can find a square by its number, though it lists none."""

    @classmethod
    def plan(cls, request: Request, split: Split | None, stop: Stop, workers: int = 1) -> "Engine":
        """The counter for a request. `workers` may speed this up, and changes nothing else."""
        return cls(request, split, stop)

    @staticmethod
    def fingerprint(request: Request) -> Fingerprint:
        return of_search(request)

    @classmethod
    def refusal(cls, request: Request) -> str | None:
        """Why this engine cannot take the request, or None if it can."""
        if not request.problem.leaves_only(cls.kinds):
            rule = next(r for r in request.problem.leftover if not isinstance(r, cls.kinds))
            name = getattr(rule, "name", "")  # a new kind need not have one
            which = f"the rule {quoted(name)}" if name else "one of its rules"
            return f"{which} is of a kind that it does not take"
        draws = request.drawing and cls.may_be_drawn_from
        if request.visiting and not draws and not issubclass(cls, Enumerator):
            return "it counts squares without finding them"
        return cls.own_refusal(request)

    @staticmethod
    @abstractmethod
    def own_refusal(request: Request) -> str | None:
        """Say why it cannot take a request whose constraints are of its kinds, or return None."""

    @staticmethod
    @abstractmethod
    def costs(request: Request, stop: Stop) -> Iterator[float]:
        """Guesses at the seconds that it still needs, each better and dearer than the last.

        `auto` asks for the next only while the engine leads, so an early one should be low. The
        first comes before `refusal` is asked, and loads nothing. None may depend on a clock.
        """
