"""A tabu search that exchanges neighbouring values until every line has its total.

Each blank b has a vector w[b] that says which lines it lies on. The errors of the lines are
e = Σ value × w[b] - need, and the *energy* |e|² is 0 exactly when the grid is complete. If blank a
gains g from blank b, then e changes by g (w[a] - w[b]) and the energy by

    2g (pull[a] - pull[b]) + g² |w[a] - w[b]|²,  where pull[b] = w[b] · e.

So the kernel needs only the pulls and the overlaps w[a] · w[b]. The energy is kept exactly.

Each step makes the best exchange of two values that are next in size, even if it is for the worse,
and bars it for a few steps. No exchange disturbs the lines less, so the search stays among the few
smallest vectors of errors, and 0 is one of them. An exchange looks better the longer it has waited,
so that values also cross the gaps that clues leave.
"""

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.runtime.compiling import kernel
from frenicle.solver.runtime.helpers import next_congruential

PLACE_BITS = 10
"""A move is ranked by one 32-bit key, whose last bits are its place."""
UNIT = 16
"""What one unit of energy counts for in a key."""
STEEP = 2**19
NOISE = 2**14
BARRED = 2**30


@kernel
def search(
    holders: Array,
    gaps: Array,
    mates: Array,
    overlaps: Array,
    pulls: Array,
    energy: int,
    noise: Array,
    patience: int,
    steps: int,
    flag: Array,
) -> int:
    """The energy after `steps` steps, or 0. `holders` and `pulls` are changed in place.

    The blanks in `holders` have rising values, which differ by `gaps`. If there are `mates`, the
    first holder is always the mate of the second. An exchange gains 1 / UNIT for each 2**patience
    steps that it waits, and loses a random entry of `noise`, which has NOISE + len(gaps).
    """
    count = len(gaps)
    held, costs = np.zeros(count + 1, np.int32), np.zeros(count, np.int32)
    free_from = np.zeros(count, np.int32)
    first, last, luck = 0, count, 1
    for step in range(steps):
        if not energy or flag[0]:
            break
        if len(mates):
            holders[0] = mates[holders[1]]
        for at in range(first, last):
            a, b = holders[at], holders[at + 1]
            costs[at] = gaps[at] * (overlaps[a, a] + overlaps[b, b] - 2 * overlaps[a, b])
        for at in range(count + 1):
            held[at] = pulls[holders[at]]
        luck = next_congruential(luck)
        jitter, best = noise[luck >> 40 & NOISE - 1 :], np.int32(BARRED)
        for at in range(count):
            change = np.int32(UNIT * gaps[at] * (2 * (held[at] - held[at + 1]) + costs[at]))
            waited = np.int32(step - free_from[at])
            merit = np.int32(change + jitter[at] - np.int32(waited >> np.int32(patience & 31)))
            merit = max(min(merit, np.int32(STEEP)), np.int32(-STEEP))
            key = np.int32((merit << PLACE_BITS) + at)
            best = min(best, key if waited >= 0 else np.int32(BARRED))
        at = int(best) & (1 << PLACE_BITS) - 1
        a, b, gap = holders[at], holders[at + 1], gaps[at]
        energy += gap * (2 * (held[at] - held[at + 1]) + costs[at])
        for blank in range(len(pulls)):
            pulls[blank] += gap * (overlaps[a, blank] - overlaps[b, blank])
        holders[at], holders[at + 1] = b, a
        free_from[at] = step + 2 + (luck >> 24 & 3)
        first, last = max(at - 1, 0), min(at + 2, count)
    return energy
