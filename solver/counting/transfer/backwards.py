"""Walking backwards, from a solution's number to the solution.

The paths into a state are numbered: first those through its least source, and so on. A number thus
names a last state, then a source and an option of each layer, and every path has just one number.
Only some layers' states are kept if all do not fit, and the others are made again from those.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, product

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.counting.transfer.by_cell import CellWalk, Move
from frenicle.solver.counting.transfer.domains import Domains
from frenicle.solver.counting.transfer.layers import CellLayer, Layer, ValueLayer, Walk
from frenicle.solver.counting.transfer.walking import Snapshot, Walker
from frenicle.solver.runtime.stop import Stop

Sources = dict[int, list[int]]
"""Keys of the layer before, each with the options by which it may reach a state that is wanted."""


def paths(
    walk: Walk,
    ranks: Sequence[int],
    walker: Walker,
    stop: Stop,
    is_end: Callable[[int], bool] = lambda key: True,
) -> Array:
    """Return the option of each layer, for the paths that have these numbers.

    A start's weight is so many paths. Only the last states that pass `is_end` have numbers.
    """
    depth, walker = len(walk.sizes), replace(walker, memory=walker.memory // 2)
    snapshots = _reversed(walk, Snapshot(walk.start), 0, depth, walker, walker.memory, stop)
    ends = sorted((key, n) for key, n in next(snapshots).states().items() if is_end(key))
    starts = [0, *accumulate(weight for _, weight in ends)]
    places = [bisect_right(starts, rank) - 1 for rank in ranks]
    heads = [(ends[at][0], rank - starts[at]) for at, rank in zip(places, ranks, strict=True)]
    options = np.empty((len(ranks), depth), dtype=np.int64)
    for k, before in zip(reversed(range(depth)), snapshots, strict=True):
        ways = _ways_into({key for key, _ in heads}, walk.layer(k), walk.options, before, stop)
        for draw, (key, rank) in enumerate(heads):
            for source, option, weight in ways[key]:
                if rank < weight:
                    heads[draw], options[draw, k] = (source, rank), option
                    break
                rank -= weight
            else:
                raise RuntimeError("a state weighs more than its sources")
    return options


def _reversed(
    walk: Walk, first: Snapshot, at: int, end: int, walker: Walker, room: int, stop: Stop
) -> Iterator[Snapshot]:
    """Yield the states after `end` layers, and after fewer, down to the `first` after `at`."""
    kept, stride, used = {at: first}, 1, 0
    for k, snapshot in enumerate(walker.snapshots(walk, first, at, end, stop), at + 1):
        if (k - at) % stride == 0 or k == end:
            kept[k], used = snapshot, used + snapshot.size
        while used > room // 2 and 4 * stride <= end - at:
            stride *= 2
            kept = {n: each for n, each in kept.items() if (n - at) % stride == 0 or n == end}
            used = sum(each.size for each in kept.values())
    while kept:
        k, snapshot = kept.popitem()
        used -= snapshot.size
        if k == end:
            yield snapshot
        else:
            yield from _reversed(walk, snapshot, k, end, walker, room - max(0, used), stop)
        end = k - 1


def _ways_into(
    targets: Collection[int], layer: Layer, options: int, before: Snapshot, stop: Stop
) -> dict[int, list[tuple[int, int, int]]]:
    """For each target, list in order the sources and options that reach it, with their weights."""
    sources: Sources = defaultdict(list)
    if isinstance(layer, CellLayer | ValueLayer) and (
        layer.fan_in * len(targets) < 4 * options * len(before)
    ):
        undo = _undo_cell(layer) if isinstance(layer, CellLayer) else _undo_value(layer)
        for target in targets:
            stop.check()
            for key, option in undo(target):
                sources[key].append(option)
        weights = before.states(sources)
    else:
        weights = before.states()
    ways = defaultdict(list)
    for key in sorted(weights):
        stop.check()
        tried = sorted(set(sources[key])) if key in sources else range(options)
        for option, reached in layer.steps(key, tried):
            if reached in targets:
                ways[reached].append((key, option, weights[key]))
    return ways


def _undo_cell(layer: CellLayer) -> Callable[[int], Iterable[tuple[int, int]]]:
    """Make a function that gives every key and option that reaches a state, and some others."""
    entries: list[defaultdict[int | None, list[int]]] = [defaultdict(list) for _ in layer.tables]
    for table, own in zip(layer.tables, entries, strict=True):
        for entry, added in enumerate(table):
            own[added].append(entry)

    @cache
    def before(written: tuple[int, ...]) -> list[tuple[int, int]]:
        """List what the totals may have held, with the option, if they now add these to a key."""
        found = []
        for option, offsets in enumerate(layer.offsets):
            held = (
                [field.holding(e - offset) for e in own[added] if 0 <= e - offset < field.codes]
                for field, own, added, offset in zip(
                    layer.taken, entries, written, offsets, strict=True
                )
            )
            found += [(sum(each), option) for each in product(*held)]
        return found

    def undo(key: int) -> Iterator[tuple[int, int]]:
        for written in product(*(field.holdings(key) for field in layer.written)):
            rest = key - sum(written)
            yield from ((rest + held, option) for held, option in before(written))

    return undo


def _undo_value(layer: ValueLayer) -> Callable[[int], Iterable[tuple[int, int]]]:
    mask = (1 << layer.fill_bits) - 1
    after = (
        (layer.added & mask).astype(np.int64) + np.arange(len(layer.added))[:, None] & mask
    ).flat
    order = np.argsort(after)
    rising = after[order]

    @cache
    def into(fill: int) -> list[tuple[int, int]]:
        first, last = np.searchsorted(rising, [fill, fill + 1])
        return [(layer.added.flat[k], k % layer.fan_in) for k in order[first:last].tolist()]

    return lambda key: [(key - added, option) for added, option in into(key & mask)]


def by_domains(
    domains: Domains,
    sum_code: int,
    values: int,
    ranks: list[int],
    squares: Array,
    walker: Walker,
    stop: Stop,
) -> None:
    """Put in `squares` the codes of the solutions that have these rising numbers."""
    passed = done = 0
    for fixed, count in domains.counts(sum_code, values):
        if (end := bisect_left(ranks, passed + count)) > done:
            own = [rank - passed for rank in ranks[done:end]]
            options = paths(domains.walk(fixed, values), own, walker, stop)
            for variable, codes in domains.filled(fixed, options).items():
                squares[done:end, variable] = codes
        if end == len(ranks):
            return
        passed, done = passed + count, end


def by_variable(walk: CellWalk, options: Array, values: Array) -> None:
    """Put the options of a walk by cell in `values`, which has a column for each cell.

    Of several twins a layer moves the one that holds most. If that is not the layer's own, the two
    exchange their remaining cells, so each draw fills the cells in an order of its own.
    """
    left: defaultdict[int, dict[int, None]] = defaultdict(dict)
    for variable, moves in walk.moves.items():
        for move in moves:
            left[move.total][variable] = None
    draws = np.arange(len(options))
    real = np.tile(np.arange(values.shape[1]), (len(options), 1))
    held: dict[int, Array] = {}
    members: defaultdict[object, list[int]] = defaultdict(list)
    for option, (variable, moves) in zip(options.T, walk.moves.items(), strict=True):
        for move in moves:
            own = move.total
            if move.source is None:
                held[own] = np.full(len(options), move.before)
                continue
            (twins := members[move.source]).remove(own)
            greatest = np.argmax([held[total] for total in [own, *twins]], axis=0)
            for k, twin in enumerate(twins, 1):
                if len(rows := np.flatnonzero(greatest == k)):
                    cells, images = _exchange(walk.moves, left[own] | left[twin], own, twin)
                    real[rows[:, None], cells] = real[rows[:, None], images]
                    held[own][rows], held[twin][rows] = held[twin][rows], held[own][rows]
        values[draws, real[:, variable]] = option
        for move in moves:
            del left[move.total][variable]
            if move.target:
                steps = np.array([added - min(move.added) for added in move.added])
                kept = np.array([move.before if k is None else k for k in move.kept])
                entries = (held[move.total] - move.before + steps[option]).astype(np.intp)
                held[move.total] = kept[entries]
                members[move.target].append(move.total)


def _exchange(
    moves: dict[int, list[Move]], variables: Iterable[int], one: int, other: int
) -> tuple[list[int], list[int]]:
    """Pair the variables of two twins, so that exchanging both leaves the problem as it is."""
    alike: defaultdict[frozenset[tuple[int, object]], list[int]] = defaultdict(list)
    for variable in variables:
        alike[frozenset((move.total, move.added) for move in moves[variable])].append(variable)
    swap = {one: other, other: one}
    images = (alike[frozenset((swap.get(t, t), added) for t, added in kind)] for kind in alike)
    return [v for own in alike.values() for v in own], [v for own in images for v in own]
