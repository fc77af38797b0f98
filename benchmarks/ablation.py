"""What each method of completion is worth: the problems that it is there for, without it.

    python benchmarks/ablation.py                     every method
    python benchmarks/ablation.py subsets batches     those methods

Times are processor seconds with one worker, and leave out imports and compiles.
"""

import argparse
import time
from contextlib import suppress
from unittest.mock import patch

import numpy as np
from completion_grids import planted, planted_pandiagonal, random_square, side_rules
from timing import heading, row

import frenicle
from frenicle.solver.completion import table
from frenicle.solver.completion.methods import pinning
from frenicle.solver.completion.solving import solve
from frenicle.solver.completion.task import Options
from frenicle.solver.runtime.stop import Stop


def cut(order, share):
    return frenicle.magic(order, clues=planted(order, share, 0))


def with_rules(order, kind):
    clues = planted(order, 0.5, 0)
    rules = side_rules(kind, random_square(order, 0), clues, 0)
    return frenicle.magic(order, clues=clues, rules=rules)


def greedy_rows(order):
    """Give two rows such great clues that each needs nearly the least values, as both cannot."""
    given, clues = order // 2 + 1, np.zeros((order, order), dtype=int)
    left = order - given
    wanted = order * (order**2 + 1) // 2 - left * (left + 1) // 2 - left
    for line in (0, 1):
        own = wanted // given - given + line + 2 * np.arange(given)
        own[-1] += 2 * ((wanted - own.sum()) // 2)
        clues[line, :given] = own
    return frenicle.magic(order, clues=clues)


def in_disguise(order):
    square = np.rot90(np.asarray(frenicle.construct(order)))
    blank = np.random.default_rng(0).random(square.shape) < 4 / order
    return frenicle.magic(order, clues=np.ma.array(square, mask=blank))


PROBLEMS = {
    "disguises": {"order 50, cut from a construction": lambda: in_disguise(50)},
    "sweeping": {
        "`blocks 8`, three clues": lambda: frenicle.blocks(
            8, rules=["r2c3 = 11", "r5c5 = 40", "r7c2 = 3"]
        )
    },
    "subsets": {
        "`magic 12` in 1..200": lambda: frenicle.magic(12, values="1..200"),
        "`magic 20` in primes": lambda: frenicle.magic(20, values="primes:2..9000"),
        "`magic 60` in 1..50, repeats": lambda: frenicle.magic(60, values="1..50", repeats=True),
    },
    "exchanges": {"order 100, half given": lambda: cut(100, 0.5)},
    "relaxation": {
        f"order {order}, two rows need the least values": lambda order=order: greedy_rows(order)
        for order in (12, 30, 70)
    },
    "trees": {
        "order 30, 90% given": lambda: cut(30, 0.9),
    },
    "beam": {"order 30, 70% given": lambda: cut(30, 0.7)},
    "tabu": {
        "`pandiagonal 8`, four clues": lambda: frenicle.problem(
            "pandiagonal", 8, clues=planted_pandiagonal(8, 4, 0)
        )
    },
    "batches": {
        "`magic 5`": lambda: frenicle.magic(5),
        "`magic 5`, two clues": lambda: frenicle.magic(5, rules=["r3c3 = 1", "r1c1 = 2"]),
        "`magic 4` in primes, sum 114": lambda: frenicle.magic(4, values="primes:2..100", sum=114),
    },
    "pinning": {"order 40, half given, an inequality": lambda: with_rules(40, "Tight")},
    "annealing": {"`antimagic 8`": lambda: frenicle.problem("antimagic", 8)},
    "cells": {
        "`antimagic 3`, impossible": lambda: frenicle.problem("antimagic", 3),
        "`hexagon 3`": lambda: frenicle.problem("hexagon", 3),
        "`multiplicative 4` in 1..27, impossible": lambda: frenicle.problem(
            "multiplicative", 4, values="1..27"
        ),
    },
    "algebra": {"`pandiagonal 10`, impossible": lambda: frenicle.problem("pandiagonal", 10)},
    "sat": {"`triangle 4`": lambda: frenicle.problem("triangle", 4)},
}
"""For each method, some problems that it is meant for."""


def without(name):
    """Make the table of methods without one, whether it is used directly or by `pinning`."""
    methods = []
    for method in table.METHODS["auto"]:
        if method.name == "pinning":
            method = pinning.around([each for each in methods if each.name != name])
        if method.name != name:
            methods.append(method)
    return {"auto": methods}


def timed(problem, limit):
    start = time.process_time()
    with suppress(frenicle.LimitError, frenicle.InputError):
        solve(problem, Stop(limit), Options(seed=0))
        return f"{time.process_time() - start:.2f}"
    return "none"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("methods", nargs="*", default=list(PROBLEMS))
    parser.add_argument("--time-limit", type=float, default=3)
    given = parser.parse_args()
    heading("Method", "Problem", "With it", "Without it")
    for name in given.methods:
        for title, make in PROBLEMS[name].items():
            problem = make()
            timed(problem, given.time_limit)  # load the kernels
            whole = timed(problem, given.time_limit)
            with patch.dict(table.METHODS, without(name)):
                row(f"`{name}`", title, whole, timed(problem, given.time_limit))


if __name__ == "__main__":
    main()
