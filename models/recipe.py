"""What a grid's problem was made from, so that it can be made again at another size."""

from dataclasses import dataclass

from frenicle.models.grid import Shape
from frenicle.models.rules import Rule
from frenicle.models.values import Values


@dataclass(frozen=True)
class Recipe:
    """The arguments whose meaning may depend on the size. The problem itself holds the others."""

    block: Shape | None = None
    wrap: bool = False
    values: Values | str | None = None
    """As they were given if that was text, since a list that ends in dots grows with the grid."""
    rules: tuple[Rule | str, ...] = ()
