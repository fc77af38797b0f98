"""Recognises text that is read line by line: plain rows, CSV, Markdown and what programs print.

Comments, prompts and ruled lines are passed over. A line that opens a bracket goes to `brackets`,
and any other to `fields`. Wide output that comes in chunks of columns is joined again.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

import numpy as np

from frenicle.formats.read import fields
from frenicle.formats.read.cell_texts import (
    GROUPED,
    PACKED,
    SHEET_ERROR,
    VERDICT,
    are_cells,
    cell,
    complaint,
)
from frenicle.formats.read.text_table import RowKind, TextRow, TextTable
from frenicle.models.errors import InputError, quoted
from frenicle.models.remarks import log

_INTEGERS = re.compile(r" *+-?\d{1,18}+(?:(?: ++-?\d{1,18}+)++|(?:,-?\d{1,18}+)++) *+", re.ASCII)
_LONG = 1000
"""Rows are handed on once there are this many, so that a long file is never held as rows."""

# Each is compiled on first use, and a file of plain integers uses none.
_COMMENT = rf'\s*+"?(?:(?!(?:{SHEET_ERROR})"?[ ,;\t])#|%|//|<!--|```|sep=\W)'
_REMARK = r"\s(?:#|%|//) ?[^\W\d](?![A-Z/0]*+[!?]|/A).*"
_PROMPT = r"\s*+(?:>>?>?(?= |$)|(?:octave:\d++|julia)>|In ?\[\d++\]:=?|\(%i\d++\)|#[#>](?= ++\[))"
_NAMING = (
    r"\s*+(?:Out ?\[\d++\](?://\w++)?[=:]|\w++ ?= ?\d++:(?= *+[\[{])"
    r"|[^\W\d][\w.]*+ *+(?::?=|<-)(?! *+[-\d./]++[ ;]*+$| *+[\d./]++[,; ]++[^\W\d]++ ?[=:\w])"
    r"|[^\W\d][\w #°]*+(?::|(?:\[\d*+\])*+ *+=)(?= *+(?:[\[{]|matrix\())|\d++[.):](?= ++[\[{])"
    r"|(?:- ++){2,}+(?=\[)"
    r"|(?i:[a-z ]{0,30}(?:square|solution|grid) ?#?\d*+):(?= *+\S++[ ,][-\d ,]{2}))"
)
_LEAD_IN = (
    r"(?i)\s*+(?:[-*•] )?(?=[^\W\d])"
    r"(?![^\[{]{0,200}(?:transpos|inver[st]|rotat|flip|revers|times|twice|minus|=[-\d. ]*+[\[{]))"
    r"(?![^\[{]{0,200}(?:numbers|values|digits)[^\[{]*+[\[{][^\[{;/]*+$)"
    r"(?:[\w ,.'×#=-]|\([\w ,.]*+\)){1,200}+(?:(?<= )|: *+)"
    r"(?=[\[{]\s*+(?:[\[{]|(?:[-\d./_?]++[ ,]++){2}))"
)
"""Words before a matrix, unless they say that it is to be changed, or that it lists the values."""
_RULE = r"(?=[-=_+|:\s]++$)(?=.*?(?:---|==|_____|\+-|:-|-:|\|--?\|)).*+"
_CHUNK = r"\s*+(?:Columns? (\d{1,9})(?: \w++ \d++)?:?|\[, *+(\d{1,9})(?:\]| ++\d)[\s\[\],\d]*+)\s*+"
_NUMBERING = (
    r"\s*+(?:\(%o\d++\)|[-*•](?= ++[\[{(])|"
    r"\[ *+\d++,\]|\d++[:)](?= ++\d++[ ,]++\d)|[Rr]ow ?\d++:|\[1\](?= ++\S))"
)
_LABEL = r"(?!.*\bErr:\d{3})\s*+([^\W\d][^:,;|\t]{0,40}+:)([^:]++)"
_HIDDEN = r"\s*+(?:[\d.]++e[+-]\d++ ++\*\s*+$|Common scale factor|\[ reached )"


def tables(text: str) -> Iterator[TextTable]:
    return _Scan(text).tables()


class _Scan:
    def __init__(self, text: str) -> None:
        self.text, self.lines = text, text.split("\n")
        self.rows: list[TextRow] = []
        self.chunks: dict[int, int | None] = {}
        """The gaps that stand above further columns, each with its first column's number."""
        self.frame: tuple[bool, bool] | None = None
        """Whether a bar opens, and whether one closes, each row of this paragraph."""
        self.wrapped = False
        self.number, self.end = 0, -1
        """The number of the line that was last taken, and where in the text it ends."""

    @cached_property
    def alone(self) -> bool:
        return len(re.findall(r"(?m)^[^\w\n#%]*+[\dxX_]", self.text[:10_000])) <= 1

    @cached_property
    def inner_commas(self) -> bool:
        """Whether a number with a comma stands before a space, so that 8 1 6,5 has three cells."""
        return bool(re.search(r"\d,\d++ ++[^\s,]", self.text))

    def tables(self) -> Iterator[TextTable]:
        lines, integers = self.lines, _INTEGERS.fullmatch
        while self.number < len(lines):
            line = lines[self.number]
            self.number += 1
            self.end += len(line) + 1
            if integers(line) and not self.wrapped:
                spaced = line.replace(",", " ")
                if len(line) < 200:
                    numbers = list(map(int, spaced.split()))
                else:
                    numbers = np.fromstring(spaced.strip(), np.int64, sep=" ").tolist()
                self.rows.append(TextRow(numbers, self.number, "loose", "line", True, "", line))
            elif line.strip(" "):
                for table in self._take(line):
                    table.note = self.rows[-1].note if self.rows else ""
                    yield from self._held()
                    yield table
            elif len(self.rows) > _LONG and self.rows[-1].integers and not self.chunks:
                yield from self._held()
            else:
                self._gap()
        yield from self._held()

    def _held(self) -> Iterator[TextTable]:
        if self.rows:
            yield TextTable(_joined(self.rows, self.chunks) if self.chunks else self.rows)
            self.rows, self.chunks = [], {}

    def _gap(self, note: str = "") -> None:
        self.frame = None
        self.rows.append(TextRow([], self.number, note=note))

    def _chunk(self, first: int | None) -> None:
        if first != 1:
            self.chunks[len(self.rows)] = first
        self._gap()

    def _take(self, line: str) -> Iterator[TextTable]:
        """Add a line's rows to the others, or yield the tables that it starts."""
        if prompt := re.match(_PROMPT, line):
            line = line[prompt.end() :]
        if not line.strip(" ") or _is_comment(line):
            return self._gap(line)
        if self._is_dotted_rule(line):
            return self._gap()
        bracketed = "[" in line or "{" in line
        if naming := re.match(_NAMING, line) or (bracketed and re.match(_LEAD_IN, line)):
            line = line[naming.end() :]
            self._gap()
        if chunk := re.fullmatch(_CHUNK, line):
            return self._chunk(int(chunk[1] or chunk[2]))
        if re.match(_HIDDEN, line):
            why = "means that digits or cells are hidden: print the grid in full"
            raise InputError(f"line {self.number}: {quoted(line.strip())} {why}")
        if numbering := re.match(_NUMBERING, line):
            line = line[numbering.end() :]
        if "  ]" in line and re.fullmatch(r"\s*+\[(?: {3,}+|\s*+\]\s*+\[)++\]\s*+", line):
            return  # Maxima draws the sides of a matrix between its rows too
        if bracketed or "(" in line:
            from frenicle.formats.read import brackets

            if brackets.OPENING.match(line):
                return (yield from self._bracketed(self.end - len(line), bool(prompt)))
        yield from self._cut(re.sub(_REMARK, "", line))

    def _is_dotted_rule(self, line: str) -> bool:
        """Whether a line of dots parts two grids, and is no row of blanks such as that in .5.8."""
        dots = line.strip()
        if len(dots) < 4 or dots.strip("."):
            return False
        near = self.lines[max(0, self.number - 2) : self.number + 1]
        return sum(bool(re.fullmatch(rf" *{PACKED}{{{len(dots)}}} *", it)) for it in near) == 1

    def _bracketed(self, start: int, typed: bool) -> Iterator[TextTable]:
        from frenicle.formats.read import brackets

        stop = start
        while stop == start or self.text[stop : stop + 1] not in "\n":
            found, stop = brackets.matrix(self.text, begun := stop, self.number)
            for piece in found:
                if isinstance(piece, TextRow):
                    self.rows.append(piece)
                else:
                    piece.typed = typed
                    yield piece
            self.number += self.text.count("\n", begun, stop)
        self.end = stop

    def _cut(self, line: str) -> Iterator[TextTable]:
        number = self.number
        if (self.wrapped and not self.lines[number - 2].strip()) or line.endswith(" \\"):
            # pandas ends a line of column labels with \ when more columns follow below.
            self._chunk(None if self.wrapped else 1)
            self.wrapped, line = line.endswith("\\"), line.removesuffix("\\")
        if re.fullmatch(_RULE, line):
            return
        if "|" in line:
            first, self.frame = self.frame is None, self.frame or self._frame()
            ruled = first and re.fullmatch(_RULE, "".join(self.lines[number : number + 1]))
            texts = fields.barred(line.replace('|""', "|"), *self.frame)
            # A bar that only closes each row is a separator as in CSV, which may leave margins.
            kind: RowKind = "loose" if self.frame == (False, True) else "ruled"
            return self.rows.append(
                TextRow(texts, number, "header" if ruled else kind, source=line)
            )
        line, label = _bare(line), []
        if ":" in line and (labelled := re.fullmatch(_LABEL, line)):
            line, label = labelled[2], [labelled[1]]
        if "," in line and not self.inner_commas and re.fullmatch(r"[\d ]+ \d+,\d{1,3}", line):
            return self.rows.append(TextRow(line.split(","), number))
        rows = fields.rows_in(line, self.alone)
        if rows and (len(rows) == len(rows[0]) or (self.alone and len(rows) > 1)):
            yield TextTable([TextRow(texts, number) for texts in rows], "exact")
        elif rows:
            self.rows += [TextRow(label + texts, number) for texts in rows]
        else:
            self.rows.append(row := TextRow(label + fields.cut(line), number, source=line))
            if ";" in line and "." in line and not row.worded:
                # Where ; separates, 1.234 is as likely to be a thousand and more.
                for text in map(str.strip, row.texts):
                    if text.count(".") == 1 and "," not in text and re.fullmatch(GROUPED, text):
                        raise row.fault(complaint(text))

    def _frame(self) -> tuple[bool, bool]:
        """Tell whether a bar opens, and whether one closes, each row of this paragraph.

        A bar at one end of every row is a frame, unless a square needs an empty column there.
        """
        below = (self.lines[at] for at in range(self.number - 1, len(self.lines)))
        rows = _with_bars(list(takewhile(lambda line: line.strip(" "), below)))
        rows = rows if len(rows) > 1 else self._all_with_bars or ["|"]
        headed = not are_cells(rows[0].split("|"))
        rows = [row for row in rows if any(are_cells([text]) for text in row.split("|"))] or rows
        opened, closed = all(row[0] == "|" for row in rows), all(row[-1] == "|" for row in rows)
        if opened and any(row[-1] == "|" for row in rows):
            return True, True
        marked = any(cell(text) is None for row in rows for text in row.split("|"))
        square = not marked and not headed and rows[-1].count("|") + 1 == len(rows)
        if square and (opened or closed):
            why = "with an empty column beside the outer bars: write . for blanks to be sure"
            log.warning("line %d: read as %d×%d, %s", self.number, len(rows), len(rows), why)
        return opened and not square, closed and not square

    @cached_property
    def _all_with_bars(self) -> list[str]:
        first = self.lines[self.number - 1].strip()
        return [first] if first[0] == first[-1] == "|" else _with_bars(self.lines)[:100]


