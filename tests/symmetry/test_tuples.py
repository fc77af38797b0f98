"""Orbits of tuples of cells, and their views, against groups that are listed whole."""

import random
from collections import Counter

import numpy as np
import pytest
from seeds import seeds
from small_groups import closure, image, random_group, random_moves

from frenicle.symmetry.tuples import Orbit, views_of


@seeds(12, 200)
def test_an_orbit_has_each_image_once_with_a_witness(seed):
    chain, whole = random_group(seed)
    cells = random.Random(seed).sample(range(chain.cells), 3)
    orbit = Orbit(cells, chain)
    tuples = list(map(tuple, orbit.tuples.tolist()))
    assert sorted(tuples) == sorted({image(move, cells) for move in whole})
    places = orbit.places(orbit.tuples[::-1])
    assert places.tolist() == list(range(len(tuples)))[::-1]
    for place, witness in zip(places, map(tuple, orbit._witnesses(places).tolist()), strict=True):
        assert witness in whole and image(witness, cells) == tuples[place]


@seeds(6, 200)
def test_the_order_of_cells_that_are_alike_is_dropped(seed):
    chain, whole = random_group(seed)
    wanted = {(*sorted(move[:2]), move[3]) for move in whole}
    found = Orbit([0, 1, 3], chain, alike=[[0, 1]]).tuples.tolist()
    assert sorted(map(tuple, found)) == sorted(wanted)


@pytest.mark.parametrize("cell", [None, 1])
@seeds(6, 200)
def test_each_view_stands_for_equally_many_elements(seed, cell):
    chain, whole = random_group(seed)
    moves, rule = sorted(closure(random_moves(seed)[:1])), [0, 2]
    orbit = Orbit(rule, chain)
    views = views_of(np.array(rule), orbit, np.array(moves), cell, chain)
    wanted = Counter(
        (frozenset(image(image(element, move), rule) for move in moves), cell and element[cell])
        for element in whole
    )
    seen = [frozenset(map(tuple, orbit.tuples[places].tolist())) for places in views.members]
    cells = [None] * len(seen) if cell is None else views.cells.tolist()
    assert dict.fromkeys(zip(seen, cells, strict=True), views.weight) == wanted
    assert len(seen) == len(wanted)
