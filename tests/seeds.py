"""Seeds for property tests: some for every run, more for `-m thorough`, the rest for `-m slow`."""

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
