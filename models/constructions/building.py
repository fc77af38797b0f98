"""Choosing a construction for a family, a size and values, and building its square."""

from fractions import Fraction

import numpy as np

from frenicle.models.checking.arithmetic import obey, widened
from frenicle.models.constructions import special
from frenicle.models.constructions.catalogue import METHODS, Construction, constructed, method_named
from frenicle.models.constructions.existence import why_absent
from frenicle.models.errors import ImpossibleError, InputError
from frenicle.models.family_names import family_names
from frenicle.models.grid import Shape
from frenicle.models.lowering.scale import Scale
from frenicle.models.making import make_problem
from frenicle.models.numbers import Array, compact, simplest
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.values import Domain, ValuesLike


def build(
    shape: Shape, names: list[str], chosen: Construction | None, values: ValuesLike | None
) -> tuple[str, Array]:
    """The method's name and its square, which belongs to all the families named."""
    scale, spare = _spacing(values, shape[0] * shape[1])
    for name in names if shape[0] == shape[1] else []:
        # The proofs are for evenly spaced values, all used, but that of order 2 is for any.
        if (reason := why_absent(name, shape[0])) and (not spare or shape[0] == 2):
            raise ImpossibleError(f"no {name} square of order {shape[0]} exists: {reason}")
    name, square = _built(shape, names, chosen)
    return name, square if scale is None else scale.numbers(square - 1)


def method_and_families(
    method: str | None, family: str | None
) -> tuple[Construction | None, list[str]]:
    """The method, if one is named, and the families. A family may be named in place of a method."""
    named = None if method is None else method_named(method)
    if isinstance(named, Construction):
        return named, family_names(family or named.families[0])
    return None, family_names("+".join(filter(None, [family, named])) or "magic")


def _spacing(values: ValuesLike | None, cells: int) -> tuple[Scale | None, bool]:
    """The start and step, or None for 1, 2, 3..., and whether there are values to spare."""
    supply = None if values is None else as_values(values)
    if supply is None or (isinstance(supply, Domain) and not supply.is_sparse):
        return None, supply is not None
    if not isinstance(supply, Domain):
        if len(supply) < cells:
            raise InputError(f"{len(supply)} values for {cells} cells: list more")
        items = supply.items[:cells]
        step = items[1] - items[0] if cells > 1 else 1
        if isinstance(items, range) or (step and set(np.diff(compact(items))) <= {step}):
            return Scale(Fraction(items[0]), Fraction(step)), len(supply) > cells
    raise InputError(
        f"a construction needs evenly spaced values, such as 0..8 or 2..18:2, not {supply}. "
        "For others, complete an empty grid"
    )


def _built(shape: Shape, names: list[str], chosen: Construction | None) -> tuple[str, Array]:
    family, size = "+".join(names), "{}×{}".format(*shape)
    suited = [method for method in METHODS.values() if set(names) <= set(method.families)]
    fitting = [method for method in suited if method.fits(shape)]
    if chosen and not chosen.fits(shape):
        others = f". Try {' or '.join(method.name for method in fitting)}" if fitting else ""
        raise InputError(f"{chosen.name} builds {chosen.orders}, not {size}{others}")
    if chosen:
        square = chosen.build(shape)
        if chosen in suited or obey(make_problem(family, shape).constraints, square[None])[0]:
            return chosen.name, square
        raise InputError(f"the {chosen.name} square of size {size} is not {family}")
    if fitting:
        return fitting[0].name, fitting[0].build(shape)
    for found in constructed(make_problem(family, shape)):
        return found
    raise InputError(
        f"frenicle has no construction for {family} at size {size}. "
        "One may still exist: to search for it, complete an empty grid"
    )


def multiplied(big: Array, small: Array) -> Array:
    """The product of two squares of any numbers."""
    # One step of the outer square must clear the whole range of the inner one.
    steps = [np.diff(np.unique(grid).astype(object)) for grid in (big, small)]
    gaps = [min(step, default=1) for step in steps]
    lift = simplest(Fraction(sum(steps[1]) + gaps[1]) / gaps[0])
    raised = compact((big.astype(object) - min(big.ravel().tolist())) * lift)
    square = special.product(widened(raised, 2), widened(small, 2))
    return compact(square) if square.dtype == object else square
