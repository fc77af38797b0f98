"""A problem's hidden symmetry."""

from frenicle.api.problems import finite_problem
from frenicle.models.lowering.restating import restated
from frenicle.models.lowering.system import System
from frenicle.models.problem import Problem
from frenicle.reports.symmetry_report import Generator, Group, generator_of
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.complement import complement_holds
from frenicle.symmetry.discovery import whole_group


def group(problem: Problem) -> Group:
    """Find the problem's whole group of cell permutations, from its rules alone.

    >>> import frenicle
    >>> frenicle.group(frenicle.magic(4)).order
    32
    """
    system = System(restated(finite_problem(problem, Stop.of_call()), keep_sum=True).problem)
    chain = whole_group(system)
    generators: list[Generator] = [generator_of(move, problem) for move in chain.generators]
    return Group(chain.order, tuple(generators), complement_holds(system))
