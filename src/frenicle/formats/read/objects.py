"""Recognises JSON that has objects, also as JSON Lines. Bare lists are read as any brackets are."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from math import isqrt
from typing import Any

from frenicle.formats.read.cell_texts import are_cells
from frenicle.formats.read.text_table import MAX_DEPTH, TextRow, TextTable
from frenicle.models.errors import InputError, quoted
from frenicle.models.numbers import SAFE

_KEYS = ("grid", "clues", "square", "matrix", "data")


def tables(text: str) -> Iterator[TextTable]:
    text = re.sub(r"(?m)^ *+(?:#|//|```).*", "", text)
    decoder, space = json.JSONDecoder(parse_float=str, parse_constant=str), re.compile(r"\S|\Z")
    at, line = 0, 1
    while (found := space.search(text, at)) and found[0]:
        line += text.count("\n", at, found.start())
        try:
            document, at = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno}: this is not JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise InputError(f"line {line}: JSON is nested too deep or has a huge number") from None
        yield from _within(document, line, 0, "")
        line += text.count("\n", found.start(), at)


def _within(thing: Any, line: int, depth: int, key: str) -> Iterator[TextTable]:
    if depth > MAX_DEPTH:
        raise InputError(f"line {line}: brackets are nested more than {MAX_DEPTH} deep")
    if isinstance(thing, dict):
        keys = [key for key in _KEYS if key in thing][:1]
        keys = keys or [key for key, value in thing.items() if _holds_lists(value)]
        keys = keys or _keys_of_flat_lists(thing)
        if len(keys) != 1:
            raise InputError(f'line {line}: put the rows of the JSON object under the key "grid"')
        yield from _within(thing[keys[0]], line, depth + 1, keys[0])
    elif not isinstance(thing, list) or not thing:
        raise InputError(f"line {line}: JSON has {quoted(json.dumps(thing))} in place of a grid")
    elif not _holds_lists(thing):
        side = isqrt(len(thing))
        rows = [thing[at : at + side] for at in range(0, len(thing), side)]
        yield from _within(rows if side**2 == len(thing) else [thing], line, depth + 1, key)
    elif isinstance(thing[0], dict) or _holds_lists(thing[0]):
        for inner in thing:
            yield from _within(inner, line, depth + 1, key)
    elif set(map(type, thing)) != {list} or not all(thing):
        raise InputError(f"line {line}: each row must be a list of cells")
    else:
        flat = list(chain.from_iterable(thing))
        small = set(map(type, flat)) == {int} and min(flat) > -SAFE and max(flat) < SAFE
        texts = thing if small else [list(map(str, row)) for row in thing]
        table = [TextRow(row, line, "loose", "line", small) for row in texts]
        yield TextTable(table, "exact" if key in _KEYS[:4] else "nested")


def _keys_of_flat_lists(record: dict[str, Any]) -> list[str]:
    """List the keys whose lists may be a square, row by row. Of several, keep those n² long."""
    lists = {key: value for key, value in record.items() if isinstance(value, list)}
    keys = [key for key, value in lists.items() if len(value) > 3 and _holds_cells(value)]
    if len(keys) > 1:
        return [key for key in keys if isqrt(len(lists[key])) ** 2 == len(lists[key]) > 4]
    return keys


def _holds_cells(values: list[Any]) -> bool:
    return any(type(value) is int or are_cells([str(value)]) for value in values)


def _holds_lists(thing: Any) -> bool:
    return isinstance(thing, list) and bool(thing) and isinstance(thing[0], list | dict)
