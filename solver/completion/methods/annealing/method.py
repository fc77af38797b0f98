"""Completion by annealing, which takes any figure and all linear rules but proves nothing."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from frenicle.models.constraints import STATEMENTS, Total
from frenicle.models.lowering.system import MAX_SOLVER_CELLS
from frenicle.models.numbers import Array
from frenicle.solver.completion.methods.annealing.forms import Demands, UnfitError
from frenicle.solver.completion.outcome import Solved
from frenicle.solver.completion.task import MAX_TRIVIAL_BLANKS, Task
from frenicle.solver.completion.turns import Method, Round, Turn

STEPS_A_SECOND = 3 * 10**6
STEPS_A_BLANK = 50_000
"""Before a fresh start."""
SCHEDULES = np.linspace(0.5, 0.3, 8), np.linspace(0.2, 0.1, 8)
"""Equations yield to the hotter, and totals that must differ to the colder."""
SHARE = 20
"""Its effort, in rounds' efforts, where the rules have no structure to search by."""
MAX_WAITING_BLANKS = 400
"""With no more blanks than this it waits a round, which spares easy figures a compile."""


class Tables(NamedTuple):
    """The kernel's arrays that are the same at every start."""

    cells: list[int]
    forms: Array
    sitters: Array
    terms: tuple[Array, Array]
    uses: tuple[Array, Array]
    layers: Array


def refusal(task: Task) -> str | None:
    if task.options.avoid is not None:
        return "it cannot avoid a solution"
    if task.count <= MAX_TRIVIAL_BLANKS:
        return "so few blanks are not worth a compile"
    if not task.is_unusual:
        return "it is slow at plain totals"
    if task.has_side_rules and task.problem.cells > MAX_SOLVER_CELLS:
        return f"it takes {MAX_SOLVER_CELLS:,} cells at most"
    return None


def budget(task: Task, this_round: Round) -> float:
    if task.has_side_rules:
        return this_round.effort if this_round.is_late else 0
    if this_round.number == 0 and task.count <= MAX_WAITING_BLANKS:
        return 0
    return SHARE * this_round.effort


def attempt(task: Task, turn: Turn) -> Solved | None:
    if not (tables := task.kept(_tables)):
        return None
    from frenicle.solver.completion.methods.annealing.kernel import settle

    cells, _, _, terms, uses, layers = tables
    blanks, values, rng = len(cells), layers[0], turn.rng
    steps = int(turn.effort * STEPS_A_SECOND) // len(SCHEDULES)
    run = min(steps, STEPS_A_BLANK * blanks)
    for heats in SCHEDULES * (steps // run):
        dealt = rng.choice(len(values), blanks, replace=task.problem.repeats)
        holders = np.full(0 if task.problem.repeats else len(values), -1)
        if len(holders):
            holders[dealt] = np.arange(blanks)
        forms, sitters, places = _start(tables, dealt)
        state = rng.integers(1, 2**63, size=1, dtype=np.uint64)
        arrays = forms, sitters, terms, uses, layers, places, holders
        if settle(*arrays, blanks, heats, run // len(heats), state, turn.stop.flag):
            codes = np.zeros(task.system.cells, dtype=np.int64)
            codes[list(task.system.clues)] = list(task.system.clues.values())
            codes[cells] = values[places[:blanks]]
            return Solved(task.system.grids(codes[None])[0])
        turn.stop.check()
    return None


def _tables(task: Task) -> Tables | None:
    try:
        demands = Demands(task)
    except UnfitError:
        return None
    system = task.system
    spare = np.searchsorted(system.codes[1], system.scales[1].codes(task.spare().tolist()))
    users: list[dict[int, int]] = [{} for _ in range(demands.unknowns)]
    for index, form in enumerate(demands.forms):
        for unknown, weight in form.weights.items():
            users[unknown][index] = weight
    return Tables(
        demands.cells,
        np.array([(*form.demand, form.constant) for form in demands.forms]),
        np.array(demands.sitters, dtype=np.int32),
        _packed(form.weights for form in demands.forms),
        _packed(users),
        np.array(demands.layers).take(spare, axis=1),
    )


def _packed(lists: Iterable[dict[int, int]]) -> tuple[Array, Array]:
    rows: list[tuple[int, int]] = []
    starts = [0]
    for each in lists:
        rows += each.items()
        starts.append(len(rows))
    return np.array(starts), np.array(rows)


def _start(tables: Tables, dealt: Array) -> tuple[Array, Array, Array]:
    """Make the forms, sitters and places. A free integer starts where its forms want it."""
    from frenicle.solver.completion.methods.annealing.kernel import (
        FIRST_SEAT,
        HIGH,
        LAYER,
        LOW,
        SEATS,
        VALUE,
    )

    forms, sitters, (starts, rows) = tables.forms.copy(), tables.sitters.copy(), tables.uses
    places = np.zeros(len(starts) - 1, dtype=np.int64)
    places[: len(dealt)] = dealt
    used, weights = rows[: starts[len(dealt)]].T
    held = np.repeat(dealt, np.diff(starts[: len(dealt) + 1]))
    np.add.at(forms[:, VALUE], used, weights * tables.layers[forms[used, LAYER], held])
    for free in range(len(dealt), len(places)):
        used, weights = rows[starts[free] : starts[free + 1]].T
        if len(used):
            gaps = (forms[used, LOW] + forms[used, HIGH]) / 2 - forms[used, VALUE]
            places[free] = round((gaps / weights).mean())
            forms[used, VALUE] += weights * places[free]
    seated = forms[forms[:, SEATS] > 0]
    np.add.at(sitters, seated[:, FIRST_SEAT] + seated[:, VALUE] % seated[:, SEATS], 1)
    return forms, sitters, places


METHOD = Method(
    name="annealing", attempt=attempt, kinds=(Total, *STATEMENTS), refusal=refusal, budget=budget
)
