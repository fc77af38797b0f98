"""Parsing the values that a user gives, as text or as numbers."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, pairwise

from frenicle.models.errors import InputError, quoted
from frenicle.models.interruption import heeding
from frenicle.models.numbers import (
    FLOAT_DIGITS,
    SAFE,
    Number,
    exact,
    parse_number,
    simplest,
    whole,
)
from frenicle.models.remarks import log
from frenicle.models.values import (
    MAX_LISTED,
    Domain,
    Pool,
    Values,
    ValuesLike,
    refuse_too_many,
)


class UnreadTermError(InputError):
    """A term of a list is no number or range. The message ends with how values are written."""

    def __init__(self, why: str) -> None:
        super().__init__(why)
        self.why = why

    def __str__(self) -> str:
        forms = "0..8, 2..18:2, 1,1,2,3 or primes:2..100"
        return f"{self.why}. Write them as {forms}, or as one of {', '.join(map(str, Domain))}"


def as_values(values: ValuesLike, cells: int | None = None, noun: str = "values") -> Values:
    """Make values of numbers, or of text such as `0..8`, `1,primes:2..100` or `5, 8, ..., 29`.

    A list that ends in dots goes on until it has a value for each of the `cells`. Messages call
    the numbers by the `noun`.
    """
    if isinstance(values, Pool | Domain):
        return values
    if isinstance(values, str):
        if values.strip().lower() in [domain.value for domain in Domain]:
            return Domain(values.strip().lower())
        return _pooled(_terms(_words(values, noun), cells, noun), noun)
    if isinstance(values, range):
        return _pooled([values if values.step > 0 else values[::-1]], noun)
    if not isinstance(values, Iterable):
        raise InputError(f"the {noun} must be text or a list of numbers, not {quoted(values)}")
    return _pooled(([exact(value, "each value")] for value in heeding(values)), noun)


def _words(text: str, noun: str) -> list[str]:
    """Split a list into its terms. Spaces part them too, except in a mixed number."""
    text = " ".join(text.replace("…", "...").split())
    if text[:1] + text[-1:] in ("[]", "{}", "()"):
        text = text[1:-1]
    if re.search(r"\d,000\b", text):
        raise InputError(f"write the {noun} {quoted(text)} with no thousands separator")
    text = re.sub(r"\. \. \.|\\[lc]?dots|(?<=[,;]) ?\.\.(?= ?[,;])", "...", text)
    text = re.sub(r"\.{3,}", " ... ", re.sub(r" ?(:|(?<!\.)\.\.(?!\.)) ?", r"\1", text))
    fields = [field.strip() for field in text.split(";")]
    if len(fields) < 3 or any(f != "..." and parse_number(f) is None for f in fields):
        fields = [field.strip() for field in re.split("[,;]", text)]
    if len(fields) == 1:
        return [fields[0]] if _is_mixed_range(fields[0]) else _spaced(text)
    words = []
    for field in heeding(fields):
        is_one = " " not in field or parse_number(field) is not None or _is_mixed_range(field)
        words += [field] if is_one else field.split()
    return words


def _is_mixed_range(field: str) -> bool:
    """Say whether a field is one range with mixed numbers in it, such as `1/2..4 1/2:1/2`.

    `1..4 1/2` is not: steps of 1 never come to 4 1/2, so it is a range and one more value.
    """
    first, _, rest = field.partition("..")
    last, colon, stride = rest.partition(":")
    low, high, step = map(parse_number, (first, last, stride if colon else "1"))
    if " " not in field or low is None or high is None or not step:
        return False
    if colon and " " in last:  # 1/2:1/2 would be no term
        return True
    if high <= low or (high - low) % step:
        return False
    log.warning("%s is read as one range. If it is not, put commas in it", quoted(field))
    return True


def _spaced(text: str) -> list[str]:
    """Split a list that has no commas. 2 1/2 is one term if a value would otherwise repeat."""
    apart, joined = text.split(), re.findall(r"-?[1-9]\d* \d+/\d+(?!\S)|\S+", text)
    joined = [word for both in joined for word in ([both] if parse_number(both) else both.split())]
    if joined == apart:
        return apart
    mixed = len(set(apart)) < len(apart)
    taken = "one mixed number" if mixed else "two values"
    doubtful = quoted(next(word for word in joined if " " in word))
    log.warning("%s is read as %s. Put commas between the values to be sure", doubtful, taken)
    return joined if mixed else apart


def _terms(words: list[str], cells: int | None, noun: str) -> Iterator[Sequence[Number]]:
    listed: list[Number] = []
    for at, word in enumerate(heeding(words)):
        if word == "...":
            last = exact(words[at + 1], "the value after ...") if at + 1 < len(words) else None
            yield _continued(listed, last, cells, noun)
            listed = []
        elif len(term := _term(word, noun)[: SAFE + 1]) == 1:
            listed.append(term[0])
        else:
            yield from ([listed, term] if listed else [term])
            listed = []
    if listed:
        yield listed


def _continued(
    listed: list[Number], last: Number | None, cells: int | None, noun: str
) -> Sequence[Number]:
    """List the evenly spaced values before three dots, and those that the dots stand for."""
    steps = {b - a for a, b in pairwise(listed)} or {1}
    step = steps.pop()
    if not listed or steps or not step:
        raise InputError(f"the {noun} before ... must be evenly spaced, as in 5, 8, 11, ..., 29")
    if last is not None:
        count = Fraction(last - listed[0]) / step
        if count.denominator > 1 or count < len(listed):
            raise InputError(f"the {noun} from {listed[0]} in steps of {step} never come to {last}")
    elif cells is None:
        raise InputError(f"give the last of the {noun} after ..., as in 5, 8, 11, ..., 29")
    else:
        count = Fraction(max(cells, len(listed)))
    low, high = sorted([listed[0], simplest(listed[0] + (count - 1) * step)])
    return _run(low, high, simplest(max(step, -step)))


def _term(term: str, noun: str) -> Sequence[Number]:
    word, _, span = term.partition(":")
    sparse = next((each for each in Domain if each.is_sparse and each.value == word.lower()), None)
    first, dots, rest = (span if sparse else term).partition("..")
    last, colon, stride = rest.partition(":")
    if sparse and not dots:
        example = f"{sparse}:{sparse.least}..{100 * sparse.power**2}"
        raise InputError(f"cannot read {quoted(term)} in the values: give a range, as in {example}")
    try:
        if not dots:
            return [exact(term)]
        low, high, step = exact(first), exact(last), exact(stride if colon else 1)
    except InputError as error:
        raise UnreadTermError(f"cannot read {quoted(term)} in the {noun}: {error}") from None
    if step <= 0 or high < low or rest.startswith("."):
        raise InputError(f"the {noun} {quoted(term)} must rise, as in 2..18 or 2..18:2")
    if sparse:
        if colon:
            raise InputError(f"the {noun} {quoted(term)} cannot have a step")
        noun = sparse.value.removesuffix("s")
        ends = whole(low, f"the least {noun}", 0), whole(high, f"the greatest {noun}", 0)
        return sparse.between(*ends)
    return _run(low, high, step)


def _run(low: Number, high: Number, step: Number) -> Sequence[Number]:
    if isinstance(low, int) and isinstance(step, int):
        return range(low, math.floor(high) + 1, step)
    steps = math.floor(Fraction(high - low) / step)
    refuse_too_many(steps + 1, MAX_LISTED)
    return [simplest(low + k * step) for k in heeding(range(steps + 1))]


def _pooled(terms: Iterable[Sequence[Number]], noun: str) -> Pool:
    parts: list[Sequence[Number]] = []
    count = 0
    for term in terms:
        run = isinstance(term, range)
        count += len(term[: SAFE + 1])
        refuse_too_many(count, SAFE if run and not parts else MAX_LISTED)
        parts.append(term)
    if not count:
        raise InputError(f"there are no {noun}")
    if len(parts) == 1 and isinstance(parts[0], range):
        return Pool(parts[0])
    # Floats compare fast, and leave little for the exact sort to do.
    items = sorted(sorted(chain(*parts), key=float))
    steps = {b - a for a, b in heeding(pairwise(items))} or {1}
    _check_rounding(items, steps, noun)
    step = steps.pop()
    if not steps and step and step.denominator == items[0].denominator == 1:
        return Pool(range(int(items[0]), int(items[-1]) + 1, int(step)))
    return Pool(tuple(items))


def _check_rounding(items: list[Number], steps: set[Number], noun: str) -> None:
    """Object to rounded decimals: their sums rarely agree, and a count of 0 would not say why."""
    if len(steps) == 1 or any(10**30 % value.denominator for value in items):
        return
    advice = "round them, or write them as fractions such as 1/3"
    if max(steps) - min(steps) < min(1, *steps) * Fraction(1, 10**4):
        raise InputError(
            f"the {noun} are almost evenly spaced, but floating-point noise or rounding "
            f"makes their steps differ: {advice}"
        )
    if any(10 ** (FLOAT_DIGITS - 3) % value.denominator for value in items):
        log.warning("the values may have floating-point noise, and are taken exactly: %s", advice)
