"""The order in which the methods of completion take their turns in each round.

Each method states its own refusal and budget, beside its code. A method that is listed twice has
its turn at the one place or the other, according to the task.
"""

from frenicle.solver.completion.methods import (
    batches,
    cells,
    contradiction,
    disguises,
    pinning,
    relaxation,
    sat,
    sifted,
    subsets,
    sweeping,
)
from frenicle.solver.completion.methods.annealing import method as annealing
from frenicle.solver.completion.methods.beam import method as beam
from frenicle.solver.completion.methods.exchanges import method as exchanges
from frenicle.solver.completion.methods.tabu import method as tabu
from frenicle.solver.completion.methods.trees import method as trees

_FOR_TOTALS = [
    disguises.FIRST,
    sweeping.FOR_LARGE,
    subsets.METHOD,
    exchanges.METHOD,
    relaxation.METHOD,
    trees.FOR_TIGHT,
    beam.METHOD,
    tabu.METHOD,
    trees.FOR_ROOMY,
    batches.METHOD,
    sweeping.FOR_SMALL,
]

METHODS = {
    "auto": [
        *_FOR_TOTALS,
        pinning.around([*_FOR_TOTALS, disguises.LATER]),
        sifted.METHOD,
        annealing.METHOD,
        cells.METHOD,
        sat.FOR_SMALL,
        disguises.LATER,
        contradiction.METHOD,
        sat.FOR_LARGE,
    ],
    "cpsat": [sat.ALONE],
}
"""The methods that each engine uses."""
