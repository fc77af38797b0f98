"""Keeping a user's control characters from acting on a terminal or spoiling a file."""

import re

_CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"
    r"\u2028-\u202e\u2066-\u2069"  # these break lines, or turn the direction of writing
    r"\ud800-\udfff\ufffe\uffff]"  # and these are not allowed in XML
)


def printable(text: str) -> str:
    """Spell each control character as its escape, but for tabs and line feeds."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
