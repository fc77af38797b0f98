"""Taking off what a shell, a list or a quoted passage has put round the text of a grid."""

import re

_MARK = r"%[a-zA-Z] A\d{6}|--|[.*•·:%~-]|#+|//"
_DOTTED = r"(?<=\.)\.*+(?:\d++\.++){2,}+\d++ *+$"
"""The rest of a row in which dots stand for all the spaces, as in older entries of the OEIS."""
_ROW = (
    r"(?m)^(?: *+%[a-zA-Z] A\d{6})?+[^\w\n]*+(?:[Rr]ow ?\d++: *+)?\d(?!.{0,200}[^\W\d]{3}).{0,200}"
)
"""A line that starts with a number, after any signs, and has no long word."""


def unquoted(text: str) -> str:
    """Remove one pair of quotes round the whole text, which the echo of cmd.exe leaves in."""
    found = re.fullmatch(r"""\s*+(?:"([^"]++)"|'([^']++)')\s*+""", text)
    return found[1] or found[2] if found else text


def yaml_rows(text: str) -> str:
    """Return the text with a row on each line, if it is YAML that has a cell on each line.

    >>> yaml_rows("- - 1\\n  - 2\\n- - 3\\n  - 4").split("\\n")
    ['1 2', '3 4']
    """
    if not re.search(r"(?m)^ *+(?:- ){2,3}\S++ *+\n ++- \S++ *+$", text[:10_000]):
        return text
    text = re.sub(r"\n ++- (?=[^\s\[]++ *+(?:\n|$))", " ", text)
    text = re.sub(r"(?m)^ *+- (?=- - )", "\n", text)
    return re.sub(r"(?m)^ *+- - ", "", text)


def margin_of(text: str) -> str | None:
    """Return the mark, such as a dot or a bullet, that starts every row of the text."""
    marks, count = set(), 0
    for row in re.finditer(_ROW, text):
        mark = re.match(rf" *+({_MARK})(?:\s|{_DOTTED})", row[0])
        marks.add(mark and mark[1])
        count += 1
        if not mark or len(marks) > 1:
            return None
    return marks.pop() if count > 1 else None


def without_margin(text: str, mark: str) -> str:
    """Remove the mark from the start of every line, and the lines that only repeat it."""
    if mark == ".":
        text = re.sub(rf"(?m)^ *+\.{_DOTTED}", lambda row: row[0].replace(".", " "), text)
    mark = re.escape(mark)
    text = re.sub(rf"(?m)^ *+{mark}(?=\s|$)", " ", text)
    return re.sub(r"(?m)^ *+\.{4,} *+$", "", text)
