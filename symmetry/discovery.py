"""Finding a problem's whole group of cell permutations from its equations alone.

A permutation keeps the space that the equations span exactly when it commutes with the
orthogonal projector onto that space. So the group is that of the complete graph on the cells
whose edges are coloured by the projector's exact entries. The sums and the constant 1 are extra
coordinates that no permutation moves; their entries colour the nodes.

With hundreds of equations the exact entries can have hundreds of digits. Their remainders by a
prime then serve as colours, once the symmetries that those allow are seen to keep the equations.

Products are equations too, in the primes' exponents. Other statements add nodes of their own to the
graph: see `structure.py`.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from frenicle.models.constraints import STATEMENTS, Total
from frenicle.models.errors import InputError
from frenicle.models.interruption import heed_stop
from frenicle.models.lowering.algebra import echelon, projector
from frenicle.models.lowering.system import System
from frenicle.models.numbers import Array
from frenicle.symmetry.group import MAX_GROUP_CELLS, Chain, Link, Transversals, joined
from frenicle.symmetry.structure import Structure

if TYPE_CHECKING:
    import networkx as nx

MATCHED = 16
"""No more cells than this are left to networkx's matcher at one time."""
MAX_NODES = 2048
"""The limit on the graph's extra nodes: one for each statement, expression and product."""
MANY = 200
"""With more equations and more free cells than this, remainders are tried before exact entries."""
PRIME = 2**61 - 1


def group_refusal(system: System) -> str | None:
    """Say why the whole group cannot be found, or return None if it can."""
    if not system.problem.has_only((Total, *STATEMENTS)):
        return "the whole group is not found for every kind of constraint in this problem"
    if system.cells > MAX_GROUP_CELLS:
        return (
            f"the whole group is found for {MAX_GROUP_CELLS:,} cells at most, not {system.cells:,}"
        )
    if system.problem.statements and len(_structure(system).links[0]) > MAX_NODES:
        return f"the whole group is found for rules of {MAX_NODES:,} parts at most"
    return None


def whole_group(system: System, order: Sequence[int] = (), fixing: Sequence[int] = ()) -> Chain:
    """Find the group, as a stabiliser chain whose base follows `order` or the reading order.

    It holds only the permutations that leave the cells `fixing` in their places.
    """
    if reason := group_refusal(system):
        raise InputError(reason)
    return _known_chain(system, tuple(order or range(system.cells)), tuple(fixing))


def stabiliser_generators(system: System, cells: Sequence[int]) -> Sequence[Array]:
    """Find strong generators, for the reading order, of the permutations that fix these cells."""
    return _chain(_known_edges(system), range(system.cells), cells).generators


def group_keeping(rows: Array, cells: int) -> Chain:
    """Find the group of linear equations, whose columns are the cells and then any that stay."""
    return _chain(_edge_colours(rows, cells, 1), range(cells), ())


def automorphisms(colours: Array) -> Sequence[Array]:
    """Find generators of the permutations that keep a symmetric matrix of small whole numbers."""
    return _chain(_stirred(colours.astype(np.uint64)), range(len(colours)), ()).generators


@lru_cache(maxsize=4)
def _known_chain(system: System, order: tuple[int, ...], fixing: tuple[int, ...]) -> Chain:
    return _chain(_known_edges(system), order, fixing)


@lru_cache(maxsize=2)
def _known_edges(system: System) -> Array:
    structure, n = _structure(system), system.cells
    edges = _edge_colours(structure.linear, n, len(system.codes))
    if len(structure.products):
        own, others = _numbered(edges), _numbered(_edge_colours(structure.products, n, 1))
        edges = _stirred((own * (others.max() + 1) + others).astype(np.uint64))
    if not structure.outlines:
        return edges
    colours, links = structure.links
    names: dict[object, int] = {}
    graph = np.pad(1 + _numbered(edges), (0, len(colours)))
    nodes = [(at, at, ("node", colour)) for at, colour in enumerate(colours, n)]
    for start, end, colour in nodes + links:
        graph[start, end] = graph[end, start] = n * n + 1 + names.setdefault(colour, len(names))
    return _stirred(graph.astype(np.uint64))


