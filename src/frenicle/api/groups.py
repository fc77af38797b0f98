"""A problem's hidden symmetry."""

from dataclasses import dataclass

from frenicle.api.problems import finite_problem
from frenicle.models.lowering.restating import restated
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.complement import complement_holds
from frenicle.symmetry.discovery import whole_group
from frenicle.symmetry.words import cycles, describe


@dataclass(frozen=True)
class Generator:
    """A permutation of cells: what becomes of the grid 1, 2, 3... in reading order."""

    grid: tuple[tuple[int, ...], ...]
    description: str


@dataclass(frozen=True)
class Group:
    """The permutations of cells that keep a problem's rules and clues."""

    order: int
    generators: tuple[Generator, ...]
    complement: bool
    """Whether replacing each value v by least + greatest − v is known to keep them too."""


def group(problem: Problem) -> Group:
    """The problem's whole group of cell permutations, found from its rules alone.

    >>> import frenicle
    >>> frenicle.group(frenicle.magic(4)).order
    32
    """
    system = System(restated(finite_problem(problem, Stop.of_call()), keep_sum=True).problem)
    chain = whole_group(system)
    generators = [_generator(move, problem) for move in chain.generators]
    return Group(chain.order, tuple(generators), complement_holds(system))


def _generator(move: Array, problem: Problem) -> Generator:
    grid = problem.filled(move.reshape(problem.shape) + 1)
    words = describe(grid.numbers - 1) if problem.is_grid else cycles(move, problem.figure)
    return Generator(tuple(tuple(map(int, filter(None, row))) for row in grid.tolist()), words)
