"""Parsing one expression of the rule language, such as a quantity to make least."""

from frenicle.models.errors import InputError, quoted
from frenicle.models.parsing.budget import Budget
from frenicle.models.parsing.expressions import TextError
from frenicle.models.parsing.places import places
from frenicle.models.parsing.rule_terms import TermParser
from frenicle.models.polynomials import SUM
from frenicle.models.problem import Problem
from frenicle.models.trees import Node, Term


def parse_expression(text: object, problem: Problem) -> Term:
    """Read an expression in a problem's cells and its S. Raises InputError, with the place."""
    if not isinstance(text, str):
        raise InputError(f"an expression is text, such as 'r1c1 + r1c2', not {quoted(text)}")
    where = f"the expression {quoted(text)}"
    try:
        term = _ExpressionParser(text, problem.figure, Budget()).whole()
    except TextError as error:
        raise InputError(f"{where}, at character {error.at + 1:,}: {error}") from None
    leaves = term.leaves() if isinstance(term, Node) else [term]
    if not problem.has_sum and any(SUM in leaf.variables for leaf in leaves):
        raise InputError(f"{where} has S in it, but there is no sum in {problem}")
    return term


class _ExpressionParser(TermParser):
    def whole(self) -> Term:
        references = self.read_references()
        (self._place,) = places([], references, self.figure, self.budget, len(self._tokens))
        term = self.sum()
        if self.peek().kind != "end":
            raise self.peek().unexpected("an operator, or the end of the expression")
        return term
