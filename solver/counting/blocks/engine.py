"""The engine for plain 2×2 blocks: sets up the sweep, and splits it by its first moves."""

import hashlib
import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from typing import ClassVar

import numpy as np

from frenicle.models import families
from frenicle.models.lowering.patterns import has_rules_of
from frenicle.models.numbers import Array
from frenicle.solver.counting.costs import LOADING, compile_seconds, whole_search_seconds
from frenicle.solver.counting.orbits import Kernel
from frenicle.solver.counting.protocols import Take
from frenicle.solver.counting.request import Request
from frenicle.solver.counting.sweep.ways import problem_refusal
from frenicle.solver.runtime.pieces import Split
from frenicle.solver.runtime.sink import Sink
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.complement import complement_holds
from frenicle.symmetry.group import Chain
from frenicle.symmetry.lines import blocks_group

MAX_SPAN = 2**16
MAX_BLOCKS_CELLS = 1024
MAX_SIDE = 64
MAX_PATHS = 400_000
MAX_MOVES = 32
MAX_PIECES = 8192
PATHS_A_PIECE = 16
PROBE = 200
COMPILE = 7.0
STEP_SECONDS = 4e-7


class BlocksEngine(Kernel):
    """A piece is a share of the paths of one length from the root, dealt out like cards."""

    WHOLE: ClassVar[Split] = {"moves": 0, "pieces": 1}

    @staticmethod
    def costs(request: Request, stop: Stop) -> Iterator[float]:
        """Where every value is used, the general sweep is the faster at every size."""
        problem, least = request.problem, whole_search_seconds(request)
        if problem.uses_all_values and not problem_refusal(problem):
            yield math.inf
        yield LOADING + least
        from frenicle.solver.counting.blocks.kernel import sweep

        yield LOADING + least + compile_seconds(request, COMPILE, sweep)
        whole = BlocksEngine(request, BlocksEngine.WHOLE, stop)
        yield least + STEP_SECONDS * whole.thinned(PROBE, lambda period: period // 2, stop)[2]

    @staticmethod
    def own_refusal(request: Request) -> str | None:
        problem, system = request.problem, request.system
        if not has_rules_of(problem, families.blocks):
            return "it takes only the blocks family, with 2×2 blocks that do not wrap"
        if not request.symmetry:
            return "it cannot search without symmetry"
        if system.clues or not problem.distinct:
            return "it takes no clues and no repeated values"
        if system.cells > MAX_BLOCKS_CELLS or max(problem.shape) > MAX_SIDE:
            return f"it takes {MAX_BLOCKS_CELLS:,} cells, and {MAX_SIDE} a side, at most"
        if system.codes[1][-1] >= MAX_SPAN:
            return f"its values must be under {MAX_SPAN:,} steps apart"
        return None

    def __init__(self, request: Request, split: Split | None, stop: Stop) -> None:
        super().__init__(request, split, stop)
        system = request.system
        from frenicle.solver.counting.blocks import kernel

        self._kernel = kernel
        height, width = system.problem.shape
        self._sizes = np.array([height - height // 2, height // 2, width - width // 2, width // 2])
        self._codes = np.array(system.codes[1])
        self._openers, self._labels = _part_symmetry(height, width)
        if totals := system.sum_choices(0):
            totals = [total for total in totals if 0 <= total <= 4 * system.codes[1][-1]]
        self._start = self._first_state(totals)
        self.root = np.zeros((int(totals is None or len(totals) == 1), 0), dtype=np.int8)
        """The empty path, unless the sum cannot be met."""
        spare = len(self._codes) - system.cells
        self.longest_path = height + width + 4 + spare
        # The tree grows about threefold with each row and column, and with each few spare values.
        wanted = min(MAX_PATHS, 3.0 ** min(40, height + width - 6 + spare / 3))
        self._paths = self.root
        for _ in range(min(self.longest_path, MAX_MOVES) if split is None else split["moves"]):
            if split is None and len(self._paths) >= wanted:
                break
            self._paths = self.lengthened(self._paths, stop)
        shares = min(MAX_PIECES, -(-len(self._paths) // PATHS_A_PIECE))
        self.pieces = shares if split is None else split["pieces"]
        digest = hashlib.sha256(self._paths.tobytes()).hexdigest()[:16]
        self.split = {"moves": self._paths.shape[1], "pieces": self.pieces, "paths": digest}

    @cached_property
    def group(self) -> Chain:
        return blocks_group(self.system.problem.shape)

    def search(self, piece: int, stop: Stop, take: Take) -> None:
        paths = self._paths[piece :: self.pieces]
        self._run(paths, self._kernel.VISIT, self.system.cells + 1, stop, take)

    def summarise(self, piece: int, stop: Stop, take: Take) -> None:
        self.tally_below(self._paths[piece :: self.pieces], stop, take)

    def tally_below(self, paths: Array, stop: Stop, take: Take) -> None:
        self._run(paths, self._kernel.TALLY, 3, stop, take)

    def lengthened(self, paths: Array, stop: Stop) -> Array:
        """Each way to add a move to one of the paths."""
        width = paths.shape[1] + 1
        longer = [np.zeros((0, width), dtype=np.int8)]
        self._run(
            paths, self._kernel.EXTEND, width, stop, lambda r: longer.append(r.astype(np.int8))
        )
        stop.check()
        return np.vstack(longer)

    def thinned(self, size: int, phase: Callable[[int], int], stop: Stop) -> tuple[Array, int, int]:
        """The longest paths when each level is thinned to about `size`, how many each stands for,
        and about how many nodes the whole search has."""
        paths, weight, steps = self.root, 1, 0
        for _ in range(self.longest_path):
            period = max(1, round(len(paths) / size))
            paths = self.lengthened(paths[phase(period) :: period], stop)
            weight *= period
            steps += len(paths) * weight
        return paths, weight, steps

    def _run(self, paths: Array, job: int, width: int, stop: Stop, take: Take) -> None:
        with Sink(width, take, stop.flag) as sink:
            self._kernel.sweep(
                self._start, self._sizes, self._codes, self._openers, self._labels,
                np.ascontiguousarray(paths), job, stop.flag, sink.rows, sink.address,
            )  # fmt: skip

    def _first_state(self, totals: list[int] | None) -> Array:
        k, system = self._kernel, self.system
        state = np.zeros(k.STATE, dtype=np.int32)
        for which, size in enumerate(self._sizes):
            state[k.TERMS + 2 * which : k.TERMS + 2 * which + 2] = 1, size > 1
            state[k.KNOWN] |= int(size == 1) << k.SPAN + which
        if totals:
            state[k.SUM] = min(totals)
            state[k.KNOWN] |= 1 << k.SUM
        state[k.FRONT + 1] = len(self._codes) - 1
        state[k.SPARE] = len(self._codes) - system.cells
        state[k.SYMMETRIC] = system.problem.shape[0] == system.problem.shape[1]
        state[k.COMPARED] = 0 if not state[k.SPARE] and complement_holds(system) else k.NO_TWIN
        return state


def _part_symmetry(height: int, width: int) -> tuple[int, Array]:
    """A mask of one part from each set that exchanges of parity permute, and a label for each
    pair of parts that no symmetry changes."""
    flips = [
        down + across for down, across in product({0, 2 * (1 - height % 2)}, {0, 1 - width % 2})
    ]
    turns = [[0, 1, 2, 3], [0, 2, 1, 3]][: 1 + (height == width)]
    openers = sum({1 << min(part ^ flip for flip in flips) for part in range(4)})
    labels = [
        [
            min(4 * turn[p ^ flip] + turn[q ^ flip] for flip in flips for turn in turns)
            for q in range(4)
        ]
        for p in range(4)
    ]
    return openers, np.array(labels)
