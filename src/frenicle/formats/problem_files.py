"""Problem files, in TOML. They are stored data: every format that was ever released must open."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from typing import Any

from frenicle.formats.read import parse_grid, sources
from frenicle.formats.read.figure_rows import figures_in, from_lists, sought_for
from frenicle.formats.toml_places import Places
from frenicle.models.errors import InputError, quoted, unknown
from frenicle.models.family_names import family_names
from frenicle.models.figures.declared import declared, permutation
from frenicle.models.figures.drawing import Drawing
from frenicle.models.grid import Grid
from frenicle.models.interruption import heeding
from frenicle.models.making import Frame, PartError, frame_of, framed
from frenicle.models.numbers import MAX_DIGITS
from frenicle.models.parsing.expressions import TextError
from frenicle.models.problem import Problem

FORMAT = 1
MAX_BYTES = 1 << 20
MAX_SYMMETRY_ENTRIES = 20_000_000
"""The limit on the number of symmetries times the number of cells."""

_HUGE = 4000
"""Python will not print a whole number with many more digits than this."""
_LITERAL = "To draw with \\, put the text between ''' and '''"
_NUMBER = (int, Decimal, str)
_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "format": ((int,), f"the number {FORMAT}"),
    "title": ((str,), "text in quotes"),
    "family": ((str,), 'text such as "magic"'),
    "size": ((int, str), 'a number, or text such as "4x6"'),
    "step": ((int,), "a whole number"),
    "block": ((int, str), 'text such as "2x3"'),
    "wrap": ((bool,), "true or false"),
    "totals": ((str, list), 'text such as "21 15 27 22"'),
    "cells": ((str,), "names, set out in a text"),
    "symmetries": ((list,), 'a list of texts such as "(a b c)(d e)"'),
    "values": ((str, list), 'text such as "1..9", or a list of numbers'),
    "sum": (_NUMBER, "a number"),
    "repeats": ((bool,), "true or false"),
    "rules": ((list,), "a list of texts"),
    "clues": ((str, list), "rows, in a text"),
}


def read_problem(path: str | os.PathLike[str], options: Mapping[str, Any]) -> Problem:
    """Read a problem file. `options` override the file's own, but their rules are added."""
    try:
        return _File(sources.text_of(path, MAX_BYTES)).problem(options)
    except PartError:  # in the options
        raise
    except InputError as error:
        raise InputError(f"{sources.name_of(path)}: {error}") from None


