"""Writing an expression in letters, whose variables are the letters' code points."""

from itertools import groupby

from frenicle.models.notation import Notation, decimal_places
from frenicle.models.polynomials import Polynomial


def expression_text(expression: Polynomial, notation: Notation = Notation.FRACTIONS) -> str:
    """Write an expression in letters as a textbook does, with no spaces and a plus term first.

    >>> from fractions import Fraction
    >>> a = Polynomial.total([ord("a")])
    >>> [expression_text(each) for each in (a + 3, a * -3 + 7, a * Fraction(3, 2) - 1)]
    ['a+3', '7-3a', '3a/2-1']
    """
    terms = sorted(expression.terms, key=lambda term: (-len(term[0]), term[0]))
    if leading := next((term for term in terms if term[1] > 0), None):
        terms = [leading, *(term for term in terms if term != leading)]
    text = ""
    for monomial, factor in terms:
        powers = ((chr(letter), len(list(run))) for letter, run in groupby(monomial))
        letters = "".join(name if power == 1 else f"{name}^{power}" for name, power in powers)
        if notation is Notation.DECIMALS and decimal_places(factor):
            top, bottom = notation.spelt(factor).removeprefix("-"), 1
        else:
            top, bottom = str(abs(factor.numerator)), factor.denominator
        text += "-" if factor < 0 else "+"
        text += letters if letters and top == "1" else top + letters
        text += f"/{bottom}" if bottom > 1 else ""
    return text.removeprefix("+") or "0"
