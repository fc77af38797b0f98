"""Where things stand in a TOML text that is known to be sound. tomllib keeps no places."""

import re

_TOKEN = re.compile(
    r"#[^\n]*+"
    r'|(?P<text>"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*+"|\'[^\']*+\')'
    r"|(?P<word>[\w-]++)|(?P<mark>[][{}=\n])",
    re.DOTALL,
)
_CHARACTER = re.compile(r"(\\[ \t]*+\n\s*+)|\\u.{4}|\\U.{8}|\\.|.", re.DOTALL)


class Places:
    """Finds the lines and columns of keys and texts, for messages."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._keys: dict[str, tuple[int, list[re.Match[str]]]] = {}
        """This maps each key at the top level to its offset, and to the texts in its value."""
        texts: list[re.Match[str]] | None = None
        depth = 0
        for token in _TOKEN.finditer(text):
            if mark := token["mark"]:
                depth += (mark in "[{") - (mark in "]}")
                texts = None if mark == "\n" and not depth else texts
            elif texts is None and token.lastgroup:
                self._keys.setdefault(token[0].strip("\"'"), (token.start(), texts := []))
            elif token["text"] and texts is not None:
                texts.append(token)

    def of(self, key: str, index: int | None, at: int | None) -> str:
        """Give the line and column of a key, of a text in its value, or of a character in that."""
        offset, texts = self._keys.get(key, (0, []))
        if index is not None and index < len(texts):
            offset = texts[index].start() if at is None else self._within(texts[index], at)
        line = self._text.count("\n", 0, offset) + 1
        return f"line {line}, column {offset - self._text.rfind(chr(10), 0, offset)}"

    def joins_lines(self, key: str) -> bool:
        """Say whether a text in this key's value has a backslash at the end of a line."""
        texts = (text[0] for text in self._keys[key][1] if text[0][0] == '"')
        return any(found[1] for text in texts for found in _CHARACTER.finditer(text))

    def _within(self, token: re.Match[str], at: int) -> int:
        opening = re.match(r"(?:'''|\"\"\")\n?|.", token[0])
        assert opening
        start = token.start() + opening.end()
        if token[0][0] == "'":
            return start + at
        found = _CHARACTER.finditer(self._text, start, token.end())
        return [character.start() for character in found if not character[1]][at]
