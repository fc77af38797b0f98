"""The families that filled grids belong to, for a whole stack at once."""

import numpy as np

from frenicle.models.checking.arithmetic import obey
from frenicle.models.constraints import Constraint
from frenicle.models.errors import InputError
from frenicle.models.families import FAMILIES, Layout
from frenicle.models.family_names import family_figure
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem, copies

MAX_UNASKED_SIDE = 32
"""A larger grid is tried as antimagic or multiplicative only if that is asked."""


def lacks_core(family: str, layout: Layout) -> bool:
    """Whether a concentric square would have no magic square inside it, as at order 4."""
    return family == "concentric" and layout.shape[0] in (2, 4)


def properties(problem: Problem, grids: Array) -> dict[str, Array]:
    """Tell which of the grids belong to each family of this shape, and which are "normal".

    A grid that repeats a value belongs to no family, unless the problem allows it. A family is
    left out at a size where its name would claim what no rule checks. Most grids are
    heterosquares, so that is said only if it was asked. Any other figure has just its own family.
    """
    ordered = np.sort(grids.reshape(len(grids), -1))
    eligible = (ordered[:, 1:] != ordered[:, :-1]).all(axis=1) | (not problem.distinct)
    normal = {"normal": (ordered == np.arange(1, ordered.shape[1] + 1)).all(axis=1)}
    if not problem.is_grid:
        if problem.figure.family is None:
            return normal
        own = family_figure(problem.figure.family, problem.figure.size, problem.figure.step)[1]
        return {problem.figure.family: eligible & obey(own, grids)} | normal
    layout = Layout((grids.shape[1], grids.shape[2]))
    modest = 2 < layout.shape[0] <= MAX_UNASKED_SIDE
    unasked = ["heterosquare"] if modest else ["heterosquare", "antimagic", "multiplicative"]
    found: dict[str, Array] = {}
    tested: dict[tuple[Constraint, ...], Array] = {}
    for name, family in FAMILIES.items():
        if name in unasked and name not in problem.family.split("+"):
            continue
        try:
            rules = list(family(layout))
        except InputError:
            continue
        if not rules or lacks_core(name, layout):
            continue
        # Most families start with the rules of an earlier one, and need only its members tested.
        known = max((k for k in tested if list(k) == rules[: len(k)]), key=len, default=())
        members = (tested[known] if known else eligible).copy()
        if members.any():
            chosen = grids if members.all() else grids[members]
            members[members] = obey([*rules[:1], *rules[max(1, len(known)) :]], chosen)
        found[name] = tested[tuple(rules)] = members
    return found | normal


def solutions_among(problem: Problem, grids: Array) -> Array:
    """Tell which of the grids have the problem's values and keep its rules."""
    ordered = np.sort(grids.reshape(len(grids), -1))
    allowed = copies(problem.values, ordered.ravel()).reshape(ordered.shape)
    used: Array | int = 1
    if not problem.repeats:
        # Number the copies of each value: 1, 2, 3...
        places = np.arange(ordered.shape[1], dtype=np.int32)
        starts = np.zeros(ordered.shape, dtype=np.int32)
        starts[:, 1:] = np.where(ordered[:, 1:] != ordered[:, :-1], places[1:], 0)
        used = places - np.maximum.accumulate(starts, axis=1) + 1
    clued = (grids == problem.clues.numbers)[:, problem.clues.given].all(axis=1)
    return np.asarray(
        (used <= allowed).all(axis=1) & clued & obey(problem.constraints, grids, problem.sum)
    )
