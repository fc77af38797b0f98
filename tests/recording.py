"""Record what a release offers, for `test_released.py`.

Run this with the Python that has the release installed, and give it the release's name:

    path/to/release/.venv/bin/python tests/recording.py 8194e97

It writes `data/released-NAME.json`, and part-done checkpoints in `data/checkpoints/NAME`.
"""

import dataclasses
import inspect
import io
import json
import shlex
import sqlite3
import sys
from contextlib import chdir, closing, redirect_stdout
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import frenicle
from frenicle.cli.main import COMMANDS, run

DATA = Path(__file__).resolve().parent / "data"
RUNS = [
    ("count blocks 3 --up-to all", ""),
    ("count magic 3 --by-cell 1,1 --repeats", ""),
    ("count magic 1..3", ""),
    ("count magic 6 --engine cells --time-limit 0", ""),
    ("list magic 3", ""),
    ("estimate magic 4", ""),
    ("symmetry magic 3", ""),
    ("construct 6 --method lux", ""),
    ("puzzle magic 4 --seed 1", ""),
    ("complete -", "8 . .; . . 7; . . ."),
    ("complete - --seed 3", ". . . .; . . . .; . . . .; . . . ."),
    ("complete - --values rationals --sum 25", ". . .; . . .; . . ."),
    ("complete -", ". . .; . 6 .; . . ."),
    ("complete - --count", "8 . .; . . .; . . ."),
    ("check -", "16 2 3 13; 5 11 10 8; 9 7 6 12; 4 14 1 15"),
    ("check -", "8 1 6\n3 5 7\n4 9 2\n\n1 2 3\n4 5 6\n7 8 8"),
    ("validate -", "8 1 6; 3 5 7; 4 2 9"),
    ("validate --orders 3 --method siamese", ""),
    ("count triangle 3 --up-to all --by-cell 1,1 --engine cells", ""),
    ("count magic 3 --bound 9..12 --engine cells", ""),
    ("count magic 3 --values positive --sum 15..24:3 --engine cells", ""),
    ("count magic 3 --values nonnegative --repeats --sum 0..6 --engine series", ""),
    ("count magic 3 --values 1/2..9/2:1/2 --up-to complement --engine cells", ""),
    ("count magic 3 --rule 'r1c1 < r3c3' --rule 'r1c2 in [1, 7..9]' --engine cells", ""),
    ("count blocks 2..3 --triangle --engine cells", ""),
    ("count blocks 3 --no-symmetry --engine cpsat", ""),
    ("count most-perfect 4 --up-to torus --engine sweep", ""),
    ("count problems/format-1-cells.toml --engine cells", ""),
    ("count problems/format-1-family.toml --engine cells", ""),
    ("formula magic 3", ""),
    ("formula magic 3 --by bound --repeats --up-to all", ""),
    ("list triangle 3 --sum 9 --engine cells", ""),
    ("symmetry triangle 3", ""),
    ("construct 3 --values -16..16:4 --method siamese", ""),
    ("complete - --family triangle", "1; 6 .; 2 . ."),
    ("complete - --problem problems/format-1-cells.toml", "0.5; 3 .; 1 . ."),
    ("complete - --rule 'r1c2 < r2c1'", "8 . .; . . .; . . ."),
    ("complete - --steps", "8 . .; . . 7; . . ."),
    ("complete - --steps", "3n 21 n+11; ? n+12 ?; ? ? ?"),
    ("complete - --all", "8 1 .; . . .; . . ."),
    ("complete - --values positive --smallest-sum", "8 1 .; . . .; . . ."),
    ("check - --family triangle", "1; 6 5; 2 4 3"),
    ("check - --rule 'r1c1 < r3c3'", "8 1 6; 3 5 7; 4 9 2"),
    ("validate - --family triangle", "1; 6 5; 2 4 3"),
]
"""Runs whose answers stay as they are. Paths start in `data`."""
VARYING_RUNS = [
    ("puzzle magic 3 --difficulty easy --steps --seed 1", ""),
    ("puzzle triangle 3 --seed 1", ""),
    ("estimate magic 5 --samples 200 --seed 1 --workers 1", ""),
]
"""Runs that keep their fields and types, but may give another answer."""

