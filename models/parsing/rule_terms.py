"""Parsing the expressions of a rule: its cells, its letters and its functions.

    atom  = ... | function "(" item { "," item } ")" | "cell" "[" index "," index "]"
    item  = sum | a run of cells
    index = sum [ ".." sum ] | "*"

Every `cell[...]` is read first, with the letters as unknowns. The rest is then read once for each
place, with the letters as numbers.
"""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from frenicle.models.errors import quoted
from frenicle.models.figures.drawing import Drawing
from frenicle.models.figures.figure import Figure
from frenicle.models.parsing.budget import Budget
from frenicle.models.parsing.claims import Side, node_of
from frenicle.models.parsing.expressions import Parser, Token, within_limits
from frenicle.models.parsing.places import Index, Place, Reference, sides_of
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.models.trees import Term, added, negated, number_of, on_numbers

WORDS = ("odd", "even", "different", "consecutive")
"""Each of these makes a claim, which is true or false."""
FUNCTIONS = ("sum", "product", "min", "max", "abs")
CONNECTIVES = ("and", "or", "not")
SIDES = ("rows", "columns")
NUMBERED_CELL = re.compile(r"(?i)r([0-9]{1,9})c([0-9]{1,9})")
_HOW_TO_WRITE_A_CELL = "write a cell as cell[1, 2], or as r1c2"
_ONE_FOR = "a rule has one for, at its start, as in for i, j: ..."


def cell_named(name: Token, figure: Figure) -> int:
    """Find a cell by its own name, or as r2c3 for row 2, column 3."""
    names = figure.cells_by_name if isinstance(figure, Drawing) else {}
    if name.text in names:
        return names[name.text]
    if place := NUMBERED_CELL.fullmatch(name.text):
        if (cell := figure.cell(int(place[1]), int(place[2]))) is None:
            raise name.fault(f"{name.text} is outside the {figure.noun}")
        return cell
    close = [known for known in [*names, "S"] if known.lower() == name.text.lower()]
    close += get_close_matches(name.text, names, n=1)
    hint = f"Did you mean {quoted(close[0])}? " if close else ""
    if 1 < len(name.text) < 5 and names.keys() >= set(name.text):
        hint = f"To multiply, write {'*'.join(name.text)}. "
    ends = [figure.symbol(cell) for cell in (0, figure.cells - 1)]
    raise name.fault(
        f"unknown cell {quoted(name.text)}. {hint}The cells run from {ends[0]} to {ends[1]}"
    )


