"""The best square, on one core: published optima, and some objectives beside plain CP-SAT.

    python benchmarks/optimising.py [published | beside]      about a minute and a half

Beside CP-SAT, frenicle's whole command gets Ctrl-C after LIMIT CPU seconds. CP-SAT's search is then
given as many CPU seconds as that command took, and its own start-up is not counted.
"""

import json
import signal
import subprocess
import sys
import threading
import time

import psutil
from ortools.sat.python import cp_model
from timing import heading, row, run

import frenicle

LIMIT = 5
COMMAND = [sys.executable, "-m", "frenicle", "complete", "--workers", "1", "--format", "json"]
PUBLISHED = [
    ("--family pandiagonal --size 4 --values primes --smallest-sum", 240),  # OEIS A179440
    ("--family pandiagonal --size 5 --values primes --smallest-sum", 395),
    ("--size 4 --values squares --smallest-sum", 2823),  # OEIS A271580
    ("--size 5 --maximize r1c1+r1c5+r5c1+r5c5", 78),
]


def corners(n):
    return f"r1c1 + r1c{n} + r{n}c1 + r{n}c{n}"


def steps(n):
    pairs = [(r, c) for r in range(1, n + 1) for c in range(1, n)]
    return " + ".join(f"abs(r{r}c{c} - r{r}c{c + 1})" for r, c in pairs)


def moment(n):
    cells = [(r, c) for r in range(1, n + 1) for c in range(1, n + 1)]
    return " + ".join(f"{r * c % 7}*r{r}c{c}" for r, c in cells)


OBJECTIVES = [
    ("magic", 4, "steps along rows", steps(4)),
    ("magic", 5, "products", "r1c1*r2c3 - r3c3*r4c2 + r5c4*r1c5"),
    ("magic", 6, "weighted total", moment(6)),
    ("magic", 7, "steps along rows", steps(7)),
    ("magic", 12, "corners", corners(12)),
    ("pandiagonal", 5, "weighted total", moment(5)),
    ("blocks", 6, "five cells", "r1c1 + r2c4 + r3c2 + r5c6 - r4c4"),
    ("most-perfect", 8, "products", "r1c1*r1c2 - r2c4*r3c2 + r6c3*r4c7"),
]
"""Each is maximised."""


def published():
    heading("`complete`", "Optimum", "CPU s")
    for line, wanted in PUBLISHED:
        ran = min((run(*COMMAND, *line.split()) for _ in range(2)), key=lambda ran: ran.cpu)
        assert (ran.json["objective"], ran.json["optimal"]) == (wanted, True)
        row(f"`{line}`", f"{wanted:,}", f"{ran.cpu:.1f}")


def ours(family, order, text):
    """Return the command's JSON and its CPU seconds."""
    line = [*COMMAND, "--family", family, "--size", str(order), "--maximize", text]
    with psutil.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as child:
        used, signalled = 0, False
        while child.status() != psutil.STATUS_ZOMBIE:
            if (used := sum(child.cpu_times()[:2])) > LIMIT and not signalled:
                child.send_signal(signal.SIGINT)
                signalled = True
            time.sleep(0.05)
        return json.loads(child.stdout.read() or "{}"), used


def plain(family, order, text, seconds):
    """Return the best value and the bound of the model that one would write first."""
    model, top = cp_model.CpModel(), order * order
    cells = [model.new_int_var(1, top, "") for _ in range(top)]
    model.add_all_different(cells)
    problem = frenicle.problem(family, order)
    total = problem.sums_from_values.get(0)
    total = model.new_int_var(0, top * top, "") if total is None else total
    for rule in problem.totals:
        above, below = rule.multiple.as_integer_ratio()
        for group in rule.groups.cells().tolist():
            model.add(below * sum(cells[c] for c in group) == above * total + below * rule.constant)

    def cell(name):
        r, c = map(int, name[1:].split("c"))
        return cells[(r - 1) * order + c - 1]

    def term(written):
        made = model.new_int_var(0, top * top, "")
        if written.startswith("abs"):
            first, second = map(cell, written[4:-1].split(" - "))
            model.add_abs_equality(made, first - second)
            return made
        factors = [int(k) if k.isdigit() else cell(k) for k in written.split("*")]
        if len(factors) == 1 or isinstance(factors[0], int):
            return factors[0] if len(factors) == 1 else factors[0] * factors[1]
        model.add_multiplication_equality(made, factors)
        return made

    runs = [[part] if "abs" in part else part.split(" - ") for part in text.split(" + ")]
    model.maximize(sum(term(first) - sum(map(term, rest)) for first, *rest in runs))
    solver, statuses = cp_model.CpSolver(), []
    solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
    end = time.process_time() + seconds
    search = threading.Thread(target=lambda: statuses.append(solver.solve(model)))
    search.start()
    while search.is_alive():
        search.join(0.05)
        if time.process_time() > end:
            solver.stop_search()
    if statuses[0] not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None, None
    return round(solver.objective_value), round(solver.best_objective_bound)


def worded(value, bound):
    if value is None:
        return "no square"
    return f"{value:,}, proved" if value == bound else f"{value:,} (at most {bound:,})"


def beside():
    heading("Problem", "Greatest", "CPU s", "frenicle", "Plain CP-SAT")
    for family, order, name, text in OBJECTIVES:
        found, seconds = ours(family, order, text)
        own = worded(found.get("objective"), found.get("bound"))
        rival = worded(*plain(family, order, text, seconds))
        row(f"`{family} {order}`", name, f"{seconds:.1f}", own, rival)


if __name__ == "__main__":
    for part in [published, beside]:
        if sys.argv[1:] in ([], [part.__name__]):
            part()