@lru_cache(maxsize=2)
def _structure(system: System) -> Structure:
    return Structure(system, system.equations)


def _chain(edges: Array, order: Sequence[int], fixing: Sequence[int]) -> Chain:
    """Find the group of a coloured graph. `order` lists the cells; later nodes follow them."""
    colours, n = edges.diagonal().copy(), len(order)
    colours[list(fixing)] = np.arange(len(fixing))
    colours, steps = _refined(edges, colours), []
    for cell in order:
        if (colours == colours[cell]).sum() > 1:
            steps.append((cell, colours, colours := _pinned(edges, colours, cell)))
    # From the last base cell back, so that each level reuses the generators below it.
    generators: list[Array] = []
    orbit, levels = np.arange(n), []
    for cell, colours, pinned in reversed(steps):
        tried = [cell]
        for other in np.flatnonzero(colours[:n] == colours[cell]).tolist():
            if (orbit[tried] != orbit[other]).all():
                if (found := _match(edges, colours, pinned, cell, other)) is None:
                    tried.append(other)
                else:
                    generators.append(found[:n])
                    orbit = joined(orbit, found[None, :n])
        if (size := int((orbit == orbit[cell]).sum())) > 1:
            levels.append(Link(cell, len(generators), size))
    base = [level.cell for level in reversed(levels)]
    return Chain(n, Transversals(generators, levels[::-1]), base, generators[::-1])


def _edge_colours(rows: Array, n: int, powers: int) -> Array:
    """Colour the graph on n cells so that its symmetries are just those of the equations."""
    if MANY < len(rows) < rows.shape[1] - MANY:
        # Remainders keep every true symmetry, but by a coincidence could allow others.
        basis = echelon(rows)[0]
        if (remainders := _projector_remainders(basis)) is not None:
            edges = _coloured_by(remainders, n, powers)
            if _all_keep(_chain(edges, range(n), ()).generators, rows, len(basis), powers):
                return edges
    return _coloured_by(projector(rows), n, powers)


def _projector_remainders(basis: Array) -> Array | None:
    """Work out the projector onto the rows modulo PRIME, unless PRIME divides its denominator."""
    from flint import nmod_mat

    own = nmod_mat(len(basis), basis.shape[1], (basis % PRIME).ravel().tolist(), PRIME)
    try:
        solved = (own * own.transpose()).solve(own)
    except ZeroDivisionError:
        return None
    heed_stop()
    entries = np.fromiter(map(int, (own.transpose() * solved).entries()), dtype=np.int64)
    return entries.reshape(basis.shape[1], -1)


def _all_keep(moves: Sequence[Array], rows: Array, rank: int, powers: int) -> bool:
    """Say, by exact arithmetic, whether each move keeps the space that the rows span."""
    known = set(map(tuple, rows.tolist()))
    for move in moves:
        heed_stop()
        n = len(move)
        columns = [power * n + cell for power in range(powers) for cell in move.tolist()]
        moved = rows[:, [*columns, *range(powers * n, rows.shape[1])]]
        new = [row for row in moved.tolist() if tuple(row) not in known]
        if new and len(echelon(np.vstack([rows, np.array(new, dtype=object)]))[0]) > rank:
            return False
    return True


def _coloured_by(projection: Array, n: int, powers: int) -> Array:
    """Make scrambled words that are equal just where the entries are. The diagonal is the nodes."""
    entries = _numbered(projection)[: powers * n]
    edges = np.zeros((n, n), dtype=np.int64)
    for i, j in np.ndindex(powers, powers):
        layer = entries[i * n : i * n + n, j * n : j * n + n]
        edges = _numbered(edges * (entries.max() + 1) + layer) if i or j else layer.copy()
    nodes = np.hstack([edges.diagonal()[:, None], *entries[:, powers * n :].reshape(powers, n, -1)])
    np.fill_diagonal(edges, edges.max() + 1 + np.unique(nodes, axis=0, return_inverse=True)[1])
    return _stirred(edges.astype(np.uint64))


