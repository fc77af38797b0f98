"""Where a rule lies along one side of a grid, read from its text so that it holds at every size.

Take that side to be the rows. A rule is local if it is of one of three kinds:

- "every": each row that it names is i + c, for one letter i and whole numbers c;
- "first": each is a number;
- "last": each is `rows` − c.

Besides, neither i nor `rows` may stand anywhere else in it. So what it asks of the cells is the
same wherever it lies, and however many rows there are.
"""

from typing import Literal, NamedTuple

from frenicle.models.errors import InputError, quoted
from frenicle.models.figures.figure import Figure
from frenicle.models.parsing.budget import Budget
from frenicle.models.parsing.rule_names import without_name
from frenicle.models.parsing.rule_terms import NUMBERED_CELL, SIDES
from frenicle.models.parsing.rule_text import RuleParser
from frenicle.models.polynomials import Polynomial
from frenicle.models.rules import Rule
from frenicle.models.trees import Node, Term


class Reach(NamedTuple):
    """A rule lies within `depth` rows, which are the first, the last, or every such run."""

    where: Literal["every", "first", "last"]
    depth: int


class NotLocalError(InputError):
    """A problem cannot be counted row by row."""


def reach_of(rule: Rule | str, figure: Figure, axis: int) -> Reach:
    """Find a rule's reach along the rows (axis 0) or the columns. Raises NotLocalError.

    It raises TextError if an index cannot be read with the length of that side unknown.
    """
    if isinstance(rule, Rule):
        return Reach("first", max(place[axis] for place in rule.places))
    return _ReachParser(without_name(rule), figure, axis).reach()


class _ReachParser(RuleParser):
    """Reads the indexes of a rule, with the length of one side as one more unknown."""

    def __init__(self, text: str, figure: Figure, axis: int) -> None:
        super().__init__(text, figure, Budget())
        self._axis, self._side = axis, SIDES[axis]

    def _atom(self) -> Term:
        if self.word(self.peek()) != self._side:
            return super()._atom()
        self.take()
        return Polynomial.total([len(self.letters)])

    def reach(self) -> Reach:
        self._read_letters()
        along, elsewhere = self._ends_and_other_unknowns()
        length, line = len(self.letters), self._side.removesuffix("s")
        if length in elsewhere:
            raise self._refusal(f"depends on the number of {self._side}")
        if not along:
            return Reach("every", 1)
        plain = [end for end in along if isinstance(end, Polynomial)]
        moving = {end - end.constant for end in plain}
        if len(plain) < len(along) or len(moving) > 1:
            raise self._refusal(f"joins {self._side} that are no fixed distance apart")
        origin, offsets = moving.pop(), [int(end.constant) for end in plain]
        if not origin.terms:
            return Reach("first", max(offsets))
        if origin == Polynomial.total([length]):
            return Reach("last", 1 - min(offsets))
        letter = origin.variables[0]
        if origin != Polynomial.total([letter]):
            raise self._refusal(f"does not repeat from one {line} to the next")
        if letter in elsewhere:
            raise self._refusal(f"depends on the number of a {line}")
        return Reach("every", max(offsets) - min(offsets) + 1)

    def _ends_and_other_unknowns(self) -> tuple[list[Term], set[int]]:
        """Return the ends of the indexes along the side, and the unknowns that stand elsewhere."""
        along, elsewhere = list[Term](), set[int]()
        for reference in self.read_references():
            indexes = reference.row, reference.column
            if (own := indexes[self._axis]) is None:
                raise self._refusal(f"takes in all the {self._side}")
            along += own
            for end in indexes[1 - self._axis] or ():
                for leaf in end.leaves() if isinstance(end, Node) else [end]:
                    elsewhere.update(leaf.variables)
        while self.peek().kind != "end":
            if self._next in self._references:
                self._next = self._references[self._next][1]
                continue
            token = self.take()
            if token.text in self._letter_numbers:
                elsewhere.add(self._letter_numbers[token.text])
            elif self.word(token) == self._side:
                elsewhere.add(len(self.letters))
            elif place := NUMBERED_CELL.fullmatch(token.text):
                along.append(Polynomial.number(int(place[1 + self._axis])))
        return along, elsewhere

    def _refusal(self, why: str) -> NotLocalError:
        return NotLocalError(f"the rule {quoted(self.text.strip())} {why}")
