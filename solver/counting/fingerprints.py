"""The fingerprint by which a checkpoint knows its count.

Two requests may share one only if their tallies mean the same. Stored checkpoints hold these
hashes, so a new fact may be added only where the fingerprint without it is still recognised.
"""

import hashlib
import json
from typing import Any, NamedTuple, assert_never

from frenicle.models.checking.statements import mentions_sum
from frenicle.models.constraints import (
    Among,
    Comparison,
    Compound,
    Congruent,
    Consecutive,
    Constraint,
    Different,
    Parity,
    Total,
)
from frenicle.models.figures.drawing import Drawing
from frenicle.models.polynomials import Polynomial
from frenicle.models.trees import Node, fold
from frenicle.solver.counting.request import Request
from frenicle.symmetry.structure import outline
from frenicle.symmetry.wider import WIDER


class Fingerprint(NamedTuple):
    whole: str
    """It covers all that the count depends on."""
    partial: str
    """The same as earlier releases stored it, which leaves out what S means."""


def of_search(request: Request) -> Fingerprint:
    """Return the fingerprint for any engine that searches `request.system`."""
    system, problem = request.system, request.problem
    facts: dict[str, object] = {
        "shape": problem.shape,
        "values": [str(system.scales[1].number(code)) for code in system.codes[1]],
        "copies": system.copies,
        "equations": [
            [e.cells, e.power, max(e.weights, default=0), e.which, e.share, e.constant]
            for e in system.equations
            if e.is_total
        ],
        "by_cell": request.by_cell,
        "classes": request.tries_classes,
    }
    facts |= _unusual(
        {
            "constraints": list(filter(None, map(beyond_totals, problem.constraints))),
            "figure": isinstance(problem.figure, Drawing) and [problem.figure.generators],
            "sum": not system.sums and problem.sum is not None and str(problem.sum),
            "up to": request.up_to in WIDER and request.up_to,
            "raw": request.raw_only,
            "bare": not request.symmetry,
            "sums": request.sums and list(map(str, request.sums.items)),
            "by top": request.bounds and len(request.bounds) > 1,
            "by": request.by and [fold(request.by.term, _terms_as_json, _node_as_json)],
        }
    )
    scale = system.measure.scale
    reads_sum = bool(request.sums) or any(map(mentions_sum, problem.statements))
    meaning = [str(scale.offset), str(scale.step), str(problem.sum)]
    newer: dict[str, object] = {
        "S": bool(system.sums) and reads_sum and meaning,
        "values all used by chance": request.tries_classes and request.rules is not system,
    }
    return Fingerprint(_hashed(facts | _unusual(newer)), _hashed(facts))


def beyond_totals(constraint: Constraint) -> object:
    """Return what a constraint says that the totals' equations do not, as JSON."""
    match constraint:
        case Total():
            return None
        case Comparison() | Among() | Parity() | Congruent() | Different() | Consecutive():
            name, detail = outline(constraint).kind
            terms = list(map(_terms_as_json, constraint.expressions))
            return [name, list(map(str, detail)) if isinstance(detail, tuple) else detail, terms]
        case Compound():
            terms = list(map(_terms_as_json, constraint.expressions))
            return ["Compound", fold(constraint.tree, str, _node_as_json), terms]
        case _:
            assert_never(constraint)


def _terms_as_json(polynomial: Polynomial) -> object:
    return [[monomial, str(factor)] for monomial, factor in polynomial.terms]


def _node_as_json(node: Node[Any], parts: list[object]) -> object:
    return [node.operation, list(map(str, node.numbers)), parts]


def _unusual(facts: dict[str, object]) -> dict[str, object]:
    return {name: fact for name, fact in facts.items() if fact}


def _hashed(facts: dict[str, object]) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()
