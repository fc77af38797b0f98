"""The page's server: wall seconds from sending a form to its last reply.

python benchmarks/serving.py
"""

import random
import statistics
import sys
import time
from pathlib import Path

import psutil
from timing import heading, row

import frenicle

sys.path.append(str(Path(__file__).parent.parent / "tests" / "web"))
from page_client import LONG_COUNT, serving

GRIDS = 30
SECONDS_TO_START = 10


def grids(first_seed):
    """Cut from 2 to 8 clues from each of some different 4×4 squares."""
    for seed in range(first_seed, first_seed + GRIDS):
        square = frenicle.complete(frenicle.magic(4), seed=seed).grid
        kept = random.Random(seed).sample(range(1, 17), 2 + seed % 7)
        yield "; ".join(" ".join(str(v) if v in kept else "." for v in own) for own in square)


def seconds(server, job, wanted, **fields):
    started = time.perf_counter()
    replies = server.ask(job, **fields)
    if not replies.get(wanted):
        sys.exit(str(replies))
    return time.perf_counter() - started


def working_seconds(server):
    """Return the CPU time of the newest worker, which is the one that counts."""
    workers = psutil.Process(server.process.pid).children()
    return max(workers, key=psutil.Process.create_time).cpu_times().user


def completions(server, name, texts):
    times = [seconds(server, "solve", "isGood", grid=text) for text in texts]
    row(name, f"{statistics.median(times):.3f}", f"{max(times):.3f}")


if __name__ == "__main__":
    cold, alone, beside = (list(grids(k * GRIDS)) for k in range(3))
    with serving() as server:
        heading(f"{GRIDS} completions of order 4", "Median", "Slowest")
        completions(server, "the first, start-up included", cold)
        completions(server, "warm", alone)
        with server.asking("count", **LONG_COUNT) as counting:
            counting.readline()
            time.sleep(SECONDS_TO_START)
            before = working_seconds(server)
            completions(server, "warm, while `blocks 11` is counted on every core", beside)
            time.sleep(1)
            if working_seconds(server) == before:
                sys.exit("the count was not running")
