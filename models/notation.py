"""How numbers that are not whole are written: as fractions, decimals or mixed numbers."""

import re
from collections.abc import Iterable
from decimal import Decimal
from enum import Enum

from frenicle.models.numbers import FRACTION_SIGNS, Number


class Notation(Enum):
    FRACTIONS = "fractions"
    DECIMALS = "decimals"
    MIXED = "mixed numbers"

    @classmethod
    def of(cls, *texts: object) -> "Notation":
        """Tell which notation these texts are written in. A plain fraction rules decimals out."""
        text = "\n".join(map(str, texts))
        if re.search(rf"\d(?: ++\d++[/⁄]\d| *+[{FRACTION_SIGNS}])", text):
            return cls.MIXED
        fractions = re.search(rf"\d[/⁄]\d|[{FRACTION_SIGNS}]", text)
        decimals = re.search(r"(?<!\.)\.0*+[1-9]|\d[eE]-\d|\d ?%", text)
        return cls.DECIMALS if decimals and not fractions else cls.FRACTIONS

    @classmethod
    def of_cells(cls, texts: Iterable[object]) -> "Notation":
        """Tell the notation of single numbers, in which a comma is a decimal point."""
        return cls.of(*{str(text).replace(",", ".") for text in texts})

    def spelt(self, number: Number) -> str:
        """Write a number in this notation. One that has no finite decimal stays a fraction.

        >>> from fractions import Fraction
        >>> [notation.spelt(Fraction(-7, 4)) for notation in Notation]
        ['-7/4', '-1.75', '-1 3/4']
        """
        top, bottom = number.numerator, number.denominator
        if self is Notation.DECIMALS and (places := decimal_places(number)):
            return format(Decimal(f"{number * 10**places}e-{places}"), "f")
        if self is Notation.MIXED and 1 < bottom < abs(top):
            sign = "-" if top < 0 else ""
            return f"{sign}{abs(top) // bottom} {abs(top) % bottom}/{bottom}"
        return str(number)


def decimal_places(number: Number) -> int | None:
    """Count the decimal places that the number needs, or return None if it never ends."""
    bottom = number.denominator
    return next((k for k in range(bottom.bit_length() + 1) if 10**k % bottom == 0), None)
