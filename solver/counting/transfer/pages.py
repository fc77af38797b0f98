"""Holding millions of states in pages of one pool, and taking them through layers on threads.

A bucket's pages are given back as soon as it has been merged, and serve the next layer. So the pool
holds little more than the states of one layer.
"""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.counting.transfer import kernel
from frenicle.solver.counting.transfer.kernel import Coded
from frenicle.solver.counting.transfer.layers import States
from frenicle.solver.runtime.scheduler import running
from frenicle.solver.runtime.stop import Stop

PAGE_WORDS = 1024
MIN_PAGES = 256
"""However little memory is allowed, the pool has this many pages, which are then short."""
BUCKET_ROWS = 8192
"""About the rows in a bucket, so that its table fits a processor's cache."""
MAX_BUCKETS = 16384
PAGES_A_CALL = 256
"""So many pages are merged between two looks at the stop."""
FREE, TOP_WORDS = 0, 1
"""Two of the `notes` that `kernel.scatter` keeps."""


class NoRoomError(Exception):
    """There are too many states, before the layer that was being taken or `after` it."""

    def __init__(self, after: bool) -> None:
        self.after = after


class Share(NamedTuple):
    """The states whose hash, under `mask`, is `value`."""

    mask: int = 0
    value: int = 0


@dataclass(frozen=True)
class Paged:
    """States that have been dealt to the buckets of their next layer."""

    layer: Coded
    weight_words: int
    weight_bits: int
    """No weight has more."""
    spans: Array
    """Each page's first and last place in the pool, bucket by bucket."""
    starts: Array
    """Where each bucket's pages start among those, and where the last one's end."""

    def __len__(self) -> int:
        return int(np.diff(self.spans).sum()) // (self.layer.shape.key_words + self.weight_words)


