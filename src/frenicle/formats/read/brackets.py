"""Recognises matrices in brackets: those of Python, NumPy, MATLAB, R, Mathematica and the OEIS."""

import re
from collections.abc import Iterator
from itertools import chain
from math import prod
from typing import Any

from frenicle.formats.read.cell_texts import VERDICT, are_cells, complaint
from frenicle.formats.read.fields import rows_in
from frenicle.formats.read.text_table import MAX_DEPTH, TextRow, TextTable
from frenicle.models.errors import InputError, quoted

_CALL = (
    r"(?:(?:np|numpy|pd|pandas|sp|sympy|torch)\.)?"
    r"(?:(?:as)?array|[mM]atrix|tensor|DataFrame|MatrixForm|TableForm|Grid|rbind|c|list|array[123]d|u?int\d\d?"
    r"|\w*[mM]agic\w*+(?=\(\[))"
)
OPENING = re.compile(
    r"\s*+(?!\[\d++ rows|\(\d++(?:\)|[x× ]++\d++\) *+$))"
    rf"""(?:{_CALL}\s?)?(?:data ?= ?)?[\[({{]\s*+(?:$|[-+.,\d\[({{"'_?#%|£$€¼-¾⅐-⅞]"""
    r"|(?<=\dd\()\w|[\w.]+\s?[\[(]|data\b|(?i:x|nan?|none|null|nil|missing)\b)"
)
"""The start of a line on which a matrix begins."""

_TOKEN = re.compile(
    rf"""(?P<ints>\[\ *+-?\d{{1,18}}+(?:(?:,\s*+|\s++)-?\d{{1,18}}+)*+\ *+\])
    | (?P<skip>(?:,\s*+)?(?:dtype\s?=\s?[\w.'"]++|shape=\([\d,\ ]*+\))|data\ ?=
        |(?<=\s)(?:\#|%|//)[^\n]*+|\n(?:\.\.\.|\+)\ )
    | (?P<continued>\.\.\.\ *+\n)
    | (?P<word>(?:np|numpy)\.(?:u?int|float)\d++\((?P<inner>[^()\n]*+)\)
        |(?:Fraction|Rational)[(\[](?P<top>-?\d++),\ ?(?P<bottom>\d++)[)\]])
    | (?P<open>(?:{_CALL}\ ?)?[\[({{]) | (?P<close>[\])}}]) | (?P<mark>[,;|\n]|/(?=\s))
    | (?P<other>\w++\ ?=\ ?\w++|(?:[^\s,;|/\[\](){{}}]++|/(?!\s))++)""",
    re.VERBOSE | re.ASCII,
)
_AFTER = re.compile(
    rf"(?m)(?:{VERDICT})|,? ++and ++(?=[\[({{])"
    r"|[,.]? ++(?i:is|has|with|which|where|whose|each|every|all)\b[^\[{\n]*+$"
    rf"|\.?[ \t,;$]*+(?://\s?\w++|[#%][^\n]*+)?[ \t]*+(?=$|[\[({{])"
)
_RESHAPE = re.compile(r"\.reshape\(\(?(\d{1,5}), ?(\d{1,5})\)?\)")
_CLOSERS = {"[": "]", "(": ")", "{": "}"}


class _List(list[Any]):
    """What stands in one pair of brackets. `breaks` are the places of its ; and line ends."""

    def __init__(self, opener: str) -> None:
        self.opener, self.breaks, self.last = opener, list[tuple[int, str]](), opener


class _Integers(list[int]):
    __slots__ = ()


def matrix(text: str, start: int, line: int) -> tuple[Iterator[TextRow | TextTable], int]:
    """Return the matrix that opens at `start`, and the place where it ends."""

    def fault(at: int, why: str) -> InputError:
        return InputError(f"line {line + text.count(chr(10), start, at)}: {why}")

    open_ = [_List("")]
    for token in _TOKEN.finditer(text, start):
        kind, word, inside = token.lastgroup, token[0], open_[-1]
        if kind == "skip" or (kind == "continued" and len(open_) == 2):
            continue
        if kind == "ints" and (len(open_) > 1 or "\n" not in word):
            inside.append(_Integers(map(int, word[1:-1].replace(",", " ").split())))
            if len(open_) > 1:
                inside.last = "item"
                continue
        elif kind == "ints":
            inside.append(_List("["))
            for row in word[1:-1].split("\n"):
                inside[-1] += map(int, row.replace(",", " ").split())
                inside[-1].breaks += [] if row.endswith(",") else [(len(inside[-1]), "\n")]
        elif kind == "open":
            if len(open_) > MAX_DEPTH:
                raise fault(token.start(), f"brackets are nested more than {MAX_DEPTH} deep")
            open_.append(_List(word))
        elif kind == "close":
            if word != _CLOSERS.get(inside.opener[-1:]):
                raise fault(token.start(), f"{quoted(word)} closes no bracket")
            open_.pop()
            open_[-1].append(_called(inside, line))
        elif kind == "mark":
            word = ";" if word in "/|" else word
            if word == "," and inside.last in (",", ";", inside.opener):
                inside.append("_")
            if word == ";" or (word == "\n" and inside.last != ","):
                inside.breaks.append((len(inside), word))
        else:
            fraction = token["top"] and f"{token['top']}/{token['bottom']}"
            inside.append(fraction or token["inner"] or word.removeprefix("np."))
            argument = _is_minizinc(inside) or ("=" in word and inside.opener == "matrix(")
            if not argument and not are_cells(inside[-1:]):
                raise fault(token.start(), complaint(word.strip()))
        if kind != "open" and word != "\n":
            open_[-1].last = word if kind == "mark" else "item"
        if len(open_) == 1 and open_[0]:
            if not _nested(open_[0][0]):
                open_[0][0] = [open_[0][0]]
            found, reshape = open_[0][0], _RESHAPE.match(text, token.end())
            if reshape:
                found = _reshaped(found, int(reshape[1]), int(reshape[2]), line)
            after = _AFTER.match(text, (reshape or token).end())
            if not after or re.search(r"// ?(?!\w*(Form|Grid)|(?i:true|false))\w", after[0]):
                rest = text[token.end() : token.end() + 50].partition("\n")[0]
                raise fault(token.end(), f"{quoted(rest)} follows the grid: paste its result")
            return _pieces(found, line), after.end()
    raise fault(start, "a bracket is never closed")


