"""Taking a walk to its end: in Python while the states are few, and within a limit on memory.

Weights only ever add, so any share of the states of one layer can be taken on by itself. When the
states do not fit, the walk is made again for each half of that layer. That always ends, but the
halves no longer merge, so a walk that is far too large for its memory takes very much longer.
"""

import math
import threading
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from frenicle.models.errors import InputError
from frenicle.models.numbers import Array
from frenicle.models.remarks import log
from frenicle.solver.counting.transfer.layers import States, Walk
from frenicle.solver.runtime.memory import in_words
from frenicle.solver.runtime.stop import Stop, clock

if TYPE_CHECKING:
    from frenicle.solver.counting.transfer.pages import Paged, PagePool, Share


WORTH_COMPILING = 200_000
"""The steps still to come, judging by the present layer, that repay loading and compiling."""
FEW_STATES = 200
"""So few are quicker in Python even then."""
MANY_STATES = 5_000
"""So many are never left to Python, which needs far more memory for each."""
ENTRY_BYTES = 150
"""What one state takes in a dictionary."""
FIRST_REPORT_SECONDS = 20.0
HOPELESS_HALVINGS = 12

_TURN = threading.Lock()
"""Held by the one walk that has the memory and the threads."""


@dataclass(frozen=True)
class Snapshot:
    """The states between two layers: in a dictionary, or else as the kernel's rows."""

    held: States | Array
    key_words: int = 0

    def __len__(self) -> int:
        return len(self.held)

    @property
    def size(self) -> int:
        """About the bytes that it takes."""
        return ENTRY_BYTES * len(self) if isinstance(self.held, dict) else self.held.nbytes

    def states(self, keys: Collection[int] | None = None) -> States:
        """Return them all, or those that have one of these keys."""
        held = self.held
        if isinstance(held, dict):
            return held if keys is None else {key: held[key] for key in keys if key in held}
        from frenicle.solver.counting.transfer.pages import as_states, states_among

        if keys is None:
            return as_states(held, self.key_words)
        return states_among(held, self.key_words, keys)


@dataclass
class Walker:
    """It gives a walk so many bytes and threads."""

    memory: int
    workers: int
    _halvings: int = 0

    def last_states(self, walk: Walk, stop: Stop) -> States:
        found: Counter[int] = Counter()
        waiting: list[dict[int, Share]] = [{}]
        with ExitStack() as held:
            run = _Run(self, walk, stop, held)
            while waiting:
                shares = waiting.pop()
                if isinstance(ended := run.to_end(shares), dict):
                    found.update(ended)
                else:
                    waiting += self._halves(shares, ended)
        return found

    def snapshots(
        self, walk: Walk, first: Snapshot, at: int, end: int, stop: Stop
    ) -> Iterator[Snapshot]:
        """Yield the states after each layer from `at` up to `end`. They must fit all at once."""
        from frenicle.solver.counting.transfer.pages import NoRoomError

        try:
            with ExitStack() as held:
                yield from _Run(self, walk, stop, held).snapshots(first, at, end)
        except NoRoomError:
            raise InputError(
                f"the states of one layer do not fit in {in_words(self.memory)}"
            ) from None

    def _halves(self, shares: dict[int, "Share"], layer: int) -> list[dict[int, "Share"]]:
        from frenicle.solver.counting.transfer.pages import Share

        mask, value = shares.get(layer, Share())
        halvings = 1 + sum(share.mask.bit_length() for share in shares.values())
        if halvings > self._halvings and halvings in (1, HOPELESS_HALVINGS):
            outlook = "takes longer" if halvings == 1 else "may never finish"
            log.warning(
                "the states do not fit in %s, so they are taken in parts, which %s. "
                "--memory allows more.",
                in_words(self.memory),
                outlook,
            )
        self._halvings = max(self._halvings, halvings)
        return [shares | {layer: Share(2 * mask + 1, value + half)} for half in (0, mask + 1)]


