"""The transfer engine: whole commands, with `distinct`.

    python benchmarks/transfer.py published             last terms of OEIS entries; about a minute
    python benchmarks/transfer.py beside [COMMAND...]   on one worker; about ten seconds
    python benchmarks/transfer.py workers               one worker beside two; about two minutes

COMMAND is a program of your own to time in the same run. It is given the words of a row's first
column, and prints the raw count.
"""

import shlex
import sys

from timing import heading, row, run


def repeating(family, size, values, total):
    return f"{family} {size} --values {values} --repeats" + (f" --sum {total}" if total else "")


def ruled(size, values, *rules):
    return f"none {size} --values {values} " + " ".join(f"--rule {shlex.quote(r)}" for r in rules)


def blocks_in(size, values, sums):
    return ruled(size, values, f"for i, j: sum(cell[i..i+1, j..j+1]) in [{sums}]") + " --repeats"


THREES = [
    f"for i, j: cell[i, j] + cell[i+{a}, j+{b}] + cell[i+{2 * a}, j+{2 * b}] not in [0, 3, 4]"
    for a, b in [(0, 1), (1, 0), (1, 1), (1, -1)]
]
PUBLISHED = {
    "A183623": (repeating("blocks", 26, "0..2", 4), 4508683090591699),
    "A183624": (repeating("blocks", "26x2", "0..2", 4), 2542000046059),
    "A183634": (repeating("blocks", "23x2", "0..3", 6), 70557047312536),
    "A183680": (repeating("blocks", 5, "0..7", 14), 5836328),
    "A183994": (repeating("blocks", 11, "0..2", None), 5460909),
    "A183995": (repeating("blocks", "25x2", "0..2", None), 869194951215),
    "A251300": (blocks_in(5, "0..3", "3, 6, 9"), 34973116),
    "A251326": (blocks_in("5x6", "0..1", "1, 2"), 1405454),
    "A251373": (blocks_in(5, "0..2", "1..7"), 597108952883),
    "A252075": (ruled(7, "0..2", *THREES) + " --repeats", 480464),
    "A229870": (
        ruled(5, "0..4", "for i: sum(cell[i, *]) = sum(cell[*, i])") + " --repeats",
        36821326171875,
    ),
    "A000681": (repeating("semimagic", 17, "nonnegative", 2), 28772944645196614863048048000),
    "A001501": (repeating("semimagic", 15, "0..1", 3), 65662040698002721810659005184000),
    "A058527": (
        repeating("semimagic", 18, "0..1", 9),
        2188263032066768922535710968724036448759525154977348944382853301460850000,
    ),
    "A003439": (repeating("semimagic", 6, "nonnegative", 16), 85604721304213863531),
    "A160319": (repeating("semimagic", 9, "nonnegative", 10), 7424168163091445250817494013145952),
    "A053494": (
        repeating("semimagic", 5, "nonnegative", 25)
        + " --rule 'for i, j: cell[i, j] = cell[j, i]'",
        29033765566,
    ),
    "A007016": (repeating("magic", 21, "0..1", 1), 6907027877807330304),
    "A052456": (
        ruled("1x18", "1..324", "sum(cell[1, *]) = 2925") + " --up-to all",
        153105374581396386625831530,
    ),
    "`blocks 100`": (repeating("blocks", 100, "0..2", None), None),
}
BESIDE = {
    "semimagic 11 11": repeating("semimagic", 11, "nonnegative", 11),
    "magic 6 7": repeating("magic", 6, "nonnegative", 7),
    "blocks 10 3 3 6 9": blocks_in(10, "0..3", "3, 6, 9"),
    "triangle 12": "triangle 12",
}


def count(line, workers):
    words = [*shlex.split(line), "--workers", str(workers), "--format", "json"]
    return run(sys.executable, "-m", "frenicle", "count", *words)


def published():
    heading("Entry", "Engine", "CPU s", "Wall s", "MB")
    for entry, (line, term) in PUBLISHED.items():
        ran = count(line, 2)
        assert term in (None, ran.json["classes" if "--up-to" in line else "raw"]), entry
        row(entry, ran.json["engine"], f"{ran.cpu:.1f}", f"{ran.wall:.1f}", ran.megabytes)


def beside(*program):
    heading("Problem", "CPU s", "MB", *(["Yours, CPU s", "Yours, MB"] if program else []))
    for name, line in BESIDE.items():
        own, theirs = count(line, 1), []
        if program:
            other = run(*program, *name.split())
            assert str(own.json["raw"]) in other.text
            theirs = [f"{other.cpu:.1f}", other.megabytes]
        row(name, f"{own.cpu:.1f}", own.megabytes, *theirs)


def workers():
    heading("Problem", "One worker, wall s", "Two", "Ratio")
    for name, line in {
        "triangle 14": "triangle 14",
        "blocks 11 3 3 6 9": blocks_in(11, "0..3", "3, 6, 9"),
    }.items():
        one, two = (count(line, n).wall for n in (1, 2))
        row(name, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}")


if __name__ == "__main__":
    {"published": published, "beside": beside, "workers": workers}[sys.argv[1]](*sys.argv[2:])
