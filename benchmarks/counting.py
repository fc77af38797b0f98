"""The counting kernels beside CP-SAT and Gecode, all on one core, in CPU seconds.

    python benchmarks/counting.py [--limit SECONDS] [--only NAME]

A rival that has not finished is stopped at the limit, or at 1,100 times the kernel's search if
that is longer. Gecode runs if `minizinc` is on the path.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from timing import heading, row, run

import frenicle
from frenicle.models.lowering.cpsat import Model
from frenicle.models.lowering.system import System
from frenicle.solver.counting.engines import ENGINES
from frenicle.solver.counting.request import Request
from frenicle.solver.run_cpsat import enumerate_all
from frenicle.solver.runtime.stop import Stop
from frenicle.symmetry.breaking import keep_least
from frenicle.symmetry.classes import Classes


def clued(**clues):
    grid = [[clues.get(f"r{r}c{c}") for c in range(1, 6)] for r in range(1, 6)]
    return frenicle.magic(5, clues=grid)


CASES = [
    ("blocks 4", frenicle.blocks(4), "blocks"),
    ("blocks 4", frenicle.blocks(4), "cells"),
    ("blocks 5", frenicle.blocks(5), "blocks"),
    ("associative 5", frenicle.problem("associative", 5), "cells"),
    ("magic 5, three clues", clued(r1c1=17, r1c2=24, r3c3=13), "cells"),
    ("magic 5, four clues", clued(r1c1=17, r1c2=24, r3c3=13, r4c2=12), "cells"),
]


def with_engine(problem, engine, limit=None):
    """Seconds to plan, the least seconds to search, and the distinct count (None if stopped)."""
    stop, started = Stop(limit), time.process_time()
    job = ENGINES[engine](Request(problem), None, stop)
    if engine != "cpsat":
        job.tally(0, stop)  # the last of the compiling
    planning, searches = time.process_time() - started, []
    while sum(searches) < 2:
        started = time.process_time()
        try:
            tallies = [job.tally(piece, stop) for piece in range(job.pieces)]
        except frenicle.LimitError:
            return planning, time.process_time() - started, None
        searches.append(time.process_time() - started)
    return planning, min(searches), job.totals(sum(tallies[1:], tallies[0]), stop).distinct


def plain_cpsat(problem, limit):
    """One enumeration with the best parameters that we know, and dihedral symmetry broken."""
    system, found = System(problem), []
    built = Model(system)
    keep_least(built.model, built.cells, Classes(system).subgroup, distinct=True)
    started = time.process_time()
    whole = enumerate_all(built.model, [], found.append, Stop(limit))
    return time.process_time() - started, len(found), whole


def gecode(problem, limit):
    """The same model in MiniZinc, with first-fail search and nothing printed but separators."""
    system = System(problem)
    lines = [
        'include "alldifferent.mzn";',
        f"array[0..{system.cells - 1}] of var 0..{system.codes[1][-1]}: x;",
        f"var 0..{system.cells**2}: s;",
        "constraint alldifferent(x);",
    ]
    for e in [*system.equations, *system.implied_equations()]:
        total = " + ".join(f"x[{cell}]" for cell in e.cells) or "0"
        lines.append(f"constraint {e.weight} * ({total}) = {e.share} * s + {e.constant};")
    for move in Classes(system).subgroup.levels[0][1:]:
        cell = next(cell for cell, to in enumerate(move) if cell != to)
        lines.append(f"constraint x[{cell}] < x[{move[cell]}];")
    search = [f"int_search({cells}, first_fail, indomain_min)" for cells in ("[s]", "x")]
    lines += [f"solve :: seq_search([{', '.join(search)}]) satisfy;", "output [];"]
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "square.mzn")
        model.write_text("\n".join(lines))
        ran = run(
            "minizinc",
            "--solver",
            "gecode",
            "-a",
            "--non-unique",
            "-t",
            f"{limit * 1000:.0f}",
            model,
        )
    return ran.cpu, ran.text.count("----------"), "==========" in ran.text


def versus(search, distinct, seconds, found, whole):
    if whole:
        assert found == distinct, f"a rival counts {found}, not {distinct}"
        return f"{seconds:.3g} ({seconds / search:,.0f}×)"
    share = "" if found is None else f", {found / distinct:.0%} found"
    return f"over {seconds:.0f} (over {seconds / search:,.0f}×{share})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=60)
    parser.add_argument("--only", default="", help="the start of a problem's name")
    chosen = parser.parse_args()
    least = chosen.limit
    started = time.process_time()
    for engine in ("blocks", "cells"):
        frenicle.count(frenicle.blocks(4), engine=engine)
    print(f"Loading both kernels, once for each process: {time.process_time() - started:.2f} s\n")
    rivals = ["Plain CP-SAT", "`--engine cpsat`", "Gecode"]
    heading("Problem", "Distinct", "Kernel", "Start-up", "Search", *rivals)
    for name, problem, engine in CASES:
        if not name.startswith(chosen.only):
            continue
        planning, search, distinct = with_engine(problem, engine)
        limit = max(least, 1100 * search)
        _, seconds, found = with_engine(problem, "cpsat", least)
        results = [plain_cpsat(problem, limit), (seconds, found, found is not None)]
        results += [gecode(problem, least)] if shutil.which("minizinc") else []
        entries = [versus(search, distinct, *result) for result in results]
        row(name, f"{distinct:,}", engine, f"{planning:.2g}", f"{search:.2g}", *entries)


if __name__ == "__main__":
    main()
