"""Shrinking the clues of an impossible grid to a minimal set that conflicts.

A clue leaves the set only on a proof that the rest still conflict, so the set is a true conflict
whenever the work stops. It is minimal once each of its clues has been seen to be needed: the rest
were completed. A clue that is needed in a set is needed in every conflicting subset too.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from frenicle.models.errors import InputError, LimitError
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem
from frenicle.models.unknowns import Lettered
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import Options
from frenicle.solver.presolve.deduction import deduce
from frenicle.solver.presolve.proofs import Impossible, Overruled
from frenicle.solver.presolve.space import space_of
from frenicle.solver.runtime.stop import Stop

FIRST_SLICE = 2.0
"""Seconds for one question. Those left open are asked again later, with more time."""
MAX_EXPLAINED = 150
"""Up to this many cells, the algebra that finds a reason takes only a moment."""


@dataclass(frozen=True)
class Conflict:
    clues: Array
    """A mask of the cells whose clues or letters conflict."""
    minimal: bool
    proof: Impossible
    """It rests on those clues and no others."""


def shrink(
    problem: Problem,
    proof: Impossible,
    options: Options,
    stop: Stop,
    letters: Lettered | None = None,
) -> Conflict:
    """Drop clues while the rest still conflict.

    If the ties of some `letters` are among the rules, each cell that holds letters is a clue too.
    Dropping it drops what it ties.
    """
    lettered = np.zeros(problem.shape, dtype=bool)
    lettered.flat[list(letters.texts) if letters else []] = True
    tied = set(map(id, letters.ties if letters else ()))
    rules = tuple(rule for rule in problem.constraints if id(rule) not in tied)

    def keeping(cells: Array) -> Problem:
        ties = letters.among(cells).ties if letters else ()
        return replace(problem, clues=problem.clues.keeping(cells), constraints=(*rules, *ties))

    kept = (problem.clues.given if proof.clues is None else proof.clues) | lettered
    needed, unanswerable = np.zeros_like(kept), np.zeros_like(kept)

    def drop(cells: Array, seconds: float) -> None:
        """Drop all of `cells` if the rest still conflict, or else what can go of each half."""
        nonlocal proof
        cells = cells[kept.flat[cells]]
        if not len(cells):
            return
        stop.check()
        rest = kept.copy()
        rest.flat[cells] = False
        try:
            found = solve(keeping(rest), Stop(seconds, stop), options)
        except LimitError:
            found = None
        except InputError:
            # With fewer clues the problem is past a limit of the solver.
            found, unanswerable.flat[cells] = None, len(cells) == 1
        if isinstance(found, Impossible):
            proof = found
            kept[...] = rest if found.clues is None else found.clues | (rest & lettered)
        elif len(cells) > 1:
            for part in np.array_split(cells, 2) if len(cells) > 3 else cells[:, None]:
                drop(part, seconds)
        elif found is not None:
            needed.flat[cells] = True

    seconds = FIRST_SLICE
    with suppress(LimitError):
        while len(undecided := np.flatnonzero(kept & ~needed & ~unanswerable)):
            drop(undecided, seconds)
            seconds *= 4
    if proof.reason is None and problem.cells <= MAX_EXPLAINED:
        proof = _explained(keeping(kept), Stop())
        if isinstance(proof.reason, Overruled) and (kept & lettered).any():
            proof = Impossible(replace(proof.reason, alone=False))
    return Conflict(kept, not (kept & ~needed).any(), proof)


def _explained(problem: Problem, stop: Stop) -> Impossible:
    """Look for a simple reason why a search found no completion."""
    deduced = deduce(problem, stop)
    if isinstance(deduced, Impossible):
        return deduced
    # The sum often follows from the values, which the algebra alone does not know.
    posed = replace(problem, sum=problem.sums_from_values.get(0, problem.sum))
    space, others = space_of(posed, stop), problem.clues.given.copy()
    if not isinstance(space, Impossible):
        return Impossible()
    if space.reason or not others.any():
        return space
    others.flat[last := np.flatnonzero(others)[-1]] = False
    space = space_of(replace(posed, clues=posed.clues.keeping(others)), stop)
    if isinstance(space, Impossible) or not space.forced.flat[last]:
        return Impossible()
    return Impossible(
        Overruled(last, space.grid(space.lattice.origin).flat[last], not others.any())
    )