class _File:
    def __init__(self, text: str) -> None:
        self._text = text = re.sub(r"\r+\n?", "\n", text.removeprefix("\ufeff"))
        try:
            self._data: dict[str, Any] = tomllib.loads(text, parse_float=_decimal)
        except tomllib.TOMLDecodeError as error:
            raise _not_toml(str(error), text) from None
        except (RecursionError, ValueError):
            raise InputError("it is nested too deep, or has a huge number") from None
        self._check_keys()

    def _fault(
        self, why: str, key: str, index: int | None = None, at: int | None = None
    ) -> InputError:
        return InputError(f"{Places(self._text).of(key, index, at)}: {why}")

    @contextmanager
    def _about(self, key: str, index: int | None = None) -> Iterator[None]:
        try:
            yield
        except TextError as error:
            raise self._fault(str(error), key, index or 0, error.at) from None
        except PartError:
            raise
        except InputError as error:
            raise self._fault(str(error), key, index) from None

    def _check_keys(self) -> None:
        data = self._data
        if "format" not in data:
            raise InputError(f"line 1: a problem file starts with format = {FORMAT}")
        for key, value in data.items():
            if _has_huge_number(value):
                raise self._fault(f"a number has {MAX_DIGITS} digits at most", key)
        if type(data["format"]) is int and data["format"] > FORMAT:
            why = (
                f"format {data['format']} is a later one than {FORMAT}: upgrade frenicle to open it"
            )
            raise self._fault(why, "format")
        for key, value in data.items():
            if key not in _KEYS:
                raise self._fault(str(unknown("key", key, _KEYS)), key)
            kinds, wanted = _KEYS[key]
            texts = key not in ("rules", "symmetries") or (
                type(value) is list and all(type(each) is str for each in value)
            )
            if type(value) not in kinds or not texts or (key == "format" and value < 1):
                raise self._fault(f"{key} must be {wanted}", key)
        own = "cells" in data
        for key in (
            ("family", "size", "step", "block", "wrap", "totals") if own else ("symmetries",)
        ):
            if key in data:
                partner = "a family, not with cells" if own else "cells"
                raise self._fault(f"{key} goes with {partner}", key)
        if not own and "family" not in data:
            raise InputError("line 1: give a family and a size, or else cells")
        if not own and "size" not in data:
            raise self._fault("a family needs a size", "family")

    def problem(self, options: Mapping[str, Any]) -> Problem:
        data, own = self._data | dict(options), self._data.get("rules", [])
        more = options.get("rules", ())
        rules = [*own, *([more] if isinstance(more, str) else more)]
        total = data.get("sum")
        total = str(total) if isinstance(total, Decimal) else total
        try:
            frame = self._frame(data)
            made = framed(frame, data.get("values"), total, data.get("repeats", False), rules)
        except PartError as error:
            if error.part == "rules" and error.index < len(own):
                raise self._fault(error.why, "rules", error.index, error.at or 0) from None
            if error.part in self._data and error.part not in options:
                raise self._fault(error.why, error.part) from None
            raise
        made = replace(made, title=" ".join(data.get("title", "").split())[:200])
        if "clues" not in data:
            return made
        with self._about("clues"):
            return made.with_clues(_clues(data["clues"], made))

    def _frame(self, data: dict[str, Any]) -> Frame:
        if "cells" not in data:
            with self._about("family"):
                family_names(data["family"])
            with self._about("size"):
                shaping = data.get("block"), data.get("wrap", False), data.get("step")
                return frame_of(data["family"], data["size"], *shaping, data.get("totals"))
        if strays := [key for key in ("block", "wrap", "step", "totals") if key in data]:
            raise PartError(f"{strays[0]} goes with a family, not with cells", strays[0])
        with self._about("cells"):
            if Places(self._text).joins_lines("cells"):
                raise InputError(f"a \\ at the end of a line joins it to the next. {_LITERAL}")
            drawing = declared(data["cells"])
        texts, moves = data.get("symmetries", []), []
        if len(texts) > (most := MAX_SYMMETRY_ENTRIES // drawing.cells):
            why = (
                f"a figure of {drawing.cells:,} cells has {most:,} symmetries listed at most. "
                "A few are enough, since all that they make are counted too"
            )
            raise self._fault(why, "symmetries")
        for index, text in enumerate(heeding(texts)):
            with self._about("symmetries", index):
                moves.append(permutation(text, drawing))
        return Frame("figure", replace(drawing, generators=tuple(moves)))


def _decimal(text: str) -> Decimal:
    """Read a TOML float exactly. One with an exponent past Decimal's is still huge afterwards."""
    try:
        return Decimal(text)
    except InvalidOperation:
        return Decimal(f"1e{_HUGE}")


def _has_huge_number(value: object) -> bool:
    """Say whether a value holds a number that is too long even to work out or to show."""
    waiting = [value]
    for each in waiting:
        if isinstance(each, list | dict):
            waiting += each.values() if isinstance(each, dict) else each
        if isinstance(each, int) and each.bit_length() > 3 * _HUGE:
            return True
        if isinstance(each, Decimal) and each and abs(each.adjusted()) >= _HUGE:
            return True
    return False


def _clues(given: str | list[Any], problem: Problem) -> Grid:
    figure = problem.figure
    if isinstance(given, str):
        return parse_grid(given, sought_for(figure, figure.shape))
    if not all(isinstance(row, list) for row in given):
        raise InputError('clues in a list are rows, each a list, with "." for a blank')
    table = from_lists(given)
    if isinstance(figure, Drawing):
        return figures_in([table], figure)[0]
    return Grid.from_rows([row.cells for row in table.rows])


def _not_toml(message: str, text: str) -> InputError:
    why, _, where = message.removesuffix(")").rpartition(" (at ")
    line = re.match(r"line (\d+)", where)
    shown = text.split("\n")[int(line[1]) - 1].strip() if line else ""
    hint = ""
    if re.search("[“”‘’]", shown):
        hint = ". Use straight quotes"
    elif "unescaped" in why.lower():
        hint = f". {_LITERAL}"
    elif re.fullmatch(r"\w+\s*=\s*[^\"'\[\s].*", shown) and "overwrite" not in why:
        hint = ". Text goes in quotes"
    where = where if line else f"line {text.rstrip().count(chr(10)) + 1}, at the end"
    context = f" in {quoted(shown)}" if shown else ""
    return InputError(f"{where}: this is not TOML: {why.lower()}{context}{hint}")
