"""Parsing arithmetic into polynomials. The text is never run.

sum     = product { ("+" | "-") product }
product = signed { ("*" | "/") signed }
signed  = { "+" | "-" } power
power   = atom [ "^" number ] | number power
atom    = number | name | "(" sum ")"
"""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from frenicle.models.errors import InputError, quoted
from frenicle.models.numbers import MAX_DIGITS, is_too_long
from frenicle.models.parsing.budget import Budget
from frenicle.models.polynomials import Polynomial

MAX_LENGTH = 20_000
MAX_NESTING = 20
MAX_EXPONENT = 16
MAX_DEGREE = 64
MAX_TERMS = 2_000
"""One expression has no more terms than this, once its brackets are multiplied out."""

NAME = r"[^\W\d²³][^\W²³]*+"
_TOKEN = re.compile(
    rf"\s*+(?:(?P<number>[0-9]++(?:\.[0-9]++)?|\.[0-9]++)|(?P<name>{NAME})"
    r"|(?P<sign>\.\.|\*\*|[<>=!]=|<>|\S)|(?P<end>\Z))"
)
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "**": "^", "∈": "in"}
_SPELLINGS |= {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-"}
_POWERS = {"²": 2, "³": 3}


class TextError(InputError):
    """A mistake at a place in a text, counted in characters from 0."""

    def __init__(self, why: str, at: int) -> None:
        super().__init__(why)
        self.at = at


class Token(NamedTuple):
    kind: str
    text: str
    at: int

    def fault(self, why: str) -> TextError:
        return TextError(why, self.at)

    def unexpected(self, wanted: str) -> TextError:
        found = "it ends" if self.kind == "end" else f"there is {quoted(self.text)}"
        return self.fault(f"expected {wanted}, but {found}")


class Parser:
    """Reads one text, token by token.

    `variable` gives the number of the variable that a name stands for, or raises. Texts that
    share a `budget` share its limits.
    """

    def __init__(
        self, text: str, variable: Callable[[Token], int], budget: Budget | None = None
    ) -> None:
        if len(text) > MAX_LENGTH:
            raise TextError(f"a rule has {MAX_LENGTH:,} characters at most", MAX_LENGTH)
        self.text, self._variable, self._depth = text, variable, 0
        self.budget = budget or Budget()
        self.budget.step(len(text))
        self._tokens = [
            Token(kind, _SPELLINGS.get(found[kind], found[kind]), found.start(kind))
            for found in _TOKEN.finditer(text)
            if (kind := found.lastgroup)
        ][::-1]

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[-1 - ahead] if ahead < len(self._tokens) else self._tokens[0]

    def take(self) -> Token:
        return self._tokens.pop() if len(self._tokens) > 1 else self._tokens[0]

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self._tokens[-1].text in texts else None

    def expect(self, text: str, wanted: str) -> None:
        if not self.accept(text):
            raise self.peek().unexpected(wanted)

    def labelled(self) -> tuple[Polynomial, str]:
        """Parse the next sum, and return it with its text."""
        start, value = self.peek().at, self.sum()
        return value, " ".join(self.text[start : self.peek().at].split())

    def sum(self) -> Polynomial:
        start, first = self.peek(), self.product()
        if self.peek().text not in ("+", "-"):
            return first
        terms = list(first.terms)
        while sign := self.accept("+", "-"):
            terms += (self.product() if sign.text == "+" else -self.product()).terms
            if len(terms) > 4 * MAX_TERMS:
                raise _too_many_terms(sign)
        self.budget.step(len(terms))
        return _within_limits(Polynomial.of(terms), start)

    def product(self) -> Polynomial:
        value = self._signed()
        while sign := self.accept("*", "/"):
            at, other = self.peek(), self._signed()
            if sign.text == "/":
                if other.degree or not other.terms:
                    raise at.fault("only a number other than 0 can follow /: multiply instead")
                other = Polynomial.number(1 / Fraction(other.constant))
            value = self._times(value, other, sign)
        return value

    def _signed(self) -> Polynomial:
        negative = False
        while sign := self.accept("+", "-"):
            negative ^= sign.text == "-"
        return -self._power() if negative else self._power()

    def _power(self) -> Polynomial:
        first, value = self.peek(), self._atom()
        following = self.peek()
        touching = first.kind == "number" and following.at == first.at + len(first.text)
        if touching and (following.kind == "name" or following.text == "("):
            return self._times(value, self._power(), following)
        if sign := self.accept(*_POWERS):
            exponent = _POWERS[sign.text]
        elif sign := self.accept("^"):
            number = self.take()
            if not number.text.isdigit() or number.kind != "number":
                raise number.unexpected("a whole number as the exponent")
            if len(number.text) > 9 or (exponent := int(number.text)) > MAX_EXPONENT:
                raise number.fault(f"an exponent is {MAX_EXPONENT} at most")
        else:
            return value
        if self.peek().text in ("^", *_POWERS):
            raise self.peek().fault("a power of a power needs brackets")
        result = Polynomial.number(1)
        for _ in range(exponent):
            result = self._times(result, value, sign)
        return result

    def _atom(self) -> Polynomial:
        token = self.take()
        if token.kind == "number":
            if len(token.text) > MAX_DIGITS:
                raise token.fault(f"a number has {MAX_DIGITS} digits at most")
            return Polynomial.number(Fraction(token.text) if "." in token.text else int(token.text))
        if token.kind == "name":
            return Polynomial.total([self._variable(token)])
        if token.text != "(":
            raise token.unexpected("a cell, a number or (")
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise token.fault(f"brackets are nested {MAX_NESTING} deep at most")
        value = self.sum()
        self.expect(")", "an operator or )")
        self._depth -= 1
        return value

    def _times(self, left: Polynomial, right: Polynomial, at: Token) -> Polynomial:
        pairs = len(left.terms) * len(right.terms)
        if pairs > 4 * MAX_TERMS:
            raise _too_many_terms(at)
        if left.degree + right.degree > MAX_DEGREE:
            raise at.fault(
                f"a product has {MAX_DEGREE} cells at most, each counted by its exponent"
            )
        if pairs > 1:  # the length of the text bounds the products of single terms
            self.budget.multiply(pairs)
        return _within_limits(left * right, at)


def _too_many_terms(at: Token) -> TextError:
    return at.fault(f"multiplied out, an expression has {MAX_TERMS:,} terms at most")


def _within_limits(value: Polynomial, at: Token) -> Polynomial:
    if len(value.terms) > MAX_TERMS:
        raise _too_many_terms(at)
    if any(is_too_long(factor) for _, factor in value.terms):
        raise at.fault(f"this makes a number of more than {MAX_DIGITS} digits")
    return value