class _Run:
    def __init__(self, walker: Walker, walk: Walk, stop: Stop, held: ExitStack) -> None:
        self._walker, self._walk, self._stop, self._held = walker, walk, stop, held
        self._words, self._has_turn = walk.key_bits // 64 + 1, False
        self._report_at, self._began = FIRST_REPORT_SECONDS, clock()

    def to_end(self, shares: dict[int, "Share"]) -> States | int:
        """Return the last states, or else the number of the layer that has too many to take."""
        walk, states, at = self._walk, self._walk.start, 0
        while states and at < len(walk.sizes):
            self._stop.check()
            if self._is_worth_compiling(len(states), at):
                fewer, at = self._compiled(states, at, shares)
                if fewer is None:
                    return at
                states = fewer
            else:
                states, at = (
                    self._in_share(walk.layer(at).advance(states), shares.get(at + 1)),
                    at + 1,
                )
        return states

    def snapshots(self, snapshot: Snapshot, at: int, end: int) -> Iterator[Snapshot]:
        from frenicle.solver.counting.transfer.kernel import coded
        from frenicle.solver.counting.transfer.pages import Share

        walk, words = self._walk, self._words
        while at < end and not (walk.key_bits and self._is_worth_compiling(len(snapshot), at)):
            self._stop.check()
            snapshot, at = Snapshot(walk.layer(at).advance(snapshot.states())), at + 1
            yield snapshot
        if at == end:
            return
        pool, layer = self._pool(), coded(walk.layer(at), words)
        if isinstance(snapshot.held, dict):
            paged = pool.paged(snapshot.held, layer, Share())
        else:
            paged = pool.paged_rows(snapshot.held, layer, Share())
        for k in range(at + 1, end + 1):
            following = coded(walk.layer(k) if k < len(walk.sizes) else None, words)
            paged = pool.advance(paged, following, Share(), self._stop)
            yield Snapshot(pool.rows(paged), words)

    def _is_worth_compiling(self, count: int, at: int) -> bool:
        steps = count * self._walk.options * (len(self._walk.sizes) - at)
        return count > MANY_STATES or (
            count > FEW_STATES and (self._has_turn or steps > WORTH_COMPILING)
        )

    def _in_share(self, states: States, share: "Share | None") -> States:
        if share is None:
            return states
        from frenicle.solver.counting.transfer.kernel import share_of

        return {
            k: w for k, w in states.items() if share_of(k, self._words) & share.mask == share.value
        }

    def _pool(self) -> "PagePool":
        from frenicle.solver.counting.transfer.pages import PagePool

        if not self._has_turn:
            while not _TURN.acquire(timeout=0.05):
                self._stop.check()
            self._held.callback(_TURN.release)
            self._has_turn = True
        walk = self._walk
        bits = max(walk.start.values()).bit_length() + len(walk.sizes) * math.log2(walk.options)
        return PagePool(
            self._walker.memory, self._walker.workers, 2 * (self._words + 4 + int(bits) // 64)
        )

    def _compiled(
        self, states: States, at: int, shares: dict[int, "Share"]
    ) -> tuple[States | None, int]:
        """Go on until the states are few again. They are None if there is no room for them."""
        from frenicle.solver.counting.transfer.kernel import coded
        from frenicle.solver.counting.transfer.pages import NoRoomError, Share

        walk, pool, end = self._walk, self._pool(), len(self._walk.sizes)
        try:
            paged = pool.paged(states, coded(walk.layer(at), self._words), Share())
        except NoRoomError:
            return None, at
        while at < end and len(paged) > FEW_STATES // 2:
            following = coded(walk.layer(at + 1) if at + 1 < end else None, self._words)
            try:
                paged = pool.advance(paged, following, shares.get(at + 1, Share()), self._stop)
            except NoRoomError as error:
                return None, at + error.after
            self._report(paged, at := at + 1)
        return pool.unpaged(paged), at

    def _report(self, paged: "Paged", at: int) -> None:
        if (elapsed := clock() - self._began) > self._report_at:
            self._report_at = 2 * elapsed
            log.info(
                "At layer %s of %s, with %s states.", at, len(self._walk.sizes), f"{len(paged):,}"
            )
