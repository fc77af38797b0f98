"""Metropolis moves for a population of arrangements, for estimates by annealing.

An arrangement gives each value a place: a cell, or the bench for values left out. Its energy is
the sum of the squares of the rules' errors. A move exchanges a value with one at most `reach`
further up. That proposal is its own reverse, so the moves keep the weights exp(−beta × energy).
"""

import math

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.runtime.compiling import kernel
from frenicle.solver.runtime.helpers import split_mix
from frenicle.solver.runtime.native import peek, raised


@kernel
def stir(
    places: Array,
    errors: Array,
    codes: Array,
    rules: Array,
    factors: Array,
    apart: Array,
    beta: float,
    reach: int,
    moves: int,
    seed: int,
    flag: Array,
) -> int:
    """Try `moves` moves on each row of `places` and `errors`. Returns how many were made.

    Place p adds factors[p, k] × its value to the error of rules[p, k]. `apart[p, q]` is the
    squared length of the difference between the effects of p and q.
    """
    count, touched, made, state = len(codes), rules.shape[1], 0, np.uint64(seed)
    for member in range(len(places)):
        if raised(flag):
            break
        place, error = places[member], errors[member]
        for _ in range(moves):
            state, draw = split_mix(state)
            low = (draw & 0xFFFF) * count >> 16
            high = low + 1 + ((draw >> 16 & 0xFFFF) * reach >> 16)
            if high >= count:
                continue
            p, q, step = peek(place, low), peek(place, high), peek(codes, high) - peek(codes, low)
            pull = 0
            for k in range(touched):
                pull += peek(factors, p * touched + k) * peek(error, peek(rules, p * touched + k))
                pull -= peek(factors, q * touched + k) * peek(error, peek(rules, q * touched + k))
            cost = beta * step * (2 * pull + step * peek(apart, p * len(apart) + q))
            chance = ((draw >> 32 & 0xFFFFFFFF) + 0.5) / 2**32
            # The first test spares most refused moves an exponential.
            if cost > 0 and (chance * (1 + cost + cost * cost / 2) > 1 or chance > math.exp(-cost)):
                continue
            for k in range(touched):
                error[rules[p, k]] += step * factors[p, k]
                error[rules[q, k]] -= step * factors[q, k]
            place[low], place[high] = q, p
            made += 1
    return made
