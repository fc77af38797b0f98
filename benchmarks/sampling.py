"""Samples beside their counts, and all the squares of order 5 as arrays. Start-up is included."""

import sys

from timing import frenicle, heading, row, run

DRAWS = 5000
BATCHES = "import frenicle; print(sum(map(len, frenicle.batches(frenicle.magic(5)))))"


def show(name, ran):
    row(name, f"{ran.cpu:.1f}", f"{ran.wall:.1f}", ran.megabytes)


def main():
    heading("Run", "CPU s", "Wall s", "MB")
    for problem in ("blocks 7", "magic 5"):
        frenicle(f"list {problem} --limit 1")  # so that no compile is timed
        show(f"`count {problem}`", frenicle(f"count {problem}"))
        drawn = frenicle(f"sample {problem} --number {DRAWS} --seed 1")
        assert len(drawn.text.splitlines()) == DRAWS
        show(f"`sample {problem} --number {DRAWS}`", drawn)
    listed = run(sys.executable, "-c", BATCHES)
    assert int(listed.text) == 275_305_224
    show("`batches(magic(5))`", listed)


if __name__ == "__main__":
    main()
