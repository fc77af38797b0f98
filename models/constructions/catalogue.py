"""The constructions by name, and the lookup of those that solve a problem."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from frenicle.models.checking.arithmetic import solves
from frenicle.models.constructions import classic, special
from frenicle.models.errors import InputError, unknown
from frenicle.models.families import FAMILIES
from frenicle.models.family_names import family_names
from frenicle.models.grid import Shape
from frenicle.models.numbers import Array
from frenicle.models.problem import Problem
from frenicle.models.values import Pool


@dataclass(frozen=True)
class Construction:
    """A way to arrange 1..cells. `families` are those that its squares belong to at every order."""

    name: str
    families: tuple[str, ...]
    orders: str
    takes: Callable[[int], bool]
    square: Callable[..., Array]
    rectangles: bool = False

    def fits(self, shape: Shape) -> bool:
        return self.rectangles or (shape[0] == shape[1] and self.takes(shape[0]))

    def build(self, shape: Shape) -> Array:
        return self.square(*shape) if self.rectangles else self.square(shape[0])


_MAGIC = ("magic", "semimagic")
_ULTRA = ("ultramagic", "pandiagonal", "associative", *_MAGIC)
_SINGLY_EVEN = ("orders 6, 10, 14...", lambda n: n % 4 == 2 and n > 2)
_DOUBLY_EVEN = ("orders 4, 8, 12...", lambda n: n % 4 == 0)

METHODS = {
    method.name: method
    for method in [
        Construction(
            "siamese", ("associative", *_MAGIC), "odd orders", lambda n: n % 2 == 1, classic.siamese
        ),
        Construction("doubly-even", ("associative", *_MAGIC), *_DOUBLY_EVEN, classic.doubly_even),
        Construction("strachey", _MAGIC, *_SINGLY_EVEN, classic.strachey),
        Construction("lux", _MAGIC, *_SINGLY_EVEN, classic.lux),
        Construction(
            "knights",
            _ULTRA,
            "order 1 and odd orders from 5",
            lambda n: n % 2 == 1 and n != 3,
            special.knights,
        ),
        Construction(
            "most-perfect",
            ("most-perfect", "pandiagonal", *_MAGIC),
            *_DOUBLY_EVEN,
            special.most_perfect,
        ),
        Construction(
            "mirrored",
            _ULTRA,
            "orders 8, 12, 16...",
            lambda n: n % 4 == 0 and n > 4,
            special.mirrored,
        ),
        Construction(
            "bordered",
            ("concentric", *_MAGIC),
            "every order but 2",
            lambda n: n != 2,
            special.bordered,
        ),
        Construction(
            "franklin",
            ("franklin", "pandiagonal", *_MAGIC),
            "orders 8, 16, 24...",
            lambda n: n % 8 == 0,
            special.franklin,
        ),
        Construction(
            "product",
            _MAGIC,
            "orders a × b with both from 3",
            lambda n: special.least_factor(n) > 0,
            special.composite,
        ),
        Construction(
            "chessboard",
            ("blocks",),
            "every size",
            lambda n: True,
            special.chessboard,
            rectangles=True,
        ),
    ]
}
"""A family's default at a size is the first that fits."""


def method_named(name: str) -> Construction | str:
    """The method of this name, or the family if a family is named instead."""
    key = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    try:
        return (
            METHODS[key] if key in METHODS and key not in FAMILIES else "+".join(family_names(key))
        )
    except InputError:
        raise unknown("method", name, dict.fromkeys([*METHODS, *FAMILIES])) from None


def constructed(problem: Problem) -> Iterator[tuple[str, Array]]:
    """Each construction that solves the problem once its clues are set aside, with its name.

    The squares are in the problem's own values (the least of them, if there are too many), and
    are checked against its rules and its sum. They are built one at a time, the family's default
    first. Turning them and matching them to the clues is left to the caller.
    """
    bare, family = problem.without_clues(), problem.family.split("+")[0]
    values = problem.values
    if not problem.is_grid or (isinstance(values, Pool) and len(values) < problem.cells):
        return
    least = Pool(values.items[: problem.cells]).array() if isinstance(values, Pool) else None
    for method in sorted(METHODS.values(), key=lambda method: family not in method.families):
        if method.fits(problem.shape):
            ranks = method.build(problem.shape)
            squares = [ranks if least is None else least[ranks - 1]]
            if problem.is_multiplicative and least is None:
                squares = special.multiplied_digits(ranks)
            yield from ((method.name, square) for square in squares if solves(bare, square))
