"""How the values of a figure are set out for a reader."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum

from frenicle.models.figures.drawing import Drawing
from frenicle.models.numbers import FRACTION_SIGNS, Number


class Notation(Enum):
    FRACTIONS = "fractions"
    DECIMALS = "decimals"
    MIXED = "mixed numbers"

    @classmethod
    def of(cls, *texts: object) -> "Notation":
        """The one in which somebody wrote these. A plain fraction rules decimals out."""
        text = "\n".join(map(str, texts))
        if re.search(rf"\d(?: ++\d++[/⁄]\d| *+[{FRACTION_SIGNS}])", text):
            return cls.MIXED
        fractions = re.search(rf"\d[/⁄]\d|[{FRACTION_SIGNS}]", text)
        decimals = re.search(r"(?<!\.)\.0*+[1-9]|\d[eE]-\d|\d ?%", text)
        return cls.DECIMALS if decimals and not fractions else cls.FRACTIONS

    @classmethod
    def of_cells(cls, texts: Iterable[object]) -> "Notation":
        """The same for single numbers that are not whole, in which a comma is a decimal point."""
        return cls.of(*{str(text).replace(",", ".") for text in texts})

    def spelt(self, number: Number) -> str:
        """A number that has no finite decimal stays a fraction.

        >>> from fractions import Fraction
        >>> [notation.spelt(Fraction(-7, 4)) for notation in Notation]
        ['-7/4', '-1.75', '-1 3/4']
        """
        top, bottom = number.numerator, number.denominator
        if self is Notation.DECIMALS and (places := decimal_places(number)):
            return format(Decimal(f"{number * 10**places}e-{places}"), "f")
        if self is Notation.MIXED and 1 < bottom < abs(top):
            return f"{'-' * (top < 0)}{abs(top) // bottom} {abs(top) % bottom}/{bottom}"
        return str(number)


def decimal_places(number: Number) -> int | None:
    """How many it takes to write the number, if some number of them does."""
    bottom = number.denominator
    return next((k for k in range(bottom.bit_length() + 1) if 10**k % bottom == 0), None)


@dataclass(frozen=True)
class Look:
    drawing: Drawing | None = None
    """None for a grid."""
    notation: Notation = Notation.FRACTIONS


PLAIN = Look()
