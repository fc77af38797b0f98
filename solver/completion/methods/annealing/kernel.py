"""A local search that exchanges values between blanks until every demand on a linear form is met.

A form adds up weighted unknowns. Those are the blanks, and after them a few free integers, such as
a sum that is not known. A form must lie in a range, and costs the logarithm of its distance from
it. It may also have a ring of seats, where it takes the one that its value names and pays for each
other sitter there. Forms that must differ share a ring, and a forbidden value has a sitter from the
start. A ring that is too short can only forbid too much, so a cost of nothing is always a solution.

Each step takes a form that costs something, and changes one of its unknowns: to the value that
would mend it, to one nearby, or to any. The change is kept by the Metropolis rule.
"""

from typing import Any

from frenicle.models.numbers import Array
from frenicle.solver.runtime.compiling import helper, kernel
from frenicle.solver.runtime.helpers import below, nearest, random_bits, rough_log, tolerated

LOW, HIGH, FIRST_SEAT, SEATS, LAYER, VALUE = range(6)
"""The columns of `forms`."""
CLASH = 0.7
"""What two sitters on one seat cost."""


@helper
def _error(forms: Array, form: int) -> Any:
    value = forms[form, VALUE]
    return max(forms[form, LOW] - value, 0) + min(forms[form, HIGH] - value, 0)


@helper
def _seat(forms: Array, form: int) -> Any:
    return forms[form, FIRST_SEAT] + forms[form, VALUE] % forms[form, SEATS]


@helper
def _is_met(forms: Array, sitters: Array, form: int) -> bool:
    return not _error(forms, form) and not (forms[form, SEATS] and sitters[_seat(forms, form)] > 1)


@helper
def _shift(forms: Array, sitters: Array, form: int, by: int) -> Any:
    """Change a form's value. Returns the rise in cost."""
    rise = -rough_log(1 + abs(_error(forms, form)))
    if forms[form, SEATS]:
        seat = _seat(forms, form)
        sitters[seat] -= 1
        rise -= CLASH * sitters[seat]
    forms[form, VALUE] += by
    if forms[form, SEATS]:
        seat = _seat(forms, form)
        rise += CLASH * sitters[seat]
        sitters[seat] += 1
    return rise + rough_log(1 + abs(_error(forms, form)))


@helper
def _change(forms: Array, sitters: Array, uses: Array, layers: Array, old: int, new: int) -> Any:
    """Change an unknown, whose `uses` are its forms and weights, from one place to another in the
    values. A free integer has no `layers`, and its place is its value."""
    rise = 0.0
    for k in range(len(uses)):
        layer = forms[uses[k, 0], LAYER]
        by = layers[layer, new] - layers[layer, old] if len(layers) else new - old
        rise += _shift(forms, sitters, uses[k, 0], uses[k, 1] * by)
    return rise


@kernel
def settle(
    forms: Array,
    sitters: Array,
    terms: tuple[Array, Array],
    uses: tuple[Array, Array],
    layers: Array,
    places: Array,
    holders: Array,
    blanks: int,
    heats: Array,
    steps: int,
    state: Array,
    flag: Array,
) -> bool:
    """Whether every form was met within `steps` at each of the `heats`.

    `terms` lists each form's unknowns and `uses` each unknown's forms, as starts and weighted rows.
    `holders` has the blank that holds each value, or -1. It is empty where values may repeat.
    """
    (term_starts, term_rows), (use_starts, use_rows) = terms, uses
    values, count = layers[0], len(forms)
    for step in range(steps * len(heats)):
        pick, kind, luck = random_bits(state), random_bits(state), random_bits(state)
        form, met = below(pick, count), 0
        while _is_met(forms, sitters, form):
            form, met = form + 1 if form + 1 < count else 0, met + 1
            if met == count:
                return True
        if flag[0]:
            break
        first = term_starts[form]
        term = first + below(pick >> 31, term_starts[form + 1] - first)
        one, weight = term_rows[term, 0], term_rows[term, 1]
        mine, other = places[one], -1
        hop = (1 + below(kind >> 31, 1 << (kind >> 5 & 3))) * (1 if kind & 128 else -1)
        if one >= blanks:
            theirs = mine + hop
        elif kind & 1 and _error(forms, form) and not forms[form, LAYER]:
            theirs = nearest(values, 0, len(values), values[mine] + _error(forms, form) // weight)
        else:
            theirs = mine + hop if kind & 2 else below(kind >> 31, len(values))
        if one < blanks:
            if not 0 <= theirs < len(values) or theirs == mine:
                continue
            other = holders[theirs] if len(holders) else -1
        own = use_rows[use_starts[one] : use_starts[one + 1]]
        others = use_rows[use_starts[other] : use_starts[other + 1]] if other >= 0 else own[:0]
        tables = layers if one < blanks else layers[:0]
        rise = _change(forms, sitters, own, tables, mine, theirs)
        rise += _change(forms, sitters, others, tables, theirs, mine)
        if rise > tolerated(luck, heats[step // steps]):
            _change(forms, sitters, own, tables, theirs, mine)
            _change(forms, sitters, others, tables, mine, theirs)
            continue
        places[one] = theirs
        if other >= 0:
            places[other] = mine
        if one < blanks and len(holders):
            holders[mine], holders[theirs] = other, one
    return False