class TermParser(Parser):
    """Reads the expressions of one rule. A cell's own name wins over any word of the language."""

    def __init__(self, text: str, figure: Figure, budget: Budget) -> None:
        super().__init__(text, self._cell_or_sum, budget)
        self.figure = figure
        self.names = figure.cells_by_name if isinstance(figure, Drawing) else {}
        self.letters: list[Token] = []
        self._letter_numbers: dict[str, int] = {}
        self._references: dict[int, tuple[Reference, int]] = {}
        """By the number of its first token: each reference, and the number of the next token."""
        self._place: Place | None = None
        """None while the indexes are read."""

    def word(self, token: Token) -> str:
        """Return the word of the language that a token may be."""
        return "" if token.text in self.names else token.text.lower()

    def read_references(self) -> list[Reference]:
        """Read each `cell[...]` from here on, and come back."""
        self._letter_numbers = {letter.text: k for k, letter in enumerate(self.letters)}
        start = self._next
        while self.peek().kind != "end":
            at, token = self._next, self.take()
            if token.text.lower() == "cell" and self.accept("["):
                row = self._index()
                self.expect(",", "a comma and then the column, as in cell[1, 2]")
                reference = Reference(token, row, self._index())
                self.expect("]", "an operator or ]")
                self._references[at] = reference, self._next
            elif self.word(token) == "cell":
                raise token.fault(_HOW_TO_WRITE_A_CELL)
            elif self.word(token) == "for":
                raise token.fault(_ONE_FOR)
            elif token.kind == "name" and self.peek().text == "[" and self._is_unknown(token):
                raise token.fault(f"{_HOW_TO_WRITE_A_CELL}, and a row as cell[1, *]")
        self._next = start
        return [reference for reference, _ in self._references.values()]

    def _is_unknown(self, name: Token) -> bool:
        return self.word(name) not in ("", "in", *CONNECTIVES, *WORDS, *FUNCTIONS)

    def _index(self) -> Index:
        if self.accept("*"):
            return None
        if self.peek().text in (",", "]", ":"):
            raise self.peek().unexpected("an index: a number, a run such as 2..4, or *")
        first = self.sum()
        if self.peek().text == ":":
            raise self.peek().fault("write a run with two dots, as in 2..4")
        return first, self.sum() if self.accept("..") else first

    def labelled(self) -> Side:
        """Parse the next sum, and return it with its text."""
        start, value = self._next, self.sum()
        return value, self._written(start, self._next)

    def items(self) -> tuple[list[Side], bool]:
        """Parse the bracket after a word. Return its expressions, and whether it has a run."""
        sides, has_run = list[Side](), False
        with self._bracket(self.take()):
            while not sides or self.accept(","):
                run = self.run((",", ")"))
                sides += run or [self.labelled()]
                has_run |= bool(run)
        self.expect(")", "a comma or )")
        return sides, has_run

    def run(self, before: Sequence[str] | None = None) -> list[Side]:
        """Take the cells of the next reference, if there is one.

        With `before`, it must be written as a run, and one of those signs must follow it.
        """
        if self._place is None or self._next not in self._references:
            return []
        reference, end = self._references[self._next]
        if before is not None:
            after = self._tokens[end]
            if not reference.is_run or (after.text not in before and after.kind != "end"):
                return []
        self._next = end
        cells, _ = self._place.cells[reference.token]
        return [(Polynomial((((cell,), 1),)), self.figure.symbol(cell)) for cell in cells]

    def _written(self, start: int, end: int) -> str:
        """Return the text of these tokens at this place, with its cells and numbers put in."""
        if self._place is None or not self._references:
            return super()._written(start, end)
        pieces, at = [], start
        while at < end:
            token, following = self._tokens[at], at + 1
            text = self.text[token.at : self._tokens[following].at]
            if at in self._references:
                following = self._references[at][1]
                spaced = self.text[self._tokens[following].at - 1] != "]"
                text = self._place.cells[token][1] + (" " if spaced else "")
            elif token.text in self._letter_numbers:
                number = self._place.numbers[self._letter_numbers[token.text]]
                text = text.replace(token.text, str(number) if number >= 0 else f"({number})")
                if at > start and self._tokens[at - 1].kind == "number":
                    text = "*" + text
            pieces.append(text)
            at = following
        return " ".join("".join(pieces).split())

    def _starts_factor(self, token: Token) -> bool:
        return super()._starts_factor(token) and self.word(token) not in CONNECTIVES

    def _atom(self) -> Term:
        token = self.peek()
        if token.kind != "name":
            return super()._atom()
        if self._next in self._references:
            if self._references[self._next][0].is_run:
                raise token.fault(
                    "a run of cells is no number: put it alone in sum(...), product, min, max, "
                    "different or consecutive, or after 'in'"
                )
            return self.run()[0][0]
        if self.peek(1).text == "(" and token.text.lower() in FUNCTIONS:
            return self._function(self.take())
        if token.text in self._letter_numbers:
            letter = self._letter_numbers[self.take().text]
            if self._place is None:
                return Polynomial.total([letter])
            return Polynomial.number(self._place.numbers[letter])
        if (word := self.word(token)) in SIDES:
            self.take()
            return Polynomial.number(sides_of(self.figure)[SIDES.index(word)])
        return super()._atom()

    def _function(self, token: Token) -> Term:
        name, (sides, has_run) = token.text.lower(), self.items()
        if self.letters and name != "abs" and len(sides) == 1 and not has_run:
            raise token.fault(
                f"this {name} has one term at each place, since a for repeats the whole rule. "
                f"Give it a run, as in {name}(cell[i, *]), or list its terms"
            )
        if name == "sum":
            return within_limits(added([term for term, _ in sides]), token)
        if name == "product":
            value = sides[0][0]
            for term, _ in sides[1:]:
                value = self._times(value, term, token)
            return value
        if name == "abs":
            if has_run or len(sides) > 1:
                raise token.fault("abs takes one expression")
            ((term, label),) = sides
            sides = [(term, label), (negated(term), f"-({label})")]
        node = node_of("min" if name == "min" else "max", sides)
        numbers = [number for part in node.parts if (number := number_of(part)) is not None]
        if len(numbers) == len(sides):
            return Polynomial.number(on_numbers(node, numbers))
        return within_limits(node, token) if len(sides) > 1 else sides[0][0]

    def _cell_or_sum(self, name: Token) -> int:
        """Return the variable for a name that has just been taken, or say what is wrong with it."""
        word, following = self.word(name), self.peek().text
        if word in CONNECTIVES:
            raise name.unexpected("a cell, a number or (")
        if following == "(" and word != "cell":
            if name.text.lower() in WORDS:
                raise name.fault(
                    f"{name.text}(...) is a whole rule, and cannot be part of a number"
                )
            raise name.fault(
                f"unknown function {quoted(name.text)}. "
                f"Choose from: {', '.join(FUNCTIONS + WORDS)}. To multiply, write *"
            )
        if self._place is None:
            advice = f"To repeat the rule, start it with 'for {name.text}:'"
            if self.letters:
                advice = f"The letters are {', '.join(self._letter_numbers)}"
            if word == "n":
                advice += ". The size is called rows and columns"
            if name.text in self.names or len(name.text) > 1 or name.text == "S":
                advice = "An index has numbers, rows, columns and the letters of a for"
            raise name.fault(f"{quoted(name.text)} cannot be in an index. {advice}")
        if word == "cell" or (following == "[" and name.text not in self.names):
            raise name.fault(_HOW_TO_WRITE_A_CELL)
        if word == "for":
            raise name.fault(_ONE_FOR)
        if word in FUNCTIONS:
            raise name.fault(f"{word} needs brackets, as in {word}(...)")
        return SUM if name.text == "S" else cell_named(name, self.figure)
