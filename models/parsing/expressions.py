"""Parsing arithmetic into polynomials, and into trees of them. The text is never run.

sum     = product { ("+" | "-") product }
product = signed { ("*" | "/" | "%") signed }
signed  = { "+" | "-" } power
power   = atom [ "^" number ] | number power
atom    = number | name | "(" sum ")"
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

from frenicle.models.errors import InputError, quoted
from frenicle.models.numbers import MAX_DIGITS, is_too_long
from frenicle.models.parsing.budget import Budget
from frenicle.models.polynomials import Polynomial
from frenicle.models.trees import Node, Term, added, multiplied, negated, number_of, size_of

MAX_LENGTH = 20_000
MAX_NESTING = 20
MAX_HEIGHT = 50
"""No more operations than this stand one inside another, once polynomials are multiplied out."""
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
        ]
        self._next = 0

    def peek(self, ahead: int = 0) -> Token:
        at = self._next + ahead
        return self._tokens[at] if at < len(self._tokens) else self._tokens[-1]

    def take(self) -> Token:
        token = self._tokens[self._next]
        if token.kind != "end":
            self._next += 1
        return token

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self._tokens[self._next].text in texts else None

    def expect(self, text: str, wanted: str) -> None:
        if not self.accept(text):
            raise self.peek().unexpected(wanted)

    def sum(self) -> Term:
        start, first = self.peek(), self.product()
        if self.peek().text not in ("+", "-"):
            return first
        terms, size = [first], size_of(first)
        while sign := self.accept("+", "-"):
            terms.append(self.product() if sign.text == "+" else negated(self.product()))
            if (size := size + size_of(terms[-1])) > 4 * MAX_TERMS:
                raise _too_many_terms(sign)
        self.budget.step(size)
        return within_limits(added(terms), start)

    def product(self) -> Term:
        start, value = self._next, self._signed()
        while sign := self.accept("*", "/", "%"):
            label = self._written(start, self._next - 1) if sign.text == "%" else ""
            at, other = self.peek(), self._signed()
            number = number_of(other)
            if sign.text == "*":
                value = self._times(value, other, sign)
            elif sign.text == "/":
                if not number:
                    raise at.fault("only a number other than 0 can follow /: multiply instead")
                value = self._times(value, Polynomial.number(1 / Fraction(number)), sign)
            elif number is None or number <= 0:
                raise at.fault("only a number above 0 can follow %")
            elif (known := number_of(value)) is not None:
                value = within_limits(Polynomial.number(known % number), sign)
            else:
                value = within_limits(Node("%", (value,), (number,), (label,)), sign)
        return value

    def _written(self, start: int, end: int) -> str:
        """Return the text from the token number `start` up to the token number `end`."""
        return " ".join(self.text[self._tokens[start].at : self._tokens[end].at].split())

    @contextmanager
    def _bracket(self, opening: Token) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise opening.fault(f"brackets are nested {MAX_NESTING} deep at most")
        yield
        self._depth -= 1

    def _starts_factor(self, token: Token) -> bool:
        """Tell whether a number that touches this token multiplies it, as in 2a."""
        return token.kind == "name" or token.text == "("

    def _signed(self) -> Term:
        negative = False
        while sign := self.accept("+", "-"):
            negative ^= sign.text == "-"
        return negated(self._power()) if negative else self._power()

    def _power(self) -> Term:
        first, value = self.peek(), self._atom()
        following = self.peek()
        touching = first.kind == "number" and following.at == first.at + len(first.text)
        if touching and self._starts_factor(following):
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
        result: Term = Polynomial.number(1)
        for _ in range(exponent):
            result = self._times(result, value, sign)
        return result

    def _atom(self) -> Term:
        token = self.take()
        if token.kind == "number":
            if len(token.text) > MAX_DIGITS:
                raise token.fault(f"a number has {MAX_DIGITS} digits at most")
            return Polynomial.number(Fraction(token.text) if "." in token.text else int(token.text))
        if token.kind == "name":
            return Polynomial.total([self._variable(token)])
        if token.text != "(":
            raise token.unexpected("a cell, a number or (")
        with self._bracket(token):
            value = self.sum()
        self.expect(")", "an operator or )")
        return value

    def _times(self, left: Term, right: Term, at: Token) -> Term:
        if isinstance(left, Node) or isinstance(right, Node):
            self.budget.multiply(size_of(left) + size_of(right))
            return within_limits(multiplied(left, right), at)
        pairs = len(left.terms) * len(right.terms)
        if pairs > 4 * MAX_TERMS:
            raise _too_many_terms(at)
        if left.degree + right.degree > MAX_DEGREE:
            raise at.fault(
                f"a product has {MAX_DEGREE} cells at most, each counted by its exponent"
            )
        if pairs > 1:  # the length of the text bounds the products of single terms
            self.budget.multiply(pairs)
        return within_limits(left * right, at)


def _too_many_terms(at: Token) -> TextError:
    return at.fault(f"multiplied out, an expression has {MAX_TERMS:,} terms at most")


def within_limits(value: Term, at: Token) -> Term:
    """Return the value, or raise a fault at the token if it is too large."""
    if size_of(value) > MAX_TERMS:
        raise _too_many_terms(at)
    if isinstance(value, Node) and value.height > MAX_HEIGHT:
        raise at.fault(f"operations stand {MAX_HEIGHT} deep at most, one inside another")
    plain = [value] if isinstance(value, Polynomial) else value.leaves()
    if any(is_too_long(factor) for leaf in plain for _, factor in leaf.terms):
        raise at.fault(f"this makes a number of more than {MAX_DIGITS} digits")
    return value
