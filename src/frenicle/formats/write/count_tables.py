"""Tables of counts as CSV, Markdown and LaTeX, and sequences as OEIS b-files."""

import csv
import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from frenicle.formats.write.columns import aligned
from frenicle.formats.write.styles import spell
from frenicle.models.numbers import Number

Entry: TypeAlias = Number | str | None


@dataclass(frozen=True)
class CountTable:
    """Rows of exact numbers or text under column headings. None is an empty entry.

    As a picture it is a bar chart of the column headed `bars` (by default the last) against the
    first. `footer` is a row of totals: it is for people, so CSV and the chart leave it out.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    footer: Sequence[Entry] | None = None
    bars: str | None = None

    def series(self) -> tuple[tuple[str, str], list[tuple[Entry, Entry]]]:
        """Return the headings and the points of the bar chart."""
        at = -1 if self.bars is None else list(self.columns).index(self.bars)
        return (self.columns[0], self.columns[at]), [(row[0], row[at]) for row in self.rows]


@dataclass(frozen=True)
class BFile:
    """A sequence as (index, value) pairs, with comment lines (without their #) to go first."""

    terms: Sequence[tuple[int, int]]
    comments: Sequence[str] = ()


_LATEX = {
    **{mark: "\\" + mark for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    **{mark: f"${mark}$" for mark in "<>|"},
    "×": r"$\times$",
    "÷": r"$\div$",
    "−": "$-$",
    "′": "$'$",
    **{mark: f"$\\{name}$" for mark, name in zip("≤≥≠∈", ["le", "ge", "ne", "in"], strict=True)},
    "[": "{[}",
    "*": "{*}",
}


@contextmanager
def long_integers() -> Iterator[None]:
    """Lift Python's limit on the digits of an integer as text, while counts are written."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)


def _entry(entry: Entry, format: str) -> str:
    return escaped(entry, format) if isinstance(entry, str) else spell(entry, format, "")


def escaped(text: str, format: str) -> str:
    """Put words on one line, escaped so that the format takes none of them for markup."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    if format == "latex":
        return text.translate(str.maketrans(_LATEX))
    if format == "markdown":
        return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", text)
    return "'" + text if re.match(r"[=+@-]|\d+[-/]\d+$", text) else text


def table_text(table: CountTable, format: str) -> str:
    """Return the table as csv, markdown or latex."""
    footer = [table.footer] if table.footer and format != "csv" else []
    rows = [[_entry(e, format) for e in row] for row in [table.columns, *table.rows, *footer]]
    if format == "csv":
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(rows)
        return text.getvalue()
    if format == "markdown":
        head, rule, *body = aligned([rows[0], [":"] * len(rows[0]), *rows[1:]], " | ", least=3)
        rule = " | ".join(part.replace(" ", "-") for part in rule.split(" | "))
        return "".join(f"| {line} |\n" for line in [head, rule, *body])
    lines = [line + r" \\" for line in aligned(rows, " & ", least=3)]
    if footer:
        lines.insert(-1, r"\hline")
    begin = f"\\begin{{tabular}}{{{'r' * len(rows[0])}}}"
    return "\n".join([begin, lines[0], r"\hline", *lines[1:], "\\end{tabular}\n"])


def bfile_text(sequence: BFile) -> str:
    """Comment lines, then one index and one value a line, in ASCII."""
    comments = [f"# {line}" for comment in sequence.comments for line in comment.splitlines()]
    text = "".join(f"{line}\n" for line in comments + [f"{n} {a}" for n, a in sequence.terms])
    return text.replace("×", "X").encode("ascii", "replace").decode()