def _with_bars(lines: list[str]) -> list[str]:
    barred = (line for line in lines if "|" in line and not re.fullmatch(_RULE, line))
    bare = (re.sub(_REMARK, "", line).strip() for line in barred if not _is_comment(line))
    return [row.replace('|""', "|") for row in bare]


def _is_comment(line: str) -> bool:
    """Whether the line is a comment. A # before nothing but cells may be meant as a blank."""
    mark = re.match(_COMMENT, line)
    if not mark or not mark[0].endswith("#"):
        return bool(mark)
    rest = re.split(r"[\s,;#]+", line[mark.end() :])
    return not any(map(str.isdigit, rest)) or not are_cells(rest)


def _bare(line: str) -> str:
    """Return the line without the full stop, the total or the verdict that follows its cells."""
    if line[-1:].isalpha() or ">" in line or line.endswith(")"):
        ending = re.search(rf"(?<=[\d._?])(?:{VERDICT})", line)
        least = 3 if ending and ">" in ending[0] else 9
        if ending and len(re.findall(r"[\d._?]+", line[: ending.start()])) >= least:
            line = line[: ending.start()]
    if "=" in line and re.fullmatch(r"(?: *+-?\d++){3,}+ *+= *+-?\d++ *+", line):
        return line.replace("=", " ")
    stop = line.rstrip(" ").endswith(".") and re.fullmatch(r"(.*[ ,;\t]\S*[^\s.,;])\. *", line)
    return stop[1] if stop else line


