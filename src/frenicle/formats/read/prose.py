"""What the words round a grid say of its problem: a sum, or the heading of a puzzle sheet.

A sum counts as stated only in a few plain forms of English. Any other number in a line of words
that has no evident purpose, such as an order or a range of values, is reported as doubtful.
"""

import json
import re
from dataclasses import dataclass, field

from frenicle.formats.read.cell_texts import cell, is_word
from frenicle.models.errors import InputError
from frenicle.models.newspapers import CIRCLES
from frenicle.models.numbers import FRACTION_SIGNS, Number, is_too_long, parse_number

REACH = 20_000
"""Only so many characters at each end of a text are searched."""
MAX_LINE = 1000

_NUMBER = (
    rf"(?<![A-Za-z\d.^/])-?[£$€]?(?:\d*+[{FRACTION_SIGNS}]|\d++ \d++/\d++|\d++(?:[.,/^]\d++)*+)"
    r"%?(?![A-Za-z\d²³]|[-+][\d./]*+[a-z]\b)"
)
_LINES = r"rows?|columns?|diagonals?|lines?|sides?|blocks?|directions?"
_EVERY_LINE = (
    rf"(?:of|in|for|along|on) (?:(?:the|numbers|in|each|every|all|any|and|or|both|two|main|magic"
    rf"|square|this|its|{_LINES})\b,? ?)++"
)
_NAME = (
    r"magic(?:al)?[ _-]?(?:number|constant|sum|total|product)|sums?|products?|constant|totals?"
    r"|target"
)
_STATEMENT = (
    rf"(?i)\b(?P<verb>(?:add(?:s|ing)?(?: up)?|sum(?:s|ming)?(?: up)?|multipl(?:y|ies|ying)) to"
    r"(?: make| give)?|add(?:s|ing)? up|total(?:l?ing)|equals?|makes?) ++(?P<amount>"
    rf"{_NUMBER})|\b(?P<name>{_NAME}|^\W*+[SM](?= ?=))[\"*]*+ ?(?:{_EVERY_LINE})?"
    r"(?:(?:is|are|of|must|should|will|has to|be|equals?|equal to|to|=|:|,|;|\t|\|)[\s\"*]*+)*+"
    rf"(?P<number>{_NUMBER})"
)
_HEDGE = (
    r"(?i)\b(?:not|no|cannot|never|than|least|most|between|corners?|digits|squares|cubes|wrong"
    r"|(?:row|column|diagonal|line|side) ?#?\d|first|second|third|last|top|bottom|middle)\b|n't"
)
_GOES_ON = (
    r"(?i)[\s,;|]*+(?:[-+*×]|or |to |\.\.)? ?\d| ?[×÷]| [x*] \w|[ -](?:times|plus|minus|more|less"
    r"|(?:multiplied|divided) by|squared|cubed|and an? (?:half|third|quarter)|hundred|thousand"
    r"|million|dozen|halves|thirds|quarters|(?:fif|six|seven|eigh|nin|ten)ths|per ?cent)"
)
"""What shows that the number before it is only the start of an amount."""
_UNITS = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen"
    "|fifteen|sixteen|seventeen|eighteen|nineteen"
)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_SPELT = {word: value for value, word in enumerate(_UNITS.split("|"))} | {
    word: 10 * tens for tens, word in enumerate(_TENS.split("|"), 2)
}
_ENDS_SPELT = rf"(?i)\b(?:(?:{_TENS})[ -])?(?:{_UNITS}|{_TENS})(?=[.!]?$)"
"""A number below 100, in words, at the end of a sentence."""
_WHOLE = r"(?i)\b(?:all|entire|whole|grand|numbers|cells|entries)\b"
_EXPLAINED = (
    r"(?i)\d++ ?(?:[x×*]|by) ?\d++(?: ?[x×] ?\d++)?|\d++(?:[-/.:]\d++){2}"
    r"|-?[\d./]++ ?(?:\.\.|-|to|through) ?-?[\d./]++|^\W*+\d++[.):]"
    r"|\b(?:order|size|side|n|k|puzzle|square|solution|answer|grid|question|exercise|problem|q"
    r"|example|case|test|no|nr|row|col|column|line|page|table|figure|fig|sheet|grade|year|class"
    r"|level|step|seed|index|id|version|found|count|of)s?\b[ .:=#,;\t]*+(?:is )?\d++|#\d++"
    r"|\b[a-z] = \S++|[\d,.]++ (?:magic )?(?:clues?|cells?|squares?|solutions?|numbers|rows?"
    r"|columns?|marks?|points?|seconds?|s|ms|completions?)\b|\b(?:1[5-9]|20)\d\d\b"
)
_HEADING = (
    r"(?m)^[^\w\n]*+Puzzle(?: \d++)?: (?P<name>.+?), values (?P<values>.+?)"
    r"(?P<repeats>, with repeats)?(?:, (?:sum|product) [^,\n]++)?, \d++ clues?\b"
)
_TOTALS = (
    r"(?i)\b(?P<family>sujiko|suko) totals: *+(?P<text>[^\n\"]++)"
    r'|"totals":\s*+(?P<json>\[(?:\s*+\{(?=[^{}]*"cells")[^{}]*+\}\s*+,?)++\s*+\])'
)


