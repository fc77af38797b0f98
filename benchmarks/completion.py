"""Time `complete` beside plain CP-SAT, on the same grids with the same workers and time limit.

    python benchmarks/completion.py csplib       the twenty order-9 grids of CSPLib
    python benchmarks/completion.py planted      grids cut from random squares, by order and share
    python benchmarks/completion.py band         the hardest of those, by blanks to a line
    python benchmarks/completion.py pandiagonal  pandiagonal grids, by order and number of clues
    python benchmarks/completion.py rules        grids with a few rules beside their totals
    python benchmarks/completion.py hints        CP-SAT with and without a construction as a hint
    python benchmarks/completion.py small        grids up to order 5, start-up included
    python benchmarks/completion.py huge         order 2,600 round a 3×3 block, with peak memory

Plain CP-SAT is `frenicle.cp_model` with the solver's default settings. Times are on the clock, with
imports and compiles left out, except in `small` and `huge`, which time the whole command.
`rules` gives processor time.
"""

import argparse
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from completion_grids import (
    PANDIAGONAL,
    SIDE_RULES,
    planted,
    planted_pandiagonal,
    random_square,
    scattered,
    side_rules,
)
from ortools.sat.python import cp_model
from timing import heading, row

import frenicle
from frenicle.solver.run_cpsat import solve
from frenicle.solver.runtime.stop import Stop

CLUES = Path(__file__).parents[1] / "tests" / "data" / "clues"
MAX_CPSAT_ORDER = 200
COMMAND = [sys.executable, "-m", "frenicle", "complete"]


def by_complete(problem, workers, limit):
    return frenicle.complete(problem, workers=workers, time_limit=limit).status == "solved"


def by_cpsat(problem, workers, limit):
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = workers, limit
    return solver.solve(frenicle.cp_model(problem)[0]) == cp_model.OPTIMAL


METHODS = {"complete": by_complete, "cpsat": by_cpsat}


def timed(method, problem, given):
    """Return the seconds that a method takes, or None if it does not solve the grid."""
    start = time.perf_counter()
    solved = METHODS[method](problem, given.workers, given.time_limit)
    return time.perf_counter() - start if solved else None


def csplib(given):
    problems = [frenicle.magic(9, clues=path) for path in sorted(CLUES.glob("*.txt"))]
    print("| Method | Solved | Total | Slowest |\n|---|--:|--:|--:|")
    for method in given.methods:
        times = [timed(method, problem, given) for problem in problems]
        spent = [given.time_limit if t is None else t for t in times]
        solved = len(times) - times.count(None)
        print(f"| {method} | {solved} | {sum(spent):.2f} s | {max(spent):.2f} s |", flush=True)


def summary(method, problems, given):
    """Word the median time of the grids that are solved, and their number if it is not all."""
    times = [timed(method, problem, given) for problem in problems]
    solved = [t for t in times if t is not None]
    if not solved:
        return "none"
    median = f"{statistics.median(solved):.2f}"
    return median if len(solved) == len(times) else f"{median} ({len(solved)} of {len(times)})"


def print_head(title, columns):
    print(f"\n{title}\n")
    row("Order", *columns)
    print("|--:" * (1 + len(columns)) + "|")


def planted_problems(order, share, given):
    return (frenicle.magic(order, clues=planted(order, share, k)) for k in range(given.grids))


def by_order(given):
    for method in given.methods:
        print_head(method, [f"{share}%" for share in given.shares])
        misses = dict.fromkeys(given.shares, 0)
        for order in given.orders or [11, 15, 20, 30, 50, 100, 300, 1000]:
            cells = []
            for share in given.shares:
                # Unlike `complete`, CP-SAT does not recover at higher orders.
                if method == "cpsat" and (misses[share] == 2 or order > MAX_CPSAT_ORDER):
                    cells.append("not run")
                    continue
                cells.append(summary(method, planted_problems(order, share / 100, given), given))
                misses[share] = misses[share] + 1 if cells[-1] == "none" else 0
            row(f"{order:,}", *cells)


def band(given):
    for method in given.methods:
        print_head(f"{method}, by blanks to a line", [f"{blanks:g}" for blanks in given.blanks])
        for order in given.orders or [20, 30, 40, 50]:
            sets = (planted_problems(order, 1 - blanks / order, given) for blanks in given.blanks)
            row(order, *(summary(method, problems, given) for problems in sets))


def pandiagonal(given):
    """Time pandiagonal grids. With no stored square, clues are random and may be impossible."""

    def problems(make, order, count):
        grids = (make(order, count, seed) for seed in range(given.grids))
        return (frenicle.problem("pandiagonal", order, clues=grid) for grid in grids)

    for method in given.methods:
        print_head(f"{method}, by number of clues", given.clues)
        for order in given.orders or PANDIAGONAL:
            make = planted_pandiagonal if order in PANDIAGONAL else scattered
            sets = (problems(make, order, count) for count in given.clues)
            row(order, *(summary(method, each, given) for each in sets))


