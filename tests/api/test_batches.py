"""Arrays of squares, sorted lists, and lists at a range of sums or under a bound."""

from fractions import Fraction

import numpy as np
import pytest
from seeds import one_in
from test_sifting import least, solutions_of

import frenicle
from frenicle.solver.counting import listing


def grids(found):
    return [tuple(map(tuple, square)) for square in found]


@pytest.mark.parametrize("engine", ["auto", "blocks", "cpsat"])
@pytest.mark.parametrize("up_to", ["none", "dihedral"])
@one_in(3)
def test_a_sorted_list_is_the_same_by_any_engine_and_in_any_room(engine, up_to, monkeypatch):
    monkeypatch.setattr(listing, "SORTED_BYTES", 9 * (200 if up_to == "none" else 47))
    wanted = sorted(least(solutions_of("blocks", 3, "1..9"), up_to, 10))
    how = {"engine": engine, "up_to": up_to, "sorted": True}
    assert grids(frenicle.solutions(frenicle.blocks(3), **how)) == wanted
    assert grids(frenicle.solutions(frenicle.blocks(3), limit=3, **how)) == wanted[:3]


def test_frenicles_first_and_last_squares(cli):
    found = list(frenicle.solutions(frenicle.magic(4), sorted=True))
    assert found == sorted(frenicle.solutions(frenicle.magic(4))) and len(found) == 880
    assert found[0] == [[1, 2, 15, 16], [12, 14, 3, 5], [13, 7, 10, 4], [8, 11, 6, 9]]
    assert found[0] <= found[0] < found[1].tolist() and found[-1] > found[0]
    assert cli("list magic 4 --sorted --limit 1 --format json").json["grid"] == found[0]
    with pytest.raises(TypeError):
        found[0] < 3  # noqa: B015


def test_wide_and_negative_values_sort_by_size():
    problem = frenicle.problem("none", "1x3", values=[-5, 0, 251, 256, 70_000])
    found = grids(frenicle.solutions(problem, up_to="none", sorted=True))
    assert found == sorted(set(found)) and len(found) == 60


def test_batches_hold_the_squares_of_a_list():
    problem = frenicle.blocks(4)
    whole = np.concatenate(list(frenicle.batches(problem)))
    assert whole.dtype == np.int64 and whole.tolist() == list(frenicle.solutions(problem))
    assert len(np.unique(whole, axis=0)) == frenicle.count(problem).distinct
    assert all(frenicle.canonical(square) == square for square in whole[::50])
    (halves,) = frenicle.batches(frenicle.magic(3, values=[Fraction(k, 2) for k in range(1, 10)]))
    assert halves[0, 1, 1] == Fraction(5, 2)


@pytest.mark.parametrize(
    "options",
    [
        "blocks 3 --values positive --sum 16..19",
        "blocks 3 --sum 17,19,24 --rule 'r1c1 < r2c2'",
        "magic 3 --bound 10..13",
        "magic 3 --bound 4",
        "semimagic 3 --repeats --bound 3 --sum 4..6 --up-to torus",
    ],
)
def test_a_list_has_as_many_squares_as_the_count(cli, options):
    lines = cli(f"list {options} --format json").out.splitlines()
    assert len(set(lines)) == len(lines) == cli(f"count {options} --format json").json["classes"]
