"""The program that runs Normaliz. It reads a line of JSON, writes one, and so on.

A request is a goal and a cone: `equations` and `inequalities` (rows whose product with a point
is 0, or at least 0), any `congruences` (rows, each with its modulus), `index` (the coordinate that
grades it) and `affine` (whether only the points whose last coordinate is 1 are meant).

Normaliz holds the GIL, so no thread could notice that the caller has gone. The program forks
instead: the child works, and the parent ends it when the caller's pipe is written to or closed.
"""

import json
import math
import os
import signal
import sys
from collections import Counter, defaultdict
from operator import mul
from typing import Any

try:
    import PyNormaliz_cpp as normaliz
except Exception as failure:  # such as a missing shared library
    sys.stdin.readline()
    print(json.dumps({"unloadable": f"{type(failure).__name__}: {failure}"}), flush=True)
    sys.exit(1)

LONG_PERIOD = 2520
"""Normaliz simplifies a series at a cost that grows with the period. Past this, it is not asked."""
MAX_DEGREE = 10**6


def rays(cone: dict[str, Any]) -> list[list[int]]:
    """The extreme rays. With `affine`, those that do not end in 0 pass through the vertices."""
    return list(normaliz.NmzResult(_homogeneous(cone), "ExtremeRays"))


def series(cone: dict[str, Any]) -> list[tuple[list[int], list[int], int]]:
    """Triples (P, D, s) such that the t^s P(t) / Π(1 − t^d) add up to the points' series."""
    whole, index, affine = _homogeneous(cone), cone["index"], cone["affine"]
    found = normaliz.NmzResult(whole, "ExtremeRays")
    if not any(ray[-1] for ray in found):
        return [] if affine else [([1], [], 0)]
    if max(abs(ray[index]) for ray in found) > MAX_DEGREE:
        raise OverflowError(f"the series has factors of degree over {MAX_DEGREE:,}")
    if math.lcm(*(ray[index] for ray in found if not (affine and ray[-1]))) > LONG_PERIOD:
        return _stanley(whole, index, affine)
    if affine:
        whole = normaliz.NmzCone(
            inhom_equations=cone["equations"],
            inhom_inequalities=cone["inequalities"],
            grading=[[0] * index + [1]],
            **_congruences(cone, "inhom_congruences"),
        )
    else:
        normaliz.NmzSetGrading(whole, [0] * index + [1])
    # Without the second goal, the grading would be divided by a common factor.
    normaliz.NmzCompute(whole, ["HilbertSeries", "NoGradingDenom"])
    return [normaliz.NmzResult(whole, "HilbertSeries")]


def _homogeneous(cone: dict[str, Any]) -> Any:
    level = [[0] * (cone["index"] + 1) + [1]] if cone["affine"] else []
    return normaliz.NmzCone(
        equations=cone["equations"],
        inequalities=cone["inequalities"] + level,
        **_congruences(cone, "congruences"),
    )


def _congruences(cone: dict[str, Any], name: str) -> dict[str, Any]:
    return {name: cone["congruences"]} if cone.get("congruences") else {}


def _stanley(whole: Any, index: int, affine: bool) -> list[tuple[list[int], list[int], int]]:
    """Each point is, in one way, an offset of one simplex plus whole multiples of its rays."""
    simplices, generators = normaliz.NmzResult(whole, "StanleyDec")
    starts: defaultdict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
    for key, offsets in simplices:
        degrees = [generators[k][index] for k in key]
        levels = [generators[k][-1] * affine for k in key]
        steps = [[d for d, u in zip(degrees, levels, strict=True) if u == at] for at in (0, 1)]
        terms = starts[tuple(sorted(steps[0]))]
        for offset in offsets:
            degree = sum(map(mul, offset, degrees)) // len(offsets)
            level = sum(map(mul, offset, levels)) // len(offsets)
            if level == affine:
                terms[degree] += 1
            elif level == 0:
                terms.update(degree + step for step in steps[1])
    return [
        ([terms[k] for k in range(min(terms), max(terms) + 1)], list(degrees), min(terms))
        for degrees, terms in starts.items()
        if terms
    ]


def main(lifeline: int) -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # Normaliz would undo SIG_IGN
    if child := os.fork():
        os.close(0)
        os.close(1)
        os.read(lifeline, 1)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        return
    normaliz.NmzSetNumberOfNormalizThreads(1)
    for line in sys.stdin:
        goal, cone = json.loads(line)
        try:
            reply = {"result": {"rays": rays, "series": series}[goal](cone)}
        except Exception as error:
            reply = {"error": str(error) or repr(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
