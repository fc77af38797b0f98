"""What a rule costs, and what its spelling costs: whole commands, one worker, in CPU seconds.

    python benchmarks/rules.py spelling     each respelling beside its plain form; about a minute
    python benchmarks/rules.py sifting      rules that break the symmetry; about three minutes
    python benchmarks/rules.py series       one inequality at every sum; about five minutes

A row that misses its aim says so.
"""

import shlex
import sys
import tempfile
from pathlib import Path

import completion_grids
from timing import heading, row, run

import frenicle

POSITIVE_ROW = "none 1x3 --values positive"
BLOCKS_3 = "count blocks 3 --values positive"
MAGIC_5 = [f"r{r}c1 + r{r}c2 + r{r}c3 + r{r}c4 + r{r}c5 = S" for r in range(1, 6)]
MAGIC_5 += [f"r1c{c} + r2c{c} + r3c{c} + r4c{c} + r5c{c} = S" for c in range(1, 6)]
MAGIC_5 += ["r1c1 + r2c2 + r3c3 + r4c4 + r5c5 = S", "r1c5 + r2c4 + r3c3 + r4c2 + r5c1 = S"]
SQUARES = (
    "import frenicle; frenicle.count(frenicle.problem('none', '2x3', values='1..30', rules={}), "
    "workers=1)"
)


def rules(*texts):
    return " ".join(f"--rule {shlex.quote(text)}" for text in texts)


def command(line):
    words = [*shlex.split(line), "--workers", "1", "--format", "json"]
    rough = (3,) if line.startswith("estimate") else ()  # two samples make no reliable estimate
    return run(sys.executable, "-m", "frenicle", *words, codes=(0, *rough))


def respellings(folder):
    """Yield a name, the plain command, and the same respelt or with weights."""
    plain, weighted = rules("r1c1 + r1c2 + r1c3 = S"), rules("r1c1 + 2*r1c2 + 3*r1c3 = S")
    yield (
        "`formula`, with weights",
        f"formula {POSITIVE_ROW} {plain}",
        f"formula {POSITIVE_ROW} {weighted}",
    )
    least = "complete --family none --size 1x3 --values positive --smallest-sum"
    yield "least sum, with weights", f"{least} {plain}", f"{least} {weighted}"
    implied = rules("r1c1 + r1c2 = r3c1 + r3c2")
    yield (
        "`most-perfect 16`, an implied equation",
        "count most-perfect 16",
        f"count most-perfect 16 {implied}",
    )
    for order in (20, 30, 100):
        path = Path(folder, f"{order}.txt")
        clues = completion_grids.planted(order, 0.5, 0).tolist()
        path.write_text("\n".join(" ".join(str(cell or ".") for cell in own) for own in clues))
        yield (
            f"completing order {order}, `r1c1 != r1c2`",
            f"complete {path}",
            f"complete {path} {rules('r1c1 != r1c2')}",
        )
    estimate = "estimate magic 13 --samples 2 --seed 1"
    yield (
        "`estimate magic 13`, `a + b = c + d`",
        estimate,
        f"{estimate} {rules('r1c1 + r1c2 = r2c1 + r2c2')}",
    )
    yield "`magic 5` typed as 12 rules", "count magic 5", f"count none 5 {rules(*MAGIC_5)}"
    yield "`magic 5`, one row repeated", "count magic 5", f"count magic 5 {rules(MAGIC_5[0])}"
    at_1000 = f"{BLOCKS_3} --sum 1000"
    yield (
        "`blocks 3` at 1,000, a rule as a clue",
        f"{at_1000} {rules('r2c2 = 1')}",
        f"{at_1000} --clues '. . .; . 1 .; . . .'",
    )
    yield (
        "`blocks 3`, sums as a list",
        f"{BLOCKS_3} --sum 1000..1003",
        f"{BLOCKS_3} --sum 1000,1001,1003",
    )


def spelling():
    """The aim is twice the plain time plus a second."""
    heading("Problem", "Plain", "Respelt")

    def show(name, plain, respelt):
        row(
            name,
            f"{plain:.1f}",
            f"{respelt:.1f}" + (", **missed**" if respelt > 2 * plain + 1 else ""),
        )

    with tempfile.TemporaryDirectory() as folder:
        timed = {}
        for name, *lines in respellings(folder):
            for line in lines:
                timed[line] = timed.get(line) or timed_twice(line)
            show(name, *(timed[line] for line in lines))
    as_text = [f"r{r}c1^2 + r{r}c2^2 + r{r}c3^2 = S" for r in (1, 2)]
    as_rules = "[frenicle.rule([(r, 1), (r, 2), (r, 3)], power=2) for r in (1, 2)]"
    both = (run(sys.executable, "-c", SQUARES.format(own)).cpu for own in (as_text, as_rules))
    show("sums of squares, as text and by `rule`", *both)


def timed_twice(line):
    """The better of two runs of a short command, so that no compile is counted."""
    first = command(line).cpu
    return first if "magic 5" in line or "none 5" in line else min(first, command(line).cpu)


def sifting():
    """The aim is five times the plain count plus two seconds."""
    few = ["r1c1 < r2c3", "odd(r3c3)", "r1c2 + r2c4 > r3c1 + r4c5", "r1c1*r2c3 > r4c2*r5c4"]
    heading("Problem", "No rule", *(f"`{text}`" for text in few), "Corners")
    for family, n in [
        ("blocks", 6),
        ("blocks", 7),
        ("most-perfect", 8),
        ("franklin", 8),
        ("magic", 5),
        ("blocks", 8),
        ("most-perfect", 12),
    ]:
        frenicle.count(frenicle.problem(family, 4), engine="lines" if n == 5 else "sweep")
        plain, entries = command(f"count {family} {n}").cpu, []
        for text in [*few, f"r1c1 + r{n}c{n} > 2*r1c{n} + r{n}c1"]:
            if text in few and (family, n) in [("blocks", 8), ("most-perfect", 12)]:
                entries.append("")
                continue
            cpu = command(f"count {family} {n} {rules(text)}").cpu
            entries.append(f"{cpu:.1f}" + (", **missed**" if cpu > 5 * plain + 2 else ""))
        row(f"`{family} {n}`", f"{plain:.1f}", *entries)
    heading("Command", "CPU s")
    for line in [
        "magic 5 --by-cell 3,3",
        "blocks 6 --up-to complement",
        "most-perfect 12 --up-to torus",
    ]:
        row(f"`count {line}`", f"{command(f'count {line}').cpu:.1f}")


def series():
    heading("Sums to 1,000", "No rule", "`r1c1 < r2c2`", "MB")
    for size in ("3", "4x3", "4"):
        line = f"count blocks {size} --values positive --sum 16..1000"
        plain, ruled = command(line), command(f"{line} {rules('r1c1 < r2c2')}")
        row(f"`blocks {size}`", f"{plain.cpu:.1f}", f"{ruled.cpu:.1f}", ruled.megabytes)


if __name__ == "__main__":
    {"spelling": spelling, "sifting": sifting, "series": series}[sys.argv[1]]()
