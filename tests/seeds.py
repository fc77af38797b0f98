"""Seeds for property tests: some for every run, more for `-m thorough`, the rest for `-m slow`."""

from collections import Counter

import pytest

makes_slow_cases = True
"""conftest.py clears this for a run that would drop them, as making thousands takes seconds."""


def staged(quick, slow, thorough=0):
    """Return each seed with its marks: the quick ones, then the thorough, and then the slow."""
    stages = [([], quick), ([pytest.mark.thorough], thorough)]
    if makes_slow_cases:
        stages.append(([pytest.mark.slow], slow))
    return list(enumerate(marks for marks, count in stages for _ in range(count)))


def seeds(quick, slow, thorough=0):
    cases = [pytest.param(seed, marks=marks) for seed, marks in staged(quick, slow, thorough)]
    return pytest.mark.parametrize("seed", cases)


def later(*values):
    """Leave a case to `-m thorough`, as it only repeats what the other cases check."""
    return pytest.param(*values, marks=pytest.mark.thorough)


def one_in(step):
    """Keep one in so many cases of a costly test, and leave the rest to `-m thorough`."""
    return pytest.mark.one_in(step)


def thin(items):
    """Mark the cases that `one_in` leaves to `-m thorough`."""
    passed = Counter()
    for item in items:
        names = {mark.name for mark in item.iter_markers()}
        if "one_in" in names and not names & {"thorough", "slow"}:
            if passed[item.function] % item.get_closest_marker("one_in").args[0]:
                item.add_marker(pytest.mark.thorough)
            passed[item.function] += 1
