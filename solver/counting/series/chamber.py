"""The series of a cone whose symmetry is too great to triangulate it, from one chamber.

A ladder is a list of cells whose values the cone's reflections put in any order, without moving
the differences on another ladder. The even rows of a `blocks` grid give one. The chamber is
where every ladder falls, and a wall is where two of its neighbours are equal. By inclusion and
exclusion over the sets J of walls, the cone's series is

    Σ (−1)^|J| × (the number of ways to order the ladders, if J ties them) × H(the face on J).

Suppose that all the chamber's rays have one degree d, and that every inequality is 0 or 1 on each.
Take a ray r of a face F. The points of F on none of the facets that miss r are r + F, so

    (1 − t^d) H(F) = H(the union of those facets),

and inclusion and exclusion turns that union into smaller faces. A face is a bit mask of its rays.
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise, product

import numpy as np
from flint import fmpz_poly

from frenicle.models.numbers import Array
from frenicle.solver.counting.series.cones import Cone, keeps, projector
from frenicle.solver.counting.series.normaliz import Normaliz
from frenicle.solver.counting.series.tallies import Term
from frenicle.solver.runtime.stop import Stop

MAX_WALLS = 20


@dataclass(frozen=True)
class Chamber:
    degree: int
    rays: int
    facets: list[int]
    """For each inequality, the rays on which it is 0."""
    ladders: list[list[int]]
    """The same, for each wall of each ladder."""

    def terms(self, stop: Stop) -> list[Term]:
        """Each face's series is held as a polynomial in 1 / (1 − t^d)."""
        missing = [[f for f in self.facets if not f >> r & 1] for r in range(self.rays)]
        known = {0: fmpz_poly([1])}

        def series(face: int) -> fmpz_poly:
            if face not in known:
                stop.check()
                rest = {face: 1}
                for facet in missing[face.bit_length() - 1]:
                    for part, weight in list(rest.items()):
                        if weight:
                            rest[part & facet] = rest.get(part & facet, 0) - weight
                del rest[face]
                known[face] = combined(rest).left_shift(1) * -1
            return known[face]

        def combined(weights: dict[int, int]) -> fmpz_poly:
            return sum((series(face) * w for face, w in weights.items() if w), fmpz_poly())

        faces = Counter({(1 << self.rays) - 1: 1})
        for walls in self.ladders:
            above, faces = faces, Counter()
            for tied in product((False, True), repeat=len(walls)):
                stop.check()
                on, ways = -1, math.factorial(len(walls) + 1) * (-1) ** sum(tied)
                for wall, is_tied in zip(walls, tied, strict=True):
                    on &= wall if is_tied else -1
                for _, run in groupby(tied):
                    ways //= math.factorial(sum(run) + 1)
                for face, weight in above.items():
                    faces[face & on] += weight * ways
        return [([int(c)], [self.degree] * k, 0) for k, c in enumerate(combined(faces).coeffs())]


def find_chamber(cone: Cone, normaliz: Normaliz, stop: Stop) -> Chamber | None:
    """The chamber of a cone, if it has rays of the kind supposed."""
    cells, sides = cone["index"], len(cone["inequalities"]) // cone["index"]
    if cone["affine"] or not cone["plain"]:
        return None
    gram = projector(cone)
    ladders = _ladders(cone, gram, stop)
    walls = [pair for ladder in ladders for pair in pairwise(ladder)]
    # A cell that some wall's reflection makes smaller is never the least, and so on.
    roots = np.array([gram[a] - gram[b] for a, b in walls]).reshape(len(walls), cells)
    needed = np.concatenate([(roots <= 0).all(axis=0), (roots >= 0).all(axis=0)][:sides])
    unit = np.identity(cells + 1, dtype=np.int64)
    forms = np.vstack(
        [*(unit[a] - unit[b] for a, b in walls), np.array(cone["inequalities"])[needed]]
    )
    rays = normaliz.ask("rays", {**cone, "inequalities": forms.tolist()}, stop)
    if len({ray[-1] for ray in rays}) != 1:
        return None
    values = np.array(rays, dtype=object) @ forms.T
    if values.max() > 1:
        return None
    # The last ray of a face is the one taken, and the fewer facets it misses the better.
    values = np.array(sorted(values.tolist(), key=lambda row: (-sum(row), row)))
    facets = [sum(1 << r for r in np.flatnonzero(column == 0).tolist()) for column in values.T]
    each = iter(facets)
    on_walls = [[next(each) for _ in ladder[1:]] for ladder in ladders]
    return Chamber(rays[0][-1], len(rays), facets, on_walls)


def _ladders(cone: Cone, gram: Array, stop: Stop) -> list[list[int]]:
    """Greedily. A root is the difference of two cells' rows of the projector onto the solutions."""
    rows, by_sum = gram.tolist(), len(cone["inequalities"]) == len(gram)
    places = {tuple(row): cell for cell, row in enumerate(rows)}
    if len(places) < len(gram):
        return []
    ladders: list[list[int]] = []

    def extends(ladder: list[int], cell: int) -> bool:
        *before, last = ladder
        # The new root must be at right angles to the others, and leave the ladder's start alone.
        if (
            sum(map(len, ladders)) - len(ladders) == MAX_WALLS
            or rows[last][last] != rows[cell][cell]
            or any(rows[last][a] != rows[cell][a] for a in before)
            or any(rows[a][cell] != rows[b][cell] for a, b in pairwise(ladder))
            or any(
                rows[a][last] - rows[a][cell] != rows[b][last] - rows[b][cell]
                for other in ladders
                if other is not ladder
                for a, b in pairwise(other)
            )
        ):
            return False
        root = gram[last] - gram[cell]
        # By sum, cells that are simply alike make the cone no harder to triangulate.
        if sorted(root) != sorted(-root) or (by_sum and np.count_nonzero(root) == 2):
            return False
        shifts = np.outer(root, root)
        move = [places.get(tuple(row)) for row in (gram - shifts // root[last]).tolist()]
        if None in move or (shifts % root[last]).any():
            return False
        return keeps(cone["equations"], np.array([move]))

    for first, second in combinations(range(len(gram)), 2):
        stop.check()
        if extends([first], second):
            ladders.append(ladder := [first, second])
            for cell in range(second + 1, len(gram)):
                if extends(ladder, cell):
                    ladder.append(cell)
    return ladders