def rules(given):
    """Time each grid with each set of side rules, on several choices of blanks."""
    orders = given.orders or [20, 40, 100, 300]
    grids = {f"`magic {n}`, half given": ("magic", n, planted(n, 0.5, 0)) for n in orders}
    for family, order in [("magic", 30), ("most-perfect", 16), ("pandiagonal", 7)]:
        grids[f"`{family} {order}`, empty"] = family, order, None
    heading("Grid", *SIDE_RULES)
    for name, (family, order, clues) in grids.items():
        if clues is None:
            square = np.asarray(frenicle.complete(frenicle.problem(family, order), seed=1).square)
        else:
            square = random_square(order, 0)
        cells = []
        for kind in SIDE_RULES:
            seconds = []
            for seed in range(given.grids):
                own = side_rules(kind, square, clues, seed)
                problem = frenicle.problem(family, order, clues=clues, rules=own)
                start = time.process_time()
                if by_complete(problem, given.workers, given.time_limit):
                    seconds.append(time.process_time() - start)
            cells.append(f"{max(seconds):.2f}" if len(seconds) == given.grids else "none")
        row(name, *cells)


def hints(given):
    """Time CP-SAT with and without a hint, on clues from a construction or a random square."""

    def seconds(problem, hint):
        started = time.perf_counter()
        model = frenicle.cp_model(problem, hint=hint)[0]
        status, _ = solve(model, Stop(given.time_limit), linearization_level=0)
        return f"{time.perf_counter() - started:.2f}" if status == cp_model.OPTIMAL else "none"

    kinds = ["Empty", "3 clues of a construction", "3 clues of a random square"]
    print("| Order | " + " | ".join(f"{kind} | hinted" for kind in kinds) + " |")
    print("|--:" * 7 + "|")
    for order in [4, 6, 8, 12, 20, 30]:
        rng = np.random.default_rng(order)
        blank = (rng.permutation(order**2) >= 3).reshape(order, order)
        built = np.rot90(order**2 + 1 - np.asarray(frenicle.construct(order)))
        squares = built, np.asarray(frenicle.complete(frenicle.magic(order), seed=1).square)
        clues = [None, *(np.ma.masked_array(square, blank) for square in squares)]
        times = [seconds(frenicle.magic(order, clues=c), h) for c in clues for h in (False, True)]
        print(f"| {order} | " + " | ".join(times) + " |", flush=True)
    whole = {}
    for order in range(3, 31):
        started, grid = time.perf_counter(), (". " * order + "\n") * order
        line = [*COMMAND, "-", "--engine", "cpsat"]
        subprocess.run(line, input=grid, text=True, capture_output=True, check=True)
        whole[order] = time.perf_counter() - started
    slowest = max(whole, key=whole.get)
    print(f"\nThe whole command, orders 3 to 30: at most {whole[slowest]:.1f} s (order {slowest})")


def small(given):
    """Time the whole command on grids up to order 5 with random clues, about half impossible."""
    rng, seconds = random.Random(0), []
    for order in [3, 4, 5, 5] * 5:
        count = rng.randint(0, order * order // 2)
        cells = [*map(str, rng.sample(range(1, order * order + 1), count))]
        cells += ["."] * (order * order - count)
        rng.shuffle(cells)
        grid = ";".join(" ".join(cells[at : at + order]) for at in range(0, len(cells), order))
        before = sum(os.times()[2:4])
        ran = subprocess.run([*COMMAND, "-"], input=grid, text=True, capture_output=True)
        assert ran.returncode in (0, 1), ran.stderr
        seconds.append(sum(os.times()[2:4]) - before)
    print(f"processor time: median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s")


def huge(given, order=2600):
    rows = [["."] * order for _ in range(order)]
    for value in range(9):
        rows[order // 3 + value // 3][order // 2 + value % 3] = str(value + 1)
    with tempfile.TemporaryDirectory() as folder:
        grid = Path(folder) / "grid.txt"
        grid.write_text("\n".join(map(" ".join, rows)))
        command = [*COMMAND, grid, "-o", Path(folder) / "out.txt"]
        start = time.perf_counter()
        subprocess.run([*command, "--workers", str(given.workers)], check=True)
        seconds = time.perf_counter() - start
    kilobytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    kilobytes //= 1024 if sys.platform == "darwin" else 1
    print(f"order {order:,}: {seconds:.1f} s, {kilobytes / 1000:.0f} MB")


def main():
    parts = {"csplib": csplib, "planted": by_order, "hints": hints, "small": small, "huge": huge}
    parts |= {"band": band, "pandiagonal": pandiagonal, "rules": rules}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--orders", nargs="+", type=int)
    parser.add_argument("--shares", nargs="+", type=int, default=[20, 50, 70, 80, 90, 95])
    parser.add_argument("--blanks", nargs="+", type=float, default=[4, 5, 6, 8, 10])
    parser.add_argument("--clues", nargs="+", type=int, default=[4, 8, 12, 16, 20, 24])
    parser.add_argument("--grids", type=int, default=2)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--time-limit", type=float, default=5)
    given = parser.parse_args()
    for order, share in [(9, 0.5), (9, 0.7), (30, 0.5)]:  # load the kernels
        frenicle.complete(planted(order, share, 0))
    frenicle.complete(frenicle.problem("pandiagonal", 7), seed=0, time_limit=1)
    parts[given.part](given)


if __name__ == "__main__":
    main()