class PagePool:
    def __init__(self, memory: int, workers: int, least_page: int) -> None:
        """It takes no more than `memory` bytes. A page must have `least_page` words or more."""
        self.table_bytes = max(memory // 4 // workers, 1024 * least_page)
        words = memory * 3 // 4 // 8
        self.page_words = max(least_page, min(PAGE_WORDS, words // MIN_PAGES))
        self.words = _reserved(max(words // self.page_words, MIN_PAGES * workers), self.page_words)
        self.owners = np.zeros(len(self.words) // self.page_words, dtype=np.int64)
        self._free: list[int] = []
        self._fresh, self._lock = 0, threading.Lock()
        self._hands = [_Hand(self) for _ in range(workers)]

    def take(self, count: int) -> list[int]:
        with self._lock:
            short = max(0, count - len(self._free))
            if self._fresh + short > len(self.owners):
                raise NoRoomError(after=True)
            pages = [
                *range(self._fresh + short - 1, self._fresh - 1, -1),
                *self._free[len(self._free) - count + short :],
            ]
            del self._free[len(self._free) - count + short :]
            self._fresh += short
        return pages

    def give_back(self, spans: Array) -> None:
        with self._lock:
            self._free += (spans[:, 0] // self.page_words).tolist()

    def paged(self, states: States, layer: Coded, share: Share) -> Paged:
        words, bits = layer.shape.key_words, max(states.values()).bit_length()
        weight_words = _words_for(bits + layer.fan_in.bit_length())
        rows = np.hstack(
            [kernel.as_words(states, words), kernel.as_words(states.values(), weight_words)]
        )
        return self.paged_rows(rows, layer, share)

    def paged_rows(self, rows: Array, layer: Coded, share: Share) -> Paged:
        """Take in rows of keys and weights, which have room for what the layer will add."""
        weight_words = rows.shape[1] - layer.shape.key_words
        dealing = _Dealing(layer, weight_words, weight_words, 1, share)
        self._hands[0].begin(dealing)
        self._hands[0].deal(rows, len(rows))
        return self._dealt(self._hands[:1], dealing)

    def rows(self, paged: Paged) -> Array:
        """Return a copy of the states, as rows of keys and weights."""
        words = np.concatenate(
            [self.words[:0], *(self.words[a:b] for a, b in paged.spans.tolist())]
        )
        return words.reshape(-1, paged.layer.shape.key_words + paged.weight_words)

    def unpaged(self, paged: Paged) -> States:
        states = as_states(self.rows(paged), paged.layer.shape.key_words)
        self.give_back(paged.spans)
        return states

    def advance(self, paged: Paged, following: Coded, share: Share, stop: Stop) -> Paged:
        """Take states through their layer, and deal those in `share` for the `following` one."""
        bits = paged.weight_bits + paged.layer.fan_in.bit_length() + following.fan_in.bit_length()
        wanted = min(
            len(paged) // BUCKET_ROWS, MAX_BUCKETS, len(self.owners) // 16 // len(self._hands)
        )
        words = max(paged.weight_words, _words_for(bits))
        dealing = _Dealing(
            following, paged.weight_words, words, 1 << wanted.bit_length() >> 1 or 1, share
        )
        # The largest come first, so that the threads end together.
        order = np.argsort(-np.diff(paged.starts), kind="stable").tolist()
        buckets = iter(
            [own for k in order if len(own := paged.spans[paged.starts[k] : paged.starts[k + 1]])]
        )
        hands = self._hands[: max(1, len(paged) // (2 * BUCKET_ROWS))]
        for hand in hands:
            hand.begin(dealing)
        if len(hands) == 1:
            hands[0].work(paged, buckets, stop)
        else:
            with running(
                [hand.task(paged, buckets) for hand in hands], len(hands), stop
            ) as results:
                list(results)
        return self._dealt(hands, dealing)

    def _dealt(self, hands: list["_Hand"], dealing: "_Dealing") -> Paged:
        spans = np.vstack([hand.spans() for hand in hands])
        if len(spans) > 0.75 * len(self.owners):  # the next layer needs room to begin
            raise NoRoomError(after=True)
        owners = self.owners[spans[:, 0] // self.page_words]
        order = np.argsort(owners, kind="stable")
        starts = np.searchsorted(owners[order], np.arange(dealing.buckets + 1))
        top = max(int(hand.notes.view(np.uint64)[TOP_WORDS]).bit_length() for hand in hands)
        return Paged(
            dealing.layer,
            dealing.new_words,
            64 * dealing.new_words - 64 + top,
            spans[order],
            starts,
        )


class _Dealing(NamedTuple):
    layer: Coded
    old_words: int
    new_words: int
    buckets: int
    share: Share


class _Hand:
    """One thread's table to merge in, its open page for each bucket, and its spare pages."""

    def __init__(self, pool: PagePool) -> None:
        self._pool, self.notes = pool, np.zeros(6, dtype=np.int64)
        self._rows, self._slots = np.empty(0, dtype=np.uint64), np.empty(0, dtype=np.uint32)
        self._free, self._growth = np.zeros(0, dtype=np.int64), 1.0

    def begin(self, dealing: _Dealing) -> None:
        self._dealing, width = dealing, dealing.layer.shape.key_words + dealing.new_words
        self._page_rows = self._pool.page_words // width
        self.notes[1:] = 0, self._pool.page_words, self._page_rows * width, *dealing.share
        self._cursors = np.zeros((dealing.buckets, 2), dtype=np.int64)
        self._used: list[Array] = []
        self._scatter = kernel.scatter(dealing.layer.shape, dealing.old_words, dealing.new_words)
        self._layer = [part.ctypes.data for part in (dealing.layer.numbers, dealing.layer.keys)]
        self._places = [part.ctypes.data for part in (self._pool.words, self._cursors)]
        self._owners, self._notes = self._pool.owners.ctypes.data, self.notes.ctypes.data

    def task(self, paged: Paged, buckets: Iterator[Array]) -> Callable[[Stop, object], None]:
        return lambda stop, _: self.work(paged, buckets, stop)

    def work(self, paged: Paged, buckets: Iterator[Array], stop: Stop) -> None:
        merge = kernel.merge(paged.layer.shape, paged.weight_words)
        width, layer = paged.layer.shape.key_words + paged.weight_words, paged.layer
        given = layer.numbers.ctypes.data, layer.keys.ctypes.data, self._places[0]
        for spans in buckets:
            count, held = len(spans) * (self._pool.page_words // width), kernel.FULL
            room = int(count * self._growth * 1.25) + 16
            while held == kernel.FULL:
                held, table, first = 0, self._table(room, width), spans.ctypes.data
                for at in range(0, len(spans), PAGES_A_CALL):
                    stop.check()
                    pages = min(PAGES_A_CALL, len(spans) - at)
                    if (held := merge(*given, first + 16 * at, pages, *table, held)) == kernel.FULL:
                        room = 2 * table[-1]
                        break
            self._growth = max(0.5, held / count)
            self._pool.give_back(spans)
            self.deal(self._rows, held)

    def _table(self, room: int, width: int) -> tuple[int, int, int, int]:
        """Clear a table with about this much room, and return it as `merge` takes it."""
        most = min(self._pool.table_bytes // (8 * width + 24), 2**30)
        if room >= 2 * most:
            raise NoRoomError(after=False)
        bits = (3 * (room := min(room, most))).bit_length()
        room = min(most, 1 << bits - 1)
        if len(self._rows) < room * width:
            self._rows = np.empty(room * width, dtype=np.uint64)
        if len(self._slots) < 1 << bits:
            self._slots = np.empty(1 << bits, dtype=np.uint32)
        self._slots[: 1 << bits] = 0
        return self._slots.ctypes.data, bits, self._rows.ctypes.data, room

    def deal(self, rows: Array, count: int) -> None:
        dealing, free = self._dealing, int(self.notes[FREE])
        needed = min(count, count // self._page_rows + dealing.buckets)
        if free < needed:
            self._free = np.append(self._free[:free], self._pool.take(needed - free))
            self.notes[FREE] = free = needed
        self._scatter(
            *self._layer, rows.ctypes.data, count, *self._places, dealing.buckets, self._owners,
            self._free.ctypes.data, self._notes,
        )  # fmt: skip
        self._used.append(self._free[self.notes[FREE] : free].copy())

    def spans(self) -> Array:
        """Return the first and last place of each page that it has written in this layer."""
        page_words = self._pool.page_words
        starts = np.sort(np.concatenate([np.zeros(0, dtype=np.int64), *self._used])) * page_words
        ends, open_ = starts + self.notes[3], self._cursors[self._cursors[:, 1] > 0]
        ends[np.searchsorted(ends, open_[:, 1])] = open_[:, 0]
        return np.column_stack([starts, ends])


def _reserved(pages: int, page_words: int) -> Array:
    """Reserve addresses for so many pages, or as many as can be had. Unused ones cost nothing."""
    while pages > MIN_PAGES:
        with suppress(MemoryError):
            return np.empty(pages * page_words, dtype=np.uint64)
        pages //= 2
    return np.empty(MIN_PAGES * page_words, dtype=np.uint64)


def _words_for(bits: int) -> int:
    return max(1, -(-bits // 64))


def as_states(rows: Array, key_words: int) -> States:
    data, cut, size = rows.tobytes(), 8 * key_words, 8 * rows.shape[1]
    return {
        int.from_bytes(data[at : at + cut], "little"): int.from_bytes(
            data[at + cut : at + size], "little"
        )
        for at in range(0, len(data), size)
    }


def states_among(rows: Array, key_words: int, keys: Collection[int]) -> States:
    """Return the states that have one of these keys. A hash rules most of the others out."""
    bits = len(keys).bit_length() + 5

    def hashed(words: Array) -> Array:
        mixed = np.zeros(len(words), dtype=np.uint64)
        for word in words.T[:key_words]:
            mixed = (mixed ^ mixed >> 32 ^ word) * np.uint64(0x9E3779B97F4A7C15)
        return (mixed >> 64 - bits).view(np.int64)

    is_wanted = np.zeros(1 << bits, dtype=bool)
    is_wanted[hashed(kernel.as_words(keys, key_words))] = True
    likely = as_states(rows[is_wanted.take(hashed(rows))], key_words)
    return {key: weight for key, weight in likely.items() if key in keys}
