"""Recognises LaTeX tables and matrices."""

import re
from collections.abc import Iterator

from frenicle.formats.read.text_table import TextRow, TextTable
from frenicle.models.errors import InputError

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_ENVIRONMENT = re.compile(
    rf"\\begin\{{(?:(?:tabular[x*]\}}{_GROUP}|(?:tabular|array|longtable)\}})"
    rf"(?:\[\w\])?\s*+{_GROUP}|\w*matrix(?:\*\}}(?:\[\w\])?|\}}))"
    r"|\\end\{(?:tabular[x*]?|array|longtable|\w*matrix\*?)\}"
)
_GAP = r"(?:\s|\\[,;!]|\\(?:left|right) *+[()\[\]])*+"
_FACTOR = re.compile(
    rf"(?:(?:^|[\n=$\[(&]) *+(?:-|[-\d./]*\d)|\\[dt]?frac *+(?:{_GROUP}|\d){{2}}"
    rf"|\\cdot|\\times|\+){_GAP}$"
)
_OPERATION = re.compile(rf"{_GAP}(?:[\^'*/+]|- *+[\d\\]|\\(?:cdot|times|div)\b)")
_MARKUP = [
    (r"\\(?:hline|(?:top|mid|bottom)rule|displaystyle|bf(?:series)?|q?quad|null|strut)\b", ""),
    (r"(?<=\d)\\,(?=\d{3})", "'"),
    (r"\\[,;:! ()]|[$~]", ""),
    (rf"\\(?:cline|(?:cell|row|text)?color(?:\[\w++\])?|[hv]?phantom|hspace\*?){_GROUP}", ""),
    (rf"\\multicolumn\{{1\}}{_GROUP}|\\rule(?:\[[^\]]*+\])?{_GROUP}{_GROUP}", ""),
    (r"\\(?:[dts]|nice)?frac *(?:\{ *(-?\d+) *\}|(\d)) *(?:\{ *(\d+) *\}|(\d))", r" \1\2/\3\4"),
    (r"\\(?:text|math)(?:bf|it|rm)?\b|\\(?:emph|boldsymbol|boxed|[mf]box|underline)\b", ""),
    (r"\\(?:square|Box|cdot|ast|_)(?![a-z])", "_"),
    (r"\{,\}", ","),
    (r"\\%", "%"),
]


def without_markup(source: str) -> str:
    for pattern, replacement in _MARKUP if re.search(r"[\\$~{]", source) else []:
        source = re.sub(pattern, replacement, source)
    return source


def ungrouped(text: str) -> str:
    """Return the text of a cell without the braces round it, or a space after its sign."""
    text = text.strip()
    if "{" in text or text.startswith("- "):
        return re.sub(r"^(-?)\s*+(?:\{+ *+([^{}]*+)\}+$)?", r"\1\2", text)
    return text


def tables(text: str) -> Iterator[TextTable]:
    """Yield each table or matrix. Text around them is ignored, unless it is arithmetic."""
    marks = list(
        _ENVIRONMENT.finditer(bare := re.sub(r"(?<!\\)%.*", lambda m: " " * len(m[0]), text))
    )
    if [mark[0][1] for mark in marks] != ["b", "e"] * (len(marks) // 2):
        raise InputError("a LaTeX table or matrix is never ended, or has another inside it")
    spans = [(begin.end(), end.start()) for begin, end in zip(marks[::2], marks[1::2], strict=True)]
    worked_on = {
        begin.end()
        for begin, end in zip(marks[::2], marks[1::2], strict=True)
        if re.search("matrix|array", end[0])
        and (
            _FACTOR.search(bare[max(0, begin.start() - 80) : begin.start()])
            or _OPERATION.match(bare, end.end())
        )
    }
    at, line = 0, 1
    for start, stop in spans or [(0, len(text))]:
        note = "".join(re.findall("%.+", text[at:start])[-1:])
        line += text.count("\n", at, start)
        if start in worked_on:
            raise InputError(
                f"line {line}: the matrix has a factor or an operation: paste its result"
            )
        rows = []
        for source in re.split(r"\\\\(?:\[[^\]\n]{0,20}\])?|\\cr\b", bare[start:stop]):
            row = without_markup(source)
            texts = list(map(ungrouped, row.split("&")))
            rows.append(TextRow(texts, line + source.rstrip().count("\n"), "ruled"))
            line += source.count("\n")
        yield TextTable(rows if row.strip() else rows[:-1], note=note)
        at = stop
