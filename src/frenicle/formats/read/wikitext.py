"""Recognises the tables in wikitext, by respelling them as HTML.

The syntax is that of https://www.mediawiki.org/wiki/Help:Tables. Links and templates are expanded
first, so that every bar that is left belongs to a table. The library mwparserfromhell would do
this too, but on Python 3.14 it has no wheels, and installing it needs a C compiler.
"""

import re
from collections.abc import Iterator

from frenicle.formats.read import html
from frenicle.formats.read.text_table import TextTable
from frenicle.models.errors import InputError

MAX_DEPTH = 40
"""How deep links and templates may stand inside one another."""

_WRAPPERS = ("nowrap", "math", "center", "big", "small", "val", "color", "red", "blue", "green")
_PADDING = ("0", "nbsp", "spaces", "figure space")

_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_OPAQUE = re.compile(r"(?is)<(ref|math|nowiki)\b[^<>]*+(?<!/)>(?:(?!</?\1\b).)*+</\1\s*>")
"""Tags in which a bar or a brace is no markup."""
_INNERMOST = re.compile(r"\{\{([^{}\[\]]*+)\}\}|\[\[([^{}\[\]]*+)\]\]|\[[^{}\[\]|\n]*+\](?!\])")
"""A template, a link, or plain brackets, with none of those inside."""
_AS_TEXT = str.maketrans({"\n": " "} | {mark: f"&#{ord(mark)};" for mark in "{}[]|!"})


def tables(text: str) -> Iterator[TextTable]:
    text = _OPAQUE.sub(lambda tag: tag[0].translate(_AS_TEXT), _COMMENT.sub("", text))
    for _ in range(MAX_DEPTH):
        text, expansions = _INNERMOST.subn(_expanded, text)
        if not expansions:
            break
    else:
        raise InputError("the wikitext is nested too deep")
    return html.tables("".join(_innermost_tables(text.replace("'''", "").replace("''", ""))))


def _innermost_tables(text: str) -> Iterator[str]:
    """Yield as HTML each table that holds no other."""
    depth = 0
    lines: list[str] = []
    for line in map(str.strip, text.split("\n")):
        if line.lstrip(" :").startswith("{|"):
            depth, lines = depth + 1, [line]
        elif depth and line.startswith("|}"):
            if lines:
                yield _table(lines[1:])
            depth, lines = depth - 1, []
        elif lines:
            lines.append(line)
    if depth:
        raise InputError("a wikitext table is never ended with |}")


def _table(lines: list[str]) -> str:
    """Return the HTML for the lines between {| and |}."""
    parts, closing = ["<table><tr>"], ""
    for line in lines:
        if line.startswith("|-"):
            parts.append(f"{closing}</tr><tr>")
            closing = ""
        elif line.startswith("|+"):  # a caption
            parts.append(closing)
            closing = ""
        elif line.startswith(("|", "!")):
            tag, gap = ("td", r"\|\|") if line[0] == "|" else ("th", r"\|\||!!")
            for cell in re.split(gap, line[1:]):
                attributes, shown = cell.split("|", 1) if "|" in cell else ("", cell)
                parts.append(f"{closing}<{tag} {attributes}>{shown}")
                closing = f"</{tag}>"
        elif closing:  # the open cell goes on
            parts.append(f"\n{line}")
    return "".join(parts) + f"{closing}</tr></table>"


def _expanded(found: re.Match[str]) -> str:
    template, link = found.groups()
    if template is not None:
        shown = _template(*template.split("|"))
    elif link is not None:
        title, _, label = link.partition("|")
        shown = label or title
    else:
        shown = None
    return (found[0] if shown is None else shown).translate(_AS_TEXT)


def _template(name: str, *parameters: str) -> str | None:
    """Turn a template into a fraction or into what it wraps. Any other gives None."""
    name = name.strip().lower()
    parts = [part.strip() for part in parameters if not re.match("[^<=]*=", part)]
    if name in ("frac", "sfrac", "fraction") and parts:
        *units, top, bottom = parts if len(parts) > 1 else ["1", *parts]
        return " ".join(["", *units, f"{top}/{bottom}"])
    if name.startswith("formatnum:") and not parts:
        return name.partition(":")[2]
    if name in _WRAPPERS and len(parts) == 1 + (name == "color"):
        return parts[-1]
    return "" if name in _PADDING else None