def _joined(rows: list[TextRow], chunks: dict[int, int | None]) -> list[TextRow]:
    """Put each further chunk of columns to the right of the rows before it."""
    ends = [*chunks, len(rows)]
    joined = rows[: ends[0]]
    for (at, first), end in zip(chunks.items(), ends[1:], strict=True):
        while joined and not joined[-1].cells:
            joined.pop()
        left = list(takewhile(lambda row: row.cells, reversed(joined)))[::-1]
        start = next((k for k in range(at, end) if rows[k].cells), end)
        right = list(takewhile(lambda row: row.cells, rows[start:end]))
        if not left or len(right) < len(left) or not all(r.worded for r in right[len(left) :]):
            raise rows[at].fault("these columns do not have the rows of those before them")
        if first not in (None, len(left[-1].cells) + 1):
            raise rows[at].fault(f"column {len(left[-1].cells) + 1} should come next")
        # pandas repeats the row labels, which the header above them lacks.
        last = right[len(left) - 1].cells
        indexed = first is None and last[0] == left[-1].cells[0]
        joined[-len(left) :] = [
            a.holding(a.texts + b.texts[indexed and len(b.cells) == len(last) :])
            for a, b in zip(left, right, strict=False)
        ]
        joined += rows[start + len(left) : end]
    return joined
