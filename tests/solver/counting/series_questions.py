"""Questions for the series engine, and the way to run one."""

import json
from collections import Counter
from contextlib import closing

import numpy as np

from frenicle.models.lowering.system import System
from frenicle.models.making import make_problem
from frenicle.solver.counting.series.cost import refusal
from frenicle.solver.counting.series.plan import Plan
from frenicle.solver.counting.series.question import Question
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.discovery import whole_group
from frenicle.symmetry.group import Chain


def family(name, size, *, least=1, distinct=True, by="sum", classes=False):
    """Each rule's cells have their share of the one sum, which is a block's or else a row's."""
    problem = make_problem(name, size)
    groups = [cells for rule in problem.totals for cells in rule.groups.cells().tolist()]
    line = 4 if name == "blocks" else problem.shape[1]
    equations = [
        [*(line * np.bincount(cells, minlength=problem.cells)).tolist(), -len(cells), 0]
        for cells in groups
    ]
    group = whole_group(System(problem)) if distinct or classes else Chain(problem.cells)
    geometric = problem.figure.moves()
    return Question(
        problem.cells, equations, least, distinct, by, geometric, group, group if classes else None
    )


def rules(cells, *equations, least=0, distinct=False, by="sum"):
    """Equations with no symmetry claimed."""
    return Question(cells, equations, least, distinct, by, np.arange(cells)[None], Chain(cells))


def solved(question):
    """The plan and its total, which has been through JSON as it would in a checkpoint."""
    assert refusal(question) is None
    total = Counter()
    with closing(Plan(question, None, Stop())) as plan:
        for piece in range(plan.pieces):
            total.update(plan.tally(piece, Stop()))
    return plan, json.loads(json.dumps(total))


def counts(question, indexes):
    plan, total = solved(question)
    return plan.terms(total, indexes)


def formulas(question):
    plan, total = solved(question)
    return plan.formulas(total)