CLUED = ". 9 . . . .\n" + ". . . . . .\n" * 5
CHECKPOINTS = {
    "sweep": ("sweep", "blocks", "blocks 6", ""),
    "sweep-clues": ("sweep", "cells", "blocks 6 --clues -", CLUED),
    "series": ("series", "cells", "magic 3 --values positive --sum 15..30", ""),
    "series-repeats": ("series", "cells", "blocks 3 --values nonnegative --repeats --sum 0..5", ""),
    "burnside": ("cells", "series", "magic 4 --values nonnegative --repeats --sum 16", ""),
    "tiny": ("cells", "cpsat", "magic 3 --values 1..12", ""),
    "figure": ("cells", "cpsat", "star 7", ""),
    "weighted": ("cells", "cpsat", "magic 4 --values 1..17 --rule 'r1c1 + 2*r1c2 = r2c3 + 12'", ""),
    "inequality": ("cells", "cpsat", "magic 4 --rule 'r1c1 + r2c2 < r1c2'", ""),
    "rule-with-s": ("cells", "cpsat", "magic 4 --rule 'r1c1 + r1c2 + 12 < S'", ""),
    "rule-defines-s": (
        "cells",
        "cpsat",
        "none 3 --rule 'r1c1 + r1c2 = 2S' --rule 'r2c1 + 4 < S'",
        "",
    ),
    "rule-and-sums": (
        "cells",
        "cpsat",
        "magic 4 --values positive --sum 34..35 --rule 'r1c1 + r2c2 < r1c2'",
        "",
    ),
    "cpsat-rule": ("cpsat", "cells", "blocks 4x3 --rule 'r1c1 + 2*r1c2 < r2c1'", ""),
}
"""The engine, another that confirms its count, what is counted, and standard input."""


def arguments(function):
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def members(kind):
    if kind is frenicle.Problem:
        return ["family", "shape", "sum"]
    fields = [f.name for f in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    return sorted(name for name in {*fields, *vars(kind)} if not name.startswith("_"))


def flags(command):
    options = import_module(f"frenicle.cli.{command}").command.params
    return sorted(
        name if getattr(option, "is_flag", False) else f"{name} VALUE"
        for option in options
        for name in option.opts
        if name.startswith("-")
    )


def ran(line, stdin):
    given = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with patch("sys.stdin", given), redirect_stdout(printed):
        code = run([*shlex.split(line), "--format", "json"])
    printed.seek(0)
    return {"line": line, "stdin": stdin, "exit": code, "json": json.load(printed)}


def part_done(path, engine, referee, counted, stdin):
    """Count to the end in small pieces, then take every other piece out of the checkpoint.

    A count of one piece keeps it.
    """
    line = f"count {counted}"
    with (
        patch("frenicle.solver.counting.cells.engine.PIECE", 10),
        patch("frenicle.solver.counting.sweep.engine.PIECE", 10),
        patch("frenicle.solver.counting.gates.MAX_PIECES", 6),
    ):
        whole = ran(f"{line} --engine {engine} --checkpoint {path}", stdin)
    if ran(f"{line} --engine {referee}", stdin)["json"] != whole["json"] | {"engine": referee}:
        sys.exit(f"{engine} and {referee} disagree on {line}")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        [pieces] = db.execute("SELECT count(*) FROM piece").fetchone()
        db.execute("DELETE FROM piece WHERE number % 2 = 1")
        db.execute("PRAGMA page_size = 512")
        db.execute("VACUUM")
    return whole | {"line": line, "file": path.as_posix(), "pieces": pieces}


def record(release):
    folder = Path("checkpoints", release)
    folder.mkdir()
    public = {name: getattr(frenicle, name) for name in frenicle.__all__}
    return {
        "functions": {n: arguments(f) for n, f in public.items() if inspect.isfunction(f)},
        "classes": {n: members(c) for n, c in public.items() if inspect.isclass(c)},
        "flags": {command: flags(command) for command in COMMANDS},
        "runs": [ran(*each) for each in RUNS],
        "varying runs": [ran(*each) for each in VARYING_RUNS],
        "checkpoints": [part_done(folder / f"{n}.db", *how) for n, how in CHECKPOINTS.items()],
    }


def one_entry_a_line(parts):
    """Write a record as JSON that is short, and still easy to search."""
    texts = []
    for name, part in parts.items():
        if isinstance(part, dict):
            lines = [f"{json.dumps(key)}: {json.dumps(entry)}" for key, entry in part.items()]
            texts.append(f'"{name}": {{\n' + ",\n".join(lines) + "\n}")
        else:
            texts.append(f'"{name}": [\n' + ",\n".join(map(json.dumps, part)) + "\n]")
    return "{\n" + ",\n".join(texts) + "\n}\n"


if __name__ == "__main__":
    with chdir(DATA):
        Path(f"released-{sys.argv[1]}.json").write_text(one_entry_a_line(record(sys.argv[1])))
