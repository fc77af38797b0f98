"""Finding the whole group from the projector's remainders, as is done for many equations."""

import pytest

import frenicle
from frenicle.symmetry import discovery

RING = [f"r1c{k + 1} + r1c{(k + 1) % 12 + 1} + r1c{(k + 3) % 12 + 1} = 18" for k in range(0, 12, 2)]
PROBLEMS = [
    frenicle.magic(5),
    frenicle.problem("bimagic", 4),
    frenicle.problem("cycle", 9),
    frenicle.problem("star", 7),
    frenicle.problem("triangle", 5),
    frenicle.problem("none", "1x12", rules=RING),
    frenicle.problem("none", "1x4", rules=["r1c1 + 4*r1c2 + 7*r1c3 + 11*r1c4 = 50"]),
]


@pytest.fixture
def order():
    def find(problem):
        discovery._known_chain.cache_clear()
        discovery._known_edges.cache_clear()
        return frenicle.group(problem).order

    return find


@pytest.mark.parametrize("prime", [2, 3, 5, 7, 11, discovery.PRIME])
def test_remainders_give_the_exact_group_even_by_an_unlucky_prime(monkeypatch, order, prime):
    exact = list(map(order, PROBLEMS))
    monkeypatch.setattr(discovery, "MANY", 0)
    monkeypatch.setattr(discovery, "PRIME", prime)
    assert list(map(order, PROBLEMS)) == exact


def test_a_long_cycle_needs_no_exact_projector(monkeypatch, order):
    monkeypatch.delattr(discovery, "projector")
    assert order(frenicle.problem("cycle", 210)) == 420


def test_a_large_figure_has_its_generators_in_cycles_and_no_pictures(cli):
    lines = cli("symmetry triangle 70").out.splitlines()
    assert len(lines) > 3
    assert all(line.startswith("(r") for line in lines[3:])
