"""A problem for another solver."""

from frenicle.api.problems import cp_model, finite_problem
from frenicle.formats.write import minizinc
from frenicle.models.errors import unknown
from frenicle.models.lowering.system import System
from frenicle.models.problem import Problem
from frenicle.solver.runtime.stop import Stop


def model(problem: Problem, format: str = "minizinc") -> str:
    """Write the problem in `"minizinc"`, or as CP-SAT's `"proto"` in protobuf's text format.

    No symmetry is broken and every variable follows from the cells, so the model has as many
    solutions as the raw count. The values must be whole.

    >>> import frenicle
    >>> "constraint all_different(x);" in frenicle.model(frenicle.magic(3))
    True
    """
    if format == "proto":
        return str(cp_model(problem)[0].proto)
    if format != "minizinc":
        raise unknown("format", format, ["minizinc", "proto"])
    return minizinc.model_text(System(finite_problem(problem, Stop.of_call()), plain=True))