def _reshaped(items: list[Any], rows: int, columns: int, line: int) -> list[Any]:
    while items and all(map(_nested, items)):
        items = list(chain.from_iterable(items))
    if len(items) != rows * columns:
        raise InputError(f"line {line}: {len(items)} values do not fill {rows}×{columns} cells")
    return [items[r * columns : (r + 1) * columns] for r in range(rows)]


def _called(items: _List, line: int) -> list[Any]:
    """Return what a pair of brackets holds, arranged by the call round it, such as reshape."""
    if _is_r_matrix(items):
        return _by_columns(items, line)
    return _by_index_sets(items, line) if _is_minizinc(items) else items


def _is_minizinc(items: _List) -> bool:
    return items.opener.startswith(("array1d", "array2d", "array3d"))


def _by_index_sets(call: _List, line: int) -> list[Any]:
    """Cut MiniZinc's array2d(1..3, 1..3, [...]) into rows. Named sets count as of one size."""
    if len(call) != int(call.opener[5]) + 1 or not _nested(call[-1]) or not call[-1]:
        raise InputError(f"line {line}: {call.opener[:7]} needs its index sets and then a list")
    *sets, values = call
    ranges = [re.fullmatch(r"(-?\d{1,9})\.\.(-?\d{1,9})", str(each)) for each in sets]
    sides = [max(0, int(found[2]) - int(found[1]) + 1) for found in ranges if found]
    if len(sides) < len(sets):
        if len(set(map(str, sets))) > 1:
            raise InputError(f"line {line}: write each index set as a range, such as 1..3")
        sides = [round(len(values) ** (1 / len(sets)))] * len(sets)
    rows = _reshaped(values, prod(sides[:-1]), sides[-1], line)
    if len(sides) == 3:
        return [rows[at : at + sides[1]] for at in range(0, len(rows), sides[1])]
    return rows if len(sides) == 2 else rows[0]


def _is_r_matrix(items: _List) -> bool:
    return items.opener == "matrix(" and bool(items) and getattr(items[0], "opener", "") == "c("


def _by_columns(call: _List, line: int) -> list[list[str]]:
    """R's matrix(c(...), nrow, ncol, byrow), which fills column by column unless told not to."""
    values, rest = call[0], [re.sub(r"(?<=\d)L$", "", str(word)) for word in call[1:]]
    words = [word.replace(" ", "") for word in rest if "=" in word]
    named = dict(word.partition("=")[::2] for word in words)
    unnamed = [name for name in ("nrow", "ncol") if name not in named]
    sides = [side for side in rest if "=" not in side]
    named |= dict(zip(unnamed, sides, strict=False))
    by_row = {"T": True, "TRUE": True, "F": False, "FALSE": False}.get(named.pop("byrow", "F"))
    if by_row is not None and named and len(sides) <= len(unnamed):
        for rows in range(1, len(values) + 1):
            columns, over = divmod(len(values), rows)
            if not over and named.items() <= {"nrow": str(rows), "ncol": str(columns)}.items():
                if by_row:
                    return [values[r * columns : (r + 1) * columns] for r in range(rows)]
                return [values[r::rows] for r in range(rows)]
    raise InputError(f"line {line}: matrix() needs an nrow or ncol that fits {len(values)} values")


def _pieces(items: list[Any], line: int) -> Iterator[TextRow | TextTable]:
    """Yield the rows and grids in nested lists.

    One list is a row, unless it has breaks. A list of rows is a grid, and so on outwards.
    """
    while getattr(items, "opener", "[")[0] not in "[{r" and [*map(_nested, items)] == [True]:
        items = items[0]
    depths = set(map(_nested, items))
    if not items or len(depths) > 1:
        raise InputError(f"line {line}: each row must be a list of cells, and none may be empty")
    if set(map(type, items)) == {_Integers}:
        yield TextTable([_row(row, line) for row in items], "nested")
    elif depths == {False}:
        ends = sorted({at for at, _ in getattr(items, "breaks", [])} - {0} | {len(items)})
        rows = [items[a:b] for a, b in zip([0, *ends], ends, strict=False)]
        if len(rows) == 1 and str in map(type, items):
            rows = rows_in(" ".join(map(str, items)), alone=True) or rows
        whole = len(rows) > 1 or _ruled(items)
        yield TextTable([_row(row, line) for row in rows], "exact") if whole else _row(items, line)
    elif all(row and not _nested(row[0]) and not _ruled(row) for row in items):
        if not set(map(type, chain.from_iterable(items))) <= {int, str}:
            raise InputError(f"line {line}: a cell holds a list")
        yield TextTable([_row(row, line) for row in items], "nested")
    else:
        for inner in items:
            yield from _pieces(inner, line)


def _row(items: list[Any], line: int) -> TextRow:
    if type(items) is _Integers:
        return TextRow(items, line, "loose", "line", True)
    return TextRow(list(map(str, items)), line)


def _nested(item: object) -> bool:
    return isinstance(item, list)


def _ruled(items: list[Any]) -> bool:
    return isinstance(items, _List) and any(mark == ";" for _, mark in items.breaks)
