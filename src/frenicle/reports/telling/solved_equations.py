"""Words for the moves that solve an equation, or several together.

Every equation that is written is either a rule or a mixture of rules, with known values put in.
So it is true whatever letters it holds. Putting a blank cell's letters in its place is no step to
a reader, so those equations are never named: they only lead from one form to the next.
"""

from frenicle.models.polynomials import Polynomial
from frenicle.reports.telling.equation_text import balanced, listing, sentence
from frenicle.reports.telling.names import Names, how_often, subject
from frenicle.solver.puzzles.steps.facts import Fact, lettered
from frenicle.solver.puzzles.steps.moves import Mixture, Move, mixed

Sides = tuple[Polynomial, Polynomial]


def solved(mixture: Mixture, move: Move, names: Names) -> str:
    if not _named(mixture, names):
        return _filled_in(move, names)
    fact, letter = mixture[0][0], Polynomial.total([move.variable])
    if len(mixture) == 1 and fact.holder is not None and fact.expressions[0] == letter:
        name = names.name(move.variable)
        return sentence(f"{fact.name} holds {name}, so {name} is {names.spelt(move.value)}")
    opening, first = combined(mixture, names, move.variable)
    last = _in_one_unknown(first, mixture, move.variable, names)
    plain = names.arithmetic(move.variable)
    common = plain.over_one_denominator(*last)
    forms = list(dict.fromkeys([plain.equation(*first), plain.equation(*last)]))
    text = ", or ".join(forms)
    if (alike := common.equation(*last)) != forms[-1]:
        text += f", or with a common denominator {alike}"
    answer = common.solution(*last, move.value)
    return sentence(f"{opening} {text}, so {names.name(move.variable)} is {answer}")


def combined(mixture: Mixture, names: Names, wanted: int | None = None) -> tuple[str, Sides]:
    """Say which rules are taken, in words that lead up to an equation, and give its two sides."""
    named = _named(mixture, names)
    if not named:
        return "the letters in the cells give", balanced(mixed(mixture), wanted)
    if len(named) == 1:
        fact = named[0][0]
        left, right = fact.expressions
        return f"{subject(fact)}{':' if fact.holder is None else ' gives'}", (left, right)
    return f"{_mixing(named, names)} leaves", balanced(mixed(named), wanted)


def _named(mixture: Mixture, names: Names) -> Mixture:
    """Keep the equations that a reader is told of, in terms of cells."""
    return tuple(
        (fact.without_letters, times)
        for fact, times in mixture
        if fact.holder is None or fact.holder in names.known
    )


def _filled_in(move: Move, names: Names) -> str:
    """Tell of a cell whose letters are all known."""
    working = [names.arithmetic().side(names.meanings[move.variable]), names.spelt(move.value)]
    text, place = names.written[move.variable], names.problem.figure.place(move.variable)
    return sentence(f"the {text} in {place} is then {' = '.join(dict.fromkeys(working))}")


def _in_one_unknown(sides: Sides, mixture: Mixture, wanted: int, names: Names) -> Sides:
    """Find the form of an equation, as near to `sides` as can be, that has only `wanted` left."""
    left, right = (lettered(side.given(names.known), names.meanings) for side in sides)
    for form in (sides, (left.given(names.known), right.given(names.known))):
        if {v for side in form for v in side.variables} - names.known.keys() == {wanted}:
            return form
    return balanced(mixed(mixture).given(names.known), wanted)


def _mixing(mixture: Mixture, names: Names) -> str:
    if len(mixture) == 2 and mixture[0][1] * mixture[1][1] < 0:
        first, second = (f"{subject(fact)} gives {names.equation(fact)}" for fact, _ in mixture)
        return f"{first}, and {second}. Comparing them"

    def called(fact: Fact, times: int) -> str:
        name = subject(fact) if fact.holder is None else f"the equation {names.equation(fact)}"
        return name if times == 1 else f"{name} ({how_often(times)})"

    plus = [called(fact, times) for fact, times in mixture if times > 0]
    minus = [called(fact, -times) for fact, times in mixture if times < 0]
    added, taken = sorted([plus, minus], key=len, reverse=True)
    up, down = (
        ("multiplying", "dividing by") if mixture[0][0].product else ("adding", "taking away")
    )
    if not taken:
        return f"{up} {listing(added)}"
    return f"{up} {listing(added)}, and {down} {listing(taken)},"