def _numbered(entries: Array) -> Array:
    """Replace the entries by small integers that are equal just where they were."""
    if entries.dtype != object:
        return np.searchsorted(np.unique_counts(entries).values, entries)
    names: dict[int, int] = {}
    return np.reshape(
        [names.setdefault(entry, len(names)) for entry in entries.flat], entries.shape
    )


def _stirred(words: Array) -> Array:
    """Scramble 64-bit words, one to one, so that different words stay different."""
    for _ in range(2):
        words = (words + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        words ^= words >> np.uint64(31)
    return words


def _refined(edges: Array, colours: Array) -> Array:
    """Split the colours by what each cell sees of the others, until nothing more splits.

    The new colours are hashes. A collision would slow the matcher but could not mislead it.
    """
    heed_stop()
    kinds = 0
    while kinds < (kinds := len(set(colours.tolist()))):
        colours = _stirred(colours)
        colours += edges @ colours
    return colours


def _pinned(edges: Array, colours: Array, cell: int) -> Array:
    return _refined(edges, colours + (np.arange(len(colours)) == cell))


def _match(edges: Array, colours: Array, pinned: Array, cell: int, other: int) -> Array | None:
    """Find a symmetry that keeps the colours and takes `cell` to `other`, if there is one."""
    for move in _pairings(edges, pinned, _pinned(edges, colours, other)):
        if np.array_equal(colours[move], colours) and move[cell] == other:
            moved = np.flatnonzero(move != np.arange(len(move)))
            sides = (edges, edges.T)
            if all(np.array_equal(side[move[moved]][:, move], side[moved]) for side in sides):
                return move
    return None


def _pairings(edges: Array, left: Array, right: Array) -> Iterator[Array]:
    """Yield permutations that carry one colouring to the other, with every symmetry that does.

    The first keeps cells of one colour in their order, and is nearly always right. The matcher
    backtracks for minutes on the graph of an order-9 square. So while many cells are still alike,
    pin one to each of its possible images and refine again.
    """
    if not np.array_equal(np.sort(left), np.sort(right)):
        return
    move = np.empty(len(left), dtype=np.intp)
    move[np.argsort(left, kind="stable")] = np.argsort(right, kind="stable")
    yield move.copy()
    _, _, kinds, counts = np.unique_all(left)
    alike = np.flatnonzero(counts[kinds] > 1)
    if len(alike) > MATCHED:
        pinned = _pinned(edges, left, alike[0])
        for image in np.flatnonzero(right == left[alike[0]]).tolist():
            yield from _pairings(edges, pinned, _pinned(edges, right, image))
        return
    if not len(alike):
        return
    import networkx as nx

    matcher = nx.isomorphism.GraphMatcher(
        _graph(edges, left), _graph(edges, right), node_match=dict.__eq__, edge_match=dict.__eq__
    )
    for mapping in matcher.isomorphisms_iter():
        move[list(mapping)] = list(mapping.values())
        yield move


def _graph(edges: Array, colours: Array) -> "nx.Graph[int]":
    """Make a graph of the cells that share a colour, with the edges that tell them apart.

    Between two colours, the commonest kind of edge is left out: it goes without saying.
    """
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    kinds, counts = np.unique(colours, return_counts=True)
    groups = [np.flatnonzero(colours == kind) for kind in kinds[counts > 1]]
    both_ways = edges + edges.T
    for k, group in enumerate(groups):
        graph.add_nodes_from(group.tolist(), colour=k)
        for partners in groups[: k + 1]:
            block = both_ways[group][:, partners]
            sorts, times = np.unique(block, return_counts=True)
            rare = (block != sorts[times.argmax()]) & (group[:, None] != partners)
            graph.add_edges_from(
                (int(group[i]), int(partners[j]), {"colour": int(block[i, j])})
                for i, j in np.argwhere(rare)
            )
    return graph
