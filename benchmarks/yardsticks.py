"""Whole commands beside programs written for one count, and how well the work divides.

    python benchmarks/yardsticks.py order5 [PROGRAM.cpp]   about 3 minutes
    python benchmarks/yardsticks.py blocks                 about 5 minutes
    python benchmarks/yardsticks.py pieces                 seconds

PROGRAM.cpp is any program that counts the order-5 squares and prints their number.
"""

import heapq
import math
import sys
import tempfile
import time
from pathlib import Path

import direct_blocks
from timing import frenicle, heading, row, run

import frenicle as library
from frenicle.solver.counting.blocks.engine import BlocksEngine
from frenicle.solver.counting.job import scattered
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.pieces import finish
from frenicle.solver.runtime.stop import Stop

ROUNDS = 3


def order5(source=None):
    command = "count magic 5 --workers"
    count = frenicle(f"{command} 2").json["distinct"]
    runs = {f"`{command} {n}`": lambda n=n: frenicle(f"{command} {n}") for n in (1, 2)}
    with tempfile.TemporaryDirectory() as folder:
        if source:
            run("g++", "-O3", "-march=native", "-o", f"{folder}/rival", source)
            runs[Path(source).name] = lambda: run(f"{folder}/rival")
        rounds = [{name: start() for name, start in runs.items()} for _ in range(ROUNDS)]
    heading("Program", "CPU s", "Wall s")
    for name in runs:
        assert all(str(count) in each[name].text for each in rounds)
        best = min((each[name] for each in rounds), key=lambda ran: ran.wall)
        row(name, f"{best.cpu:.2f}", f"{best.wall:.2f}")
    cells = frenicle(f"{command} 1 --engine cells")
    assert cells.json["distinct"] == count
    row(f"`{command} 1 --engine cells`", f"{cells.cpu:.0f}", f"{cells.wall:.0f}")
    ratios = sorted(_wall(1) / _wall(2) for _ in range(7))
    spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
    print(f"\nWithout start-up, two workers are {ratios[3]:.2f}× as fast as one ({spread})")


def _wall(workers):
    started = time.perf_counter()
    library.count(library.magic(5), workers=workers)
    return time.perf_counter() - started


def blocks():
    direct_blocks.raw_by_sum(3, 3)
    library.count(library.blocks(5), engine="blocks")  # both are now compiled
    heading("Size", "Direct method, CPU s", "`blocks`, CPU s", "Ratio")
    for n in (6, 7, 8):
        started = time.process_time()
        direct = direct_blocks.raw_by_sum(n, n)
        between = time.process_time()
        count = library.count(library.blocks(n), engine="blocks", workers=1)
        slow, fast = between - started, time.process_time() - between
        assert direct == {part.sum: part.raw for part in count.by_sum}
        row(f"{n}×{n}", f"{slow:.3g}", f"{fast:.3g}", f"{slow / fast:.0f}")


def pieces(workers=256):
    """Deal the measured pieces of blocks 8, in their own order, to whichever worker is free."""
    job = BlocksEngine(Request(library.blocks(8)), None, Stop())
    times = [math.inf] * job.pieces

    def note(done):  # a piece is shorter than one hiccup of the machine
        times[done.piece] = min(times[done.piece], done.seconds)

    for piece in [*range(job.pieces)] * ROUNDS:
        finish(job, piece, Stop(), note)
    free_at = [0.0] * workers
    for piece in scattered(len(times)):
        heapq.heapreplace(free_at, free_at[0] + times[piece])
    print(f"{len(times):,} pieces on {workers} workers: {sum(times) / workers / max(free_at):.0%}")


if __name__ == "__main__":
    {"order5": order5, "blocks": blocks, "pieces": pieces}[sys.argv[1]](*sys.argv[2:])
