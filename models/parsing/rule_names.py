"""The name that a user may put before a rule, as in `the top left circle: a + b + c = 21`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from frenicle.models.constraints import Constraint, Total
from frenicle.models.figures.figure import Figure, Listed
from frenicle.models.parsing.budget import Budget
from frenicle.models.parsing.expressions import TextError
from frenicle.models.parsing.rule_text import parse_rule

_NAME = re.compile(r"\s*+(?!for\b|(?i:for \w ?:.*cell ?\[))([^\W\d][\w '-]{0,59}):")
"""A name never starts with "for", which is kept for the rules themselves."""


def without_name(text: str) -> str:
    """Put spaces in place of a rule's name, so that a fault keeps its place in the whole text."""
    name = _NAME.match(text)
    return text if name is None else " " * name.end() + text[name.end() :]


def parse_named_rule(text: str, figure: Figure, budget: Budget) -> Iterator[Constraint]:
    """Parse a rule that may start with a name and a colon. Raises TextError."""
    name = _NAME.match(text)
    if name is None:
        return (replace(rule, unnamed=True) for rule in parse_rule(text, figure, budget))
    match list(islice(parse_rule(without_name(text), figure, budget), 2)):
        case [Total(Listed() as groups) as total]:
            return iter([replace(total, groups=replace(groups, names=(name[1].strip(),)))])
    raise TextError("a name goes with one plain total, such as a + b + c = 21", name.start(1))