@dataclass(frozen=True)
class Amount:
    """A number in a line of words."""

    line: int
    text: str
    value: Number
    is_product: bool | None = None
    """Whether it is a product or a sum, where the words tell which."""
    of_rows: bool = False
    """Whether it is said to be that of rows, which a sum of blocks is not."""


@dataclass(frozen=True)
class Heading:
    """The problem that a puzzle sheet names. The family is None for a problem with a title."""

    line: int
    family: str | None
    options: dict[str, object]


@dataclass
class Statements:
    sums: list[Amount] = field(default_factory=list)
    doubtful: list[Amount] = field(default_factory=list)
    """Other numbers that may have been meant for the sum."""
    heading: Heading | None = None


def statements_in(text: str) -> Statements:
    if "\n# In numbers:" in text:  # an answer in letters, whose example says nothing of them
        return Statements()
    found = Statements(heading=_with_totals(_heading(text[:REACH]), text[:REACH]))
    in_json = bool(re.match(r'\s*+\[?\s*+\{\s*+"', text))
    for number, line in _worded_lines(text):
        if in_json:
            keyed = re.findall(r'"(?:magic_?)?(?i:sum|constant|product)": ?"?([-\d./]++)', line)
            found.sums += _amounts(number, keyed)
        elif not re.match(r"# \d++\. ", line):  # that is a worked step under an answer
            for part in re.split(r"(?i)</?(?:p|br|div|h\d|caption|table|tr)\b[^<>]*+>", line):
                words = re.sub(r"<[^<>]*+>|\\text\w*+|\$(?!\d)|\$(?=[\d./]++\$)", " ", part)
                if len(words) <= MAX_LINE:
                    _add_line(found, number, words)
    if found.heading:
        found.sums = [stated for stated in found.sums if stated.line == found.heading.line]
        found.doubtful = []
    return found


def states_sum(line: str) -> bool:
    """Whether the line plainly states a sum, and so is no row with a mistake in it."""
    if len(line) > MAX_LINE or not re.match(r"\W*+[^\W\d]", line) or re.search(r"[\[{]", line):
        return False
    return any(map(_is_plain, re.finditer(_STATEMENT, line)))


def _worded_lines(text: str) -> list[tuple[int, str]]:
    """Return the lines with letters near either end of the text, each with its number."""
    head = len(text) if len(text) <= 2 * REACH else text.rfind("\n", 0, REACH) + 1
    lines = list(enumerate(text[:head].split("\n"), 1))
    tail = text[max(head, len(text) - REACH) :].partition("\n")[2]
    if re.search(r"[^\W\d_]", tail):
        lines += enumerate(tail.split("\n"), text.count("\n", 0, len(text) - len(tail)) + 1)
    return [(number, line) for number, line in lines if re.search(r"[^\W\d_]", line)]


def _add_line(found: Statements, number: int, line: str) -> None:
    for sentence in re.split(r"(?<=[.!?]) ++(?=[A-Z])", " ".join(line.split())):
        said = [match for match in re.finditer(_STATEMENT, sentence) if _is_plain(match)]
        for match in said:
            words = (match["verb"] or match["name"]).lower()
            of_rows = bool(re.search(r"(?i)\b(?:magic|rows?|columns?|diagonals?)\b", sentence))
            texts = [match["amount"] or match["number"]]
            found.sums += _amounts(number, texts, _is_product(words, sentence), of_rows)
        if not said and _is_prose(sentence):
            unexplained = re.findall(_NUMBER, re.sub(_EXPLAINED, " ", sentence))
            in_digits = re.sub(_ENDS_SPELT, _in_digits, sentence)
            hedged = [m["amount"] or m["number"] for m in re.finditer(_STATEMENT, in_digits)]
            found.doubtful += _amounts(number, hedged or unexplained)


