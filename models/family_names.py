"""From a family's name, or several joined by +, to its figure and its rules."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from frenicle.models.constraints import Comparison, Constraint, Total
from frenicle.models.errors import InputError, quoted, unknown
from frenicle.models.families import FAMILIES, Layout
from frenicle.models.figures.drawing import MAX_FIGURE_CELLS, Drawing
from frenicle.models.figures.figure import Figure, Listed
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.newspapers import NEWSPAPERS
from frenicle.models.numbers import whole

_ALIASES = {"sturdy": "blocks", "semi-magic": "semimagic", "bordered": "concentric"}


def family_names(family: str) -> list[str]:
    """The proper names in a combination such as `magic+sturdy`."""
    names = [name.strip().lower().replace("_", "-") for name in str(family).split("+")]
    names = [_ALIASES.get(name, name) for name in names]
    for name in names:
        if re.fullmatch(r"(magic[- ]?)?squares?", name):
            raise InputError(f"unknown family {quoted(name)}. Did you mean 'magic'?")
        if name not in (*FAMILIES, *FIGURES, *NEWSPAPERS):
            raise unknown("family", name, [*FAMILIES, *FIGURES, *NEWSPAPERS, "sturdy", "bordered"])
        if name not in FAMILIES and len(set(names)) > 1:
            raise InputError(f"{name} is a figure of its own, and joins no other family: add rules")
    return list(dict.fromkeys(names))


def rules_in_words(family: str) -> list[str]:
    makers = FAMILIES | {name: kind.plan for name, kind in FIGURES.items()}
    texts = (makers[name].__doc__ for name in family.split("+") if name in makers)
    return [text.partition("\n")[0] for text in texts if text]


def family_rules(family: str, layout: Layout) -> tuple[Constraint, ...]:
    """The rules of a family of grids, or a combination. Each family keeps sums of its own."""
    totals: list[Total] = []
    others: list[Constraint] = []
    for name in family_names(family):
        try:
            own = FAMILIES[name](layout)
        except InputError as error:
            raise InputError(f"{name} {error}") from None
        taken = max((rule.which + 1 for rule in totals), default=0)
        totals += [replace(r, which=r.which + taken) for r in own if isinstance(r, Total)]
        others += [rule for rule in own if not isinstance(rule, Total)]
    products = [rule for rule in others if isinstance(rule, Comparison)]
    if totals and products:  # the totals have S, so the products are tied to the first of them
        first, label = products[0].expressions[0], products[0].name
        others = [rule for rule in others if not isinstance(rule, Comparison)] + [
            replace(rule, expressions=(rule.expressions[0], first), labels=(rule.name, label))
            for rule in products[1:]
        ]
    return (*totals, *others)


def family_figure(name: str, size: object, step: object) -> tuple[Drawing, tuple[Total, ...]]:
    """A figure that is no grid, and its rules."""
    n = whole(size, f"the size of a {name}", FIGURES[name].least)
    if FIGURES[name].cells(n) > MAX_FIGURE_CELLS:
        raise InputError(
            f"a figure has {MAX_FIGURE_CELLS:,} cells at most, and {name} {n:,} has more"
        )
    return _figure(name, n, None if step is None else whole(step, "the step", 2))


@lru_cache(maxsize=8)
def _figure(name: str, size: int, step: int | None) -> tuple[Drawing, tuple[Total, ...]]:
    plan = FIGURES[name].plan(size) if step is None else FIGURES[name].plan(size, step)
    figure, lines = plan.drawn(name, size, None if step == 2 else step)
    return figure, one_sum(figure, lines)


def one_sum(figure: Figure, lines: Iterable[tuple[str, tuple[int, ...]]]) -> tuple[Total, ...]:
    """That named lines all have the sum: a rule for each run of lines of one length."""
    runs = ({on: name for name, on in run} for _, run in groupby(lines, lambda x: len(x[1])))
    return tuple(Total(Listed(figure.shape, tuple(run), tuple(run.values()))) for run in runs)
