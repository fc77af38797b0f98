"""The work that parsing may do for all the rules of one problem together."""

from frenicle.models.errors import InputError
from frenicle.models.interruption import heed_stop

MAX_MULTIPLICATIONS = 10_000_000
"""How often one term may be multiplied by another, as brackets are multiplied out."""
MAX_NUMBERS_IN_LISTS = 20_000_000
MAX_WRITTEN_OUT = 200_000
"""The cells that `cell[...]` comes to, with the terms that are copied to spell out a word."""
MAX_REPEATED_SYMBOLS = 5_000_000
"""Each `for` costs its names, numbers and signs, times the places that it has to try."""
FRACTION_COST = 10
"""A fraction in a list counts as this many whole numbers."""
STEPS_UNHEEDED = 20_000
"""Parsing heeds the stop only this often, so that a small problem is read under any time limit."""


class OverBudgetError(InputError):
    """The rules together ask for more work than is allowed."""


class Budget:
    """A tally of the work so far. Work is entered before it is done, so too much is never begun."""

    def __init__(self) -> None:
        self._steps = self._multiplications = self._listed = self._written = self._repeated = 0

    def step(self, steps: int) -> None:
        """Enter work that other limits already bound."""
        self._steps += steps
        if self._steps >= STEPS_UNHEEDED:
            self._steps = 0
            heed_stop()

    def multiply(self, times: int) -> None:
        self._multiplications += times
        if self._multiplications > MAX_MULTIPLICATIONS:
            raise OverBudgetError(
                f"multiplying out all the rules may take {MAX_MULTIPLICATIONS:,} steps at most"
            )
        self.step(times)

    def write_out(self, terms: int) -> None:
        self.foresee(terms)
        self._written += terms
        self.step(terms)

    def foresee(self, terms: int) -> None:
        """Refuse now if so many more terms could not be written out."""
        if self._written + terms > MAX_WRITTEN_OUT:
            raise OverBudgetError(f"written out, the rules have {MAX_WRITTEN_OUT:,} terms at most")

    def repeat(self, symbols: int) -> None:
        self._repeated += symbols
        if self._repeated > MAX_REPEATED_SYMBOLS:
            raise OverBudgetError(
                f"written out, the rules have {MAX_REPEATED_SYMBOLS:,} names, numbers and signs "
                "at most"
            )

    def list_numbers(self, whole: int, fractions: int) -> None:
        cost = whole + FRACTION_COST * fractions
        self._listed += cost
        if self._listed > MAX_NUMBERS_IN_LISTS:
            raise OverBudgetError(
                f"the lists of all the rules hold {MAX_NUMBERS_IN_LISTS:,} numbers at most, and a "
                f"fraction counts as {FRACTION_COST}. Write a long range as in 1 <= a <= 9999"
            )
        self.step(cost)