def _in_digits(spelt: re.Match[str]) -> str:
    return str(sum(_SPELT.get(word, 0) for word in re.split("[ -]", spelt[0].lower())))


def _is_plain(match: re.Match[str]) -> bool:
    """Whether the words can only mean that every line has this one sum."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    sentence = re.sub(r"(?i)\bPuzzle.*, values .*", "", match.string)
    if re.search(_HEDGE, sentence) or re.match(_GOES_ON, after):
        return bool(re.match(r", \d++ clues?\b", after))
    if sum(not is_word(cell(word)) for word in re.findall(r"[^\s,;|#]+", before)[-3:]) == 3:
        return False  # it follows a row, whose own total it is
    if re.search(rf"(?i)\b(?:{_LINES}|magic (?:number|constant|sum|total|product))\b", sentence):
        return True
    vague = re.match(r"(?i)total|equal|make", match["verb"] or match["name"])
    return not vague and not re.search(_WHOLE, re.sub(r"(?i)numbers (?=from |-?\d)", "", sentence))


def _is_product(words: str, sentence: str) -> bool | None:
    if re.search("product|multipl", words):
        return True
    if re.search("sum|add|total", words):
        return False
    return True if re.search("(?i)product|multipl", sentence) else None


def _is_prose(sentence: str) -> bool:
    """Whether it has a word, and is neither code nor a row with a label."""
    if re.search(r"[\[\]{}\\<>&]|\w\(", sentence) or not re.search(r"[^\W\d_]{2}", sentence):
        return False
    words = re.findall(r"[^\s,;:|#]+", re.sub(_EXPLAINED, " ", sentence))
    cells = sum(not is_word(cell(word)) for word in words)
    return cells < 3 or 2 * cells < len(words)


def _amounts(
    line: int, texts: list[str], is_product: bool | None = None, of_rows: bool = False
) -> list[Amount]:
    # In a sentence, 1,200 is a thousand and more.
    texts = [re.sub(r"^([^0,]\d{0,2}),(?=\d{3}$)", r"\1", text) for text in texts]
    pairs = ((text, parse_number(text)) for text in texts)
    return [
        Amount(line, text, value, is_product, of_rows)
        for text, value in pairs
        if value is not None and not is_too_long(value)
    ]


def _heading(text: str) -> Heading | None:
    found = re.search(_HEADING, text) if "Puzzle" in text else None
    if not found:
        return None
    options: dict[str, object] = {"values": found["values"]}
    # The heading cuts a long list short, and the instructions above it have it whole.
    listed = re.search(
        r"(?m)^[^\w\n]*+(?:Use|Choose among) the numbers (.+?)(?:, [ae]|\. [AN])", text
    )
    if "..." in found["values"] and listed and " to " not in listed[1]:
        options["values"] = listed[1]
    if found["repeats"]:
        options["repeats"] = True
    named = re.fullmatch(r"([a-z+-]+) \d++(?:×\d++)?((?:, .*)?)", found["name"])
    variant = named[2] if named else ""
    if block := re.search(r"(\d++×\d++) blocks", variant):
        options["block"] = block[1]
    if step := re.search(r"step (\d++)", variant):
        options["step"] = step[1]
    if "wrapped" in variant:
        options["wrap"] = True
    if rules := named and re.search(r"(?m)^[^\w\n]*+Also: (.*)\. *$", text):
        options["rules"] = rules[1].split("; ")
    return Heading(
        text.count("\n", 0, found.start("name")) + 1, named[1] if named else None, options
    )


def _with_totals(heading: Heading | None, text: str) -> Heading | None:
    """Add the totals of a Sujiko or a Suko to a heading, or make one of them."""
    found = list(re.finditer(_TOTALS, text))
    if not found:
        return heading
    if len({match[0] for match in found}) > 1:
        raise InputError("there are the totals of several puzzles: give one at a time")
    first, totals = found[0], found[0]["text"]
    try:
        totals = totals or json.loads(first["json"], parse_float=str)
    except (ValueError, RecursionError):  # the reader of the grid will say what is wrong
        return heading
    family = first["family"] or ("sujiko" if len(totals) == len(CIRCLES) else "suko")
    heading = heading or Heading(text.count("\n", 0, first.start()) + 1, None, {})
    return Heading(heading.line, family.lower(), heading.options | {"totals": totals})


def without_totals(text: str) -> str:
    """Blank out the line with a Sujiko's or a Suko's totals, which would pass for a row."""
    return re.sub(r"(?im)^ *+(?:sujiko|suko) totals:.*", "", text) if len(text) < REACH else text
