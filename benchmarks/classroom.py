"""Graded worksheets and worked solutions: wall seconds of the whole command, start-up included.

python benchmarks/classroom.py
"""

import random
import statistics
import sys
import tempfile
from pathlib import Path

from timing import frenicle, heading, row, run

import frenicle as library


def class_sets(folder):
    heading("Thirty pupils, six puzzles each, with keys", "PDF")
    for kind in ("magic 3 --values 1..30 --difficulty easy", "magic 4 --difficulty medium", "suko"):
        line = f"puzzle {kind} --number 6 --pupils 30 --key apart -o {folder}/class.pdf"
        times = [
            run(sys.executable, *f"-m frenicle {line} --seed {k}".split()).wall for k in range(3)
        ]
        row(f"`{kind}`", f"{statistics.median(times):.1f}")


def steps(folder):
    heading("Order", "Grids", "Median", "Slowest", "Slowest without steps")
    path = Path(folder, "grid.txt")
    for order in (3, 4, 5):
        times = []
        for seed in range(20):
            rng, square = (
                random.Random(seed),
                library.complete(library.magic(order), seed=seed).grid,
            )
            share = seed % 5 * 0.15
            library.write(
                [[v if rng.random() < share else None for v in own] for own in square], path
            )
            times.append([frenicle(f"complete {path} {more}").wall for more in ("--steps", "")])
        worked, bare = zip(*times, strict=True)
        row(
            order,
            len(times),
            *(f"{t:.1f}" for t in (statistics.median(worked), max(worked), max(bare))),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        class_sets(scratch)
        steps(scratch)
