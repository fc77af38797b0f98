"""One move of a worked solution, as a few sentences."""

from typing import assert_never

from frenicle.api.telling import cases, sums
from frenicle.api.telling.equations import solved
from frenicle.api.telling.names import Names
from frenicle.formats.write.arithmetic import sentence
from frenicle.solver.puzzles.steps import moves


def told(move: moves.Move, names: Names) -> str:
    match reason := move.reason:
        case moves.Stated():
            return sentence(f"{names.name(move.variable)} is given: {names.spelt(move.value)}")
        case moves.Shared():
            return sums.shared(reason, move, names)
        case moves.Centred():
            return sums.centred(reason, move, names)
        case moves.Solves():
            return solved(reason.mixture, move, names)
        case moves.Narrowed():
            return cases.narrowed(reason, move, names)
        case moves.Tried():
            return cases.tried(reason, move, names)
        case moves.Chosen():
            return cases.chosen(reason, move, names)
        case _:
            assert_never(reason)
