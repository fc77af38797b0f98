"""Confirming squares twice: by CP-SAT and by plain arithmetic."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import isqrt
from typing import Any, Unpack

from frenicle.api.checking import testable
from frenicle.api.constructing import construct
from frenicle.api.given_grids import stacked
from frenicle.api.makers import Maker, function_maker, program_makers
from frenicle.api.problems import ProblemOptions
from frenicle.api.setting import ProblemLike, Setting
from frenicle.formats.read.figure_rows import AnySize, Sought, sought_for
from frenicle.models.checking.arithmetic import reported_sum
from frenicle.models.checking.faults import violations
from frenicle.models.constructions.building import method_and_families
from frenicle.models.constructions.catalogue import METHODS
from frenicle.models.errors import InputError, LimitError, quoted
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.grid import GridLike, listed
from frenicle.models.lowering.system import MAX_SOLVER_CELLS
from frenicle.models.making import make_problem
from frenicle.models.numbers import Array, whole
from frenicle.models.parsing.value_lists import as_values
from frenicle.models.problem import Problem
from frenicle.models.values import Pool
from frenicle.reports.square import grid_of
from frenicle.reports.validation_report import Validation, Verdict
from frenicle.solver.runtime.stop import Stop
from frenicle.solver.validation.foreign import Failure

MAX_ORDER = isqrt(MAX_SOLVER_CELLS)
DEFAULT_ORDERS = range(3, 31)
ORDER_LIMIT = 10.0
"""Seconds that a program has for one order."""


def validate(
    subject: GridLike | Iterable[GridLike] | Callable[[int], GridLike] | None = None,
    *,
    family: str | None = None,
    problem: ProblemLike | None = None,
    orders: Iterable[int] | int | str | None = None,
    method: str | None = None,
    command: str | Sequence[str] | None = None,
    commands: Iterable[str | Sequence[str]] = (),
    order_limit: float | None = None,
    time_limit: float | None = None,
    **options: Unpack[ProblemOptions],
) -> Validation:
    """Have both CP-SAT and plain arithmetic confirm squares, values included.

    The `subject` is a square, several squares, or a function from an order to a square, which is
    tried at each of `orders` (by default 3..30). So is a `command` such as `"./a.out {n}"`, which
    runs with no shell and prints a square, and so is each of several `commands`. With none of
    these, frenicle's own constructions are tried: all, or those of one `family` or `method`.

    An order fails if it takes over `order_limit` seconds: by default 10 for a command, and any time
    for a function. `time_limit` is for the whole, and raises LimitError. The other options are
    those of `check`.

    >>> import frenicle
    >>> frenicle.validate("8 1 6; 3 5 7; 4 9 2").valid
    True
    >>> result = frenicle.validate(lambda n: frenicle.construct(3), orders=[3, 4])
    >>> [failure.error for failure in result.failures]
    ['it returned a 3×3 grid']
    """
    stop, setting = Stop.of_call(time_limit), Setting.of(family, problem, options)
    programs = ([] if command is None else [command]) + listed(commands, "`commands`")
    return validated(setting, subject, orders, method, programs, order_limit, stop)


def validated(
    setting: Setting,
    subject: Any,
    orders: Iterable[int] | int | str | None,
    method: str | None,
    commands: Sequence[str | Sequence[str]],
    order_limit: float | None,
    stop: Stop,
) -> Validation:
    if method is not None and (subject is not None or commands):
        raise InputError("a method names one of frenicle's constructions: give it no other squares")
    if subject is not None and commands:
        raise InputError("a command prints the squares: give no others")
    if commands or callable(subject):
        makers = program_makers(commands) or [function_maker(subject)]
        seconds = ORDER_LIMIT if order_limit is None and commands else order_limit
        Stop(seconds)  # which refuses a bad limit
        problems = _problems(setting, orders)
        verdicts: Iterator[Verdict] = (
            _made(maker, each, seconds, stop) for maker in makers for each in problems
        )
    elif order_limit is not None:
        raise InputError("a limit for each order is for a function or a command")
    elif subject is None:
        if setting.problem or isinstance(setting.expected(), Sought):
            raise InputError(
                "there are no constructions for this: give a file, function or command"
            )
        verdicts = _constructions(_orders(orders), setting.family, method, setting.options, stop)
    elif orders is not None:
        raise InputError("orders are for a function or the constructions, not for given squares")
    else:
        verdicts = _given(subject, setting, stop)
    results: list[Verdict] = []
    try:
        for verdict in verdicts:
            results.append(verdict)
    except LimitError:
        failed = sum(not result.valid for result in results)
        done = f"{len(results):,} validated so far, of which {failed:,} failed"
        raise LimitError(f"{stop.reason}, with {done}") from None
    if not results:
        raise InputError("there is nothing to validate: no square, or none built at these orders")
    by_order = subject is None or callable(subject)
    own = setting.problem or setting.options.get("rules") or setting.family in FIGURES
    return Validation(tuple(results), by_order, bool(own), len(commands) > 1)


def _orders(orders: Iterable[int] | int | str | None) -> list[int]:
    if orders is None:
        return list(DEFAULT_ORDERS)
    try:
        values = as_values([orders] if isinstance(orders, int) else orders)
    except InputError:
        values = None
    if not isinstance(values, Pool):
        raise InputError(f"the orders {quoted(orders)} are not of the form 3..30, 6..30:4 or 5,7")
    if values.items[-1] > MAX_ORDER or values.items[0] < 1:
        raise InputError(f"orders go from 1 to {MAX_ORDER}. For a larger square, use check")
    return [whole(order, "an order") for order in dict.fromkeys(values.items)]


def _problems(setting: Setting, orders: Iterable[int] | int | str | None) -> list[Problem]:
    if setting.problem is None:
        family = setting.family or "magic"
        return [testable(make_problem(family, n, **setting.options)) for n in _orders(orders)]
    if orders is not None:
        raise InputError("a problem has its size: give no orders")
    return [testable(setting.problem)]


def _judged(subjects: list[str], problem: Problem, grids: Array, stop: Stop) -> Iterator[Verdict]:
    from frenicle.solver.validation.confirming import confirmations

    confirmed = confirmations(problem, grids, stop)
    aim = problem.sums_from_values.get(0) if problem.sum is None else problem.sum
    aiming = replace(problem, sum=aim)
    for subject, grid, solver in zip(subjects, grids, confirmed, strict=True):
        wrong = violations(aiming, grid)
        yield Verdict(
            subject=subject,
            shape=problem.shape,
            family=problem.family,
            solver=solver,
            arithmetic=not wrong,
            sum=None if wrong else reported_sum(problem, grid),
            violations=wrong,
            order=problem.figure.order,
            _sum_noun=problem.sum_noun,
        )


def _given(squares: Any, setting: Setting, stop: Stop) -> Iterator[Verdict]:
    grids = list(setting.grids(squares))
    if any(grid.numbers.size > MAX_SOLVER_CELLS for grid in grids):
        raise InputError(
            f"the solver takes {MAX_SOLVER_CELLS:,} cells at most. For more, use check"
        )
    judged: dict[int, Iterator[Verdict]] = {}
    for first, indexes, stack in stacked(grids):
        problem = testable(setting.problem_for(first))
        verdicts = _judged([f"square {index + 1}" for index in indexes], problem, stack, stop)
        judged |= dict.fromkeys(indexes, verdicts)
    return (next(judged[index]) for index in range(len(grids)))


def _constructions(
    orders: list[int], family: str | None, method: str | None, options: ProblemOptions, stop: Stop
) -> Iterator[Verdict]:
    """Judge each method by the family asked for, or else by the strictest that it claims."""
    chosen, names = method_and_families(method, family)
    asked = "+".join(names) if family or (method and not chosen) else None
    methods = [m for m in METHODS.values() if not asked or set(names) <= set(m.families)]
    for each in [chosen] if chosen else methods:
        for n in filter(each.takes, orders):
            problem = make_problem(asked or each.families[0], n, **options)
            if problem.constraints:
                square = construct(n, method=each.name, values=options.get("values"))
                yield from _judged([each.name], problem, grid_of(square).numbers[None], stop)


def _made(maker: Maker, problem: Problem, seconds: float | None, stop: Stop) -> Verdict:
    order, figure = problem.figure.order, problem.figure
    any_size = AnySize(figure.family, figure.step) if figure.family else sought_for(figure)
    try:
        grid = maker.make(order or problem.shape[0], problem.shape, any_size, Stop(seconds, stop))
    except LimitError:
        stop.check()
        error = f"it took longer than the limit of {seconds:g} s"
    except Failure as failure:
        error = str(failure)
    else:
        if grid.figure == problem.figure:
            posed = problem.in_notation_of(grid)
            return next(_judged([maker.name], posed, grid.numbers[None], stop))
        error = f"it {maker.verb} a {grid.figure.noun}"
    shape, family = problem.shape, problem.family
    return Verdict(subject=maker.name, shape=shape, family=family, error=error, order=order)
