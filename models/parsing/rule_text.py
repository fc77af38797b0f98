"""Parsing the text of a rule into constraints.

rule   = [ "for" letter { "," letter } ":" ] either
either = both { "or" both }
both   = denial { "and" denial }
denial = { "not" } claim
claim  = sum { sign sum }+ | sum [ "not" ] "in" ( list | run )
       | word "(" item { "," item } ")" | "(" either ")"
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal

from frenicle.models.constraints import Constraint, Sign
from frenicle.models.figures.figure import Figure
from frenicle.models.parsing.budget import Budget
from frenicle.models.parsing.claims import (
    Claim,
    Joined,
    Relation,
    Side,
    Spread,
    bracketed,
    constraints_of,
    node_of,
)
from frenicle.models.parsing.expressions import TextError, Token
from frenicle.models.parsing.number_lists import number_list
from frenicle.models.parsing.places import MAX_LETTERS, places
from frenicle.models.parsing.rule_terms import CONNECTIVES, FUNCTIONS, SIDES, WORDS, TermParser
from frenicle.models.polynomials import SUM, Polynomial
from frenicle.models.trees import Node, number_of, size_of

_SIGNS: dict[str, Sign] = {"=": "=", "!=": "!=", "<": "<", "<=": "<=", ">": "<", ">=": "<="}
_RESERVED = ("cell", "for", "in", *WORDS, *FUNCTIONS, *CONNECTIVES, *SIDES)


def parse_rule(text: str, figure: Figure, budget: Budget) -> Iterator[Constraint]:
    """Yield the constraints that one rule states. Raises TextError or OverBudgetError."""
    parser = RuleParser(text, figure, budget)
    seen = set[Constraint]()
    for claim in parser.claims():
        for rule in constraints_of(claim, figure, budget, bool(parser.letters)):
            if rule not in seen:
                yield rule
            if parser.letters:  # several places may come to the same
                seen.add(rule)


class RuleParser(TermParser):
    def claims(self) -> Iterator[Claim]:
        """Yield what the rule claims at each place."""
        opening = self._read_letters()
        start, references = self._next, self.read_references()
        found = places(self.letters, references, self.figure, self.budget, len(self._tokens))
        if opening and not found:
            why = f"this for fits nowhere: its cells are never all in the {self.figure.noun}"
            raise opening.fault(why)
        for place in found:
            self._place, self._next = place, start
            self.budget.step(len(self._tokens))
            try:
                claim = self._either()
                if self.peek().kind != "end":
                    raise self.peek().unexpected("an operator, or the end of the rule")
            except TextError as error:
                if place is found[0]:
                    raise
                numbers = zip(self.letters, place.numbers, strict=True)
                where = ", ".join(f"{letter.text} = {number}" for letter, number in numbers)
                raise TextError(f"at {where}, {error}", error.at) from None
            if not opening and isinstance(claim, Joined) and not _has_cell(claim):
                raise TextError("the rule names no cell", 0)
            yield claim

    def _read_letters(self) -> Token | None:
        """Read the `for` at the start, if there is one, and return its first token."""
        opening = self.peek()
        looks_like_one = self.peek(1).kind == "name" and self.peek(2).text in (",", ":")
        if opening.text.lower() != "for" or (opening.text in self.names and not looks_like_one):
            return None
        self.take()
        while not self.letters or self.accept(","):
            letter = self.take()
            if letter.kind != "name":
                raise letter.unexpected("a letter, as in for i, j: ...")
            if letter.text in self.names or re.fullmatch(r"(?i)r[0-9]+c[0-9]+", letter.text):
                raise letter.fault(f"{letter.text} is the name of a cell: choose another letter")
            if letter.text == "S" or letter.text.lower() in _RESERVED:
                raise letter.fault(f"{letter.text} has a meaning of its own: choose another letter")
            if letter.text in (earlier.text for earlier in self.letters):
                raise letter.fault(f"this for has {letter.text} twice")
            if len(self.letters) == MAX_LETTERS:
                raise letter.fault(f"a for has {MAX_LETTERS} letters at most")
            self.letters.append(letter)
        if self.peek().text == "in":
            raise self.peek().fault("a for takes no range: it runs wherever its cells exist")
        self.expect(":", "a comma or a colon")
        if self.word(self.peek()) == "for":
            raise self.peek().fault("a rule has one for, with all its letters, as in for i, j: ...")
        return opening

    def _either(self) -> Claim:
        return self._joined("or", lambda: self._joined("and", self._denial))

    def _joined(self, word: Literal["and", "or"], read: Callable[[], Claim]) -> Claim:
        start, claims = self._next, [read()]
        while self.peek().text.lower() == word:
            self.take()
            claims.append(read())
        if len(claims) == 1:
            return claims[0]
        return Joined(word, claims, self._written(start, self._next))

    def _denial(self) -> Claim:
        start, denied = self._next, False
        while self.word(self.peek()) == "not":
            self.take()
            denied = not denied
        claim = self._claim()
        return Joined("not", [claim], self._written(start, self._next)) if denied else claim

    def _claim(self) -> Claim:
        start = self._next
        if start in self._brackets_round_claims:
            with self._bracket(self.take()):
                claim = self._either()
            self.expect(")", "an operator or )")
            return claim
        if self._starts_worded(start):
            return self._worded()
        left = self.labelled()
        denied = self.peek().text.lower() == "not" and self.peek(1).text == "in"
        if denied:
            self.take()
        if not self.accept("in"):
            return self._chain(left, start)
        if run := self.run():
            self.budget.write_out((len(run) - 1) * (size_of(left[0]) - 1))
            name, sign = self._written(start, self._next), _SIGNS["!=" if denied else "="]
            if not denied and len(run) > 1:  # its failure need not list every cell
                run = [(cell, "") for cell, _ in run]
            tests = [Relation(node_of(sign, [left, side]), name) for side in run]
            return Joined("and" if denied else "or", tests, name)
        node = node_of("not in" if denied else "in", [left], number_list(self))
        return Relation(node, self._written(start, self._next))

    def _starts_worded(self, at: int) -> bool:
        return self._tokens[at].text.lower() in WORDS and self._tokens[at + 1].text == "("

    @cached_property
    def _brackets_round_claims(self) -> set[int]:
        """The numbers of the opening brackets that hold a claim, and not a number."""
        found, opened, claimed = set[int](), list[int](), -1
        for at, token in enumerate(self._tokens):
            if token.text in _SIGNS or token.text == "in" or self._starts_worded(at):
                claimed = at
            elif token.text == "(":
                opened.append(at)
            elif token.text == ")" and opened and claimed > (opening := opened.pop()):
                found.add(opening)
        joins = (at for at, token in enumerate(self._tokens) if self.word(token) in CONNECTIVES)
        last_join = max(joins, default=-1)
        return found | {opening for opening in opened if opening < last_join}

    def _worded(self) -> Claim:
        start, word = self._next, self.take()
        (sides, has_run), kind = self.items(), word.text.lower()
        name = self._written(start, self._next)
        if kind in ("odd", "even"):
            remainder = (1,) if kind == "odd" else (0,)
            tests = [
                Relation(
                    Node(
                        "in",
                        (node_of("%", [side], (2,)),),
                        remainder,
                        (f"{bracketed(side[1])} % 2",),
                    ),
                    f"{kind}({side[1]})",
                )
                for side in sides
            ]
            return tests[0] if len(tests) == 1 else Joined("and", tests, name)
        if len(sides) < 2 and not has_run:
            raise word.fault(f"{kind} takes two expressions or more")
        return Spread("different" if kind == "different" else "consecutive", sides, name)

    def _chain(self, first: Side, start: int) -> Claim:
        """Parse a chain of comparisons. Equal sides are each tied to S or a number, if one is."""
        runs, signs = [[first]], []
        while sign := self.accept(*_SIGNS):
            if sign.text != "=":
                runs.append([])
                signs.append(sign.text)
            runs[-1].append(self.labelled())
        if runs == [[first]]:
            raise self.peek().unexpected("an operator, a sign such as = or <, or 'in'")
        tests = []
        for run in runs:
            anchor = _anchor(run)
            others = [side for side in run if side is not anchor]
            self.budget.multiply(len(others) * size_of(anchor[0]))
            for side in others:
                tests.append(Relation(node_of("=", [side, anchor]), f"{side[1]} = {anchor[1]}"))
        for written, (before, after) in zip(signs, pairwise(runs), strict=True):
            left, right = before[-1], after[0]
            node = node_of(_SIGNS[written], (right, left) if ">" in written else (left, right))
            tests.append(Relation(node, f"{left[1]} {written} {right[1]}"))
        return Joined("and", tests, self._written(start, self._next))


def _anchor(equals: list[Side]) -> Side:
    """Choose the side that the others are tied to: a number, or S, or the last polynomial."""
    plain = [(term, side) for side in equals if isinstance(term := side[0], Polynomial)]
    bare = [(term, side) for term, side in plain if term.variables in ((), (SUM,))]
    if bare:
        return min(bare, key=lambda both: both[0].degree)[1]
    return plain[-1][1] if plain else equals[-1]


def _has_cell(claim: Claim) -> bool:
    match claim:
        case Relation(node):
            return any(number_of(part) is None for part in node.parts)
        case Spread(_, sides):
            return any(number_of(term) is None for term, _ in sides)
        case Joined(_, claims):
            return any(map(_has_cell, claims))
