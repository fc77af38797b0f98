"""Exact numbers: integers and fractions, never floating point."""

import math
import re
import unicodedata
from decimal import Context, Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from frenicle.models.errors import InputError, quoted
from frenicle.models.remarks import log

Number: TypeAlias = int | Fraction
Array: TypeAlias = NDArray[Any]

MAX_DIGITS = 100
SAFE = 2**62
"""Magnitudes below this can be added in pairs in 64 bits."""
FLOAT_DIGITS = 15
"""A decimal with this many digits may have been printed from floating point."""

_TOO_LONG: int = 10**MAX_DIGITS
_NUMBER = re.compile(
    r"(?:(\d++) ++)?(\d++)/(\d++)|(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d{1,3})?", re.ASCII
)
_GROUPED = r"[1-9][0-9]{0,2}([,.'\u2009\u202f])[0-9]{3}((?:\1[0-9]{3})*+)(?:(?!\1)[.,]([0-9]++))?"
_MONEY = re.compile(r"([-−–]?)[£$€¥₹] ?(.++)|([^£$€¥₹]+?) ?[£$€¥₹]")
_POWER = re.compile(r"([0-9]++)(?:(?: ?\^|\*\*)\{?([0-9]{1,3})\}?|([⁰¹²³⁴-⁹]{1,3}))")
FRACTION_SIGNS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"


def simplest(number: Number) -> Number:
    """Turn a fraction that is whole into an int, and leave any other number as it is."""
    return number.numerator if number.denominator == 1 else number


def parse_number(text: str) -> Number | None:
    """The number that the text spells, or None if it spells none, or might spell either of two.

    This is the one grammar of numbers, for cells and for options.

    >>> [str(parse_number(text)) for text in ("04", "3e3", "-5 1/2", "1½", "1,5", "4,201,450")]
    ['4', '3000', '-11/2', '3/2', '3/2', '4201450']
    >>> [str(parse_number(text)) for text in ("17^2", "4²", "-18/-57", "40%", "£4.50")]
    ['289', '16', '6/19', '2/5', '9/2']
    >>> parse_number("1,234") is None
    True
    """
    text = text.strip()
    if not text or len(text) > 3 * MAX_DIGITS:
        return None
    number = _signed(text)
    return _with_symbol(text) if number is None else number


def _with_symbol(text: str) -> Number | None:
    """A percentage, an amount of money, a power, or a fraction with a sign below its stroke."""
    if text[-1] == "%":
        number = _signed(text[:-1].rstrip())
        return None if number is None else simplest(Fraction(number, 100))
    if money := _MONEY.fullmatch(text):
        return _signed("".join(filter(None, money.groups())))
    if power := _POWER.fullmatch(text):
        base, exponent = int(power[1]), int(unicodedata.normalize("NFKC", power[2] or power[3]))
        return base**exponent if base and len(power[1]) * exponent <= 4 * MAX_DIGITS else None
    if below := re.fullmatch(r"([-−–]?[0-9]++/)[-−–]([0-9]++)", text):
        number = _signed(below[1] + below[2])
        return None if number is None else -number
    return None


def _signed(text: str) -> Number | None:
    """An integer, a fraction, a mixed number or a decimal, with or without a sign."""
    if not text:
        return None
    sign = -1 if text[0] in "-−–" else 1
    digits = text[1:] if text[0] in "+-−–" else text
    if digits.isascii() and digits.isdigit():
        return sign * int(digits)
    found = _NUMBER.fullmatch(digits) or _NUMBER.fullmatch(digits := _respelt(digits))
    if not found:
        return None
    if not found[3]:
        return simplest(sign * Fraction(digits))
    units, top, bottom = int(found[1] or 0), int(found[2]), int(found[3])
    if not bottom or (found[1] and not 0 < top < bottom):
        return None
    return simplest(Fraction(sign * (units * bottom + top), bottom))


def _respelt(digits: str) -> str:
    """An unsigned number with no fraction sign, thousands separator or decimal comma."""
    if digits and digits[-1] in FRACTION_SIGNS:
        # Not the whole text: NFKC would turn 4² into 42.
        digits = f"{digits[:-1]} {unicodedata.normalize('NFKC', digits[-1])}".lstrip()
    elif grouped := re.fullmatch(_GROUPED, digits):
        if grouped[1] == "," and not grouped[2] and not grouped[3]:
            return ""  # 1,234 may be a decimal, or a thousand and more
        digits = digits.replace(grouped[1], "")
    return digits.replace(",", ".").replace("⁄", "/")


def exact(value: object, what: str = "the value") -> Number:
    """`value` as an exact number. A float stands for what it prints as, less any noise."""
    number: Number | None = None
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
    elif isinstance(value, Fraction):
        number = value
    elif isinstance(value, Decimal) and value.is_finite():
        number = _from_decimal(value)
    elif isinstance(value, float | np.floating) and math.isfinite(value):
        number = without_noise(Fraction(str(value)), str(value))
    elif isinstance(value, str) and (written := parse_number(value)) is not None:
        number = without_noise(written, value)
        if number != written:
            log.warning("%s has floating-point noise, and is read as %s", value.strip(), number)
    elif isinstance(value, str) and sum(map(str.isdigit, value)) > MAX_DIGITS:
        number = _TOO_LONG
    if number is None:
        raise InputError(f"{what} must be a number, not {quoted(value)}")
    if is_too_long(number):
        raise InputError(f"{what} has more than {MAX_DIGITS} digits")
    return simplest(number)


def _from_decimal(value: Decimal) -> Number:
    """Convert a Decimal, without working out one that is plainly too long, such as 1e999999999."""
    if not value:
        return 0
    if abs(value.adjusted()) > MAX_DIGITS:
        return _TOO_LONG
    short = Context(prec=5 * MAX_DIGITS).plus(value)
    return Fraction(short) if short == value else _TOO_LONG


def is_too_long(number: Number) -> bool:
    return bool(max(abs(number.numerator), number.denominator) >= _TOO_LONG)


def without_noise(number: Number, text: str) -> Number:
    """Round floating-point noise away, so that 0.30000000000000004 becomes 3/10.

    The number is replaced only by a simple fraction that is too near to be so by chance.
    """
    if (
        len(text) <= FLOAT_DIGITS
        or "." not in text
        or number.denominator == 1
        or not -1e9 < number < 1e9
    ):
        return number
    digits = len(re.sub(r"[eE].*|\D", "", text).lstrip("0"))
    if digits < FLOAT_DIGITS or Fraction(f"{float(number):.{digits - 1}e}") != number:
        return number
    error = max(1, abs(float(number))) * 1e-14
    near = Fraction(number).limit_denominator(int(math.sqrt(1e-4 / error)))
    return near if abs(near - number) <= error else number


def whole(value: object, what: str, least: int = 1) -> int:
    """`value` as an integer that is at least `least`."""
    number = exact(value, what)
    if not isinstance(number, int) or number < least:
        raise InputError(f"{what} must be a whole number, {least} or more, not {quoted(value)}")
    return number


def as_seed(seed: object) -> int | None:
    return None if seed is None else whole(seed, "the seed", 0)


def compact(numbers: Any) -> Array:
    """Exact numbers as an int64 array where they all fit, and an object array otherwise."""
    array = np.asarray(numbers, dtype=object)
    if all(x.denominator == 1 and abs(x) < SAFE for x in array.flat):
        return array.astype(np.int64)
    return np.array([simplest(x) for x in array.flat], dtype=object).reshape(array.shape)


def item(value: Any) -> Number:
    """An element of a `compact` array as a Python number."""
    return simplest(value) if isinstance(value, Fraction) else int(value)
