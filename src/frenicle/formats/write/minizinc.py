"""A problem as a MiniZinc model, in which each variable follows from the cells.

A user's names and title appear only in comments, each on one line.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from frenicle.models.lowering.conditions import (
    Apart,
    Condition,
    Divisible,
    OneOf,
    Product,
    Satisfied,
    Signed,
)
from frenicle.models.lowering.system import System
from frenicle.models.polynomials import Polynomial
from frenicle.models.trees import Node, fold


def model_text(system: System) -> str:
    """Write the model. The system must be plain: its codes must be the values themselves."""
    return "\n".join(_lines(system)) + "\n"


def _comment(text: str) -> str:
    return "% " + " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _lines(system: System) -> Iterator[str]:
    problem, n = system.problem, system.cells
    figure = problem.figure
    yield _comment(str(problem))
    yield "% No symmetry is broken, so --all-solutions gives the raw count."
    yield 'include "all_different.mzn";\n'
    if figure.names:
        yield _comment("x holds " + ", ".join(figure.names))
    else:
        yield f"% x holds the cells in reading order, {figure.symbol(0)} to {figure.symbol(n - 1)}."
    yield f"array[1..{n}] of var {_set(system.codes[1])}: x;"
    if problem.distinct:
        yield "constraint all_different(x);"
    for value, copies in zip(system.codes[1], system.copies, strict=True):
        if not problem.distinct and copies < n:
            yield f"constraint sum(v in x)(bool2int(v = {value})) <= {copies};"
    for cell, value in system.clues.items():
        yield f"constraint x[{cell + 1}] = {value};"
    for which, total in enumerate(system.sums, 1):
        yield f"var int: total{which} = {_added(total.cells, total.power)};"
    for e in [*system.rule_equations, *system.implied_equations()]:
        if e.is_total:  # the others are written below, each under its own rule
            left, weight = _added(e.cells, e.power), max(e.weights, default=0)
            right = [(e.share, f"total{e.which + 1}"), (e.constant, "")]
            yield f"constraint {left if weight == 1 else f'{weight}*({left})'} = {_sum(right)};"
    if system.products:
        yield f"\narray[int] of int: values = {system.codes[1]};"
        yield f"array[1..{n}] of var index_set(values): rank;"
        yield f"constraint forall(k in 1..{n})(x[k] = values[rank[k]]);"
        yield "% Products are equal when each prime's exponents add up alike."
        for prime, column in (system.coding.exponents or {}).items():
            yield f"array[int] of int: exponent{prime} = {column};"
    for statement, conditions in system.lowered.items():
        yield _comment(statement.name)
        yield from (f"constraint {text};" for each in conditions for text in _stated(each, system))
    yield "\nsolve satisfy;"
    ends = _set([figure.cell(r, length) + 1 for r, length in enumerate(figure.rows, 1)])  # type: ignore[operator]
    yield f'output [show(x[k]) ++ if k in {ends} then "\\n" else " " endif | k in 1..{n}];'


def _stated(condition: Condition, system: System) -> Iterator[str]:
    match condition:
        case Signed(polynomial, sign):
            yield f"{_expression(polynomial)} {sign} 0"
        case OneOf(polynomial, codes):
            yield f"({_expression(polynomial)}) in {_set(codes)}"
        case Divisible(polynomial, modulus):
            yield f"({_expression(polynomial)}) mod {modulus} = 0"
        case Apart(polynomials, span):
            members = f"[{', '.join(map(_expression, polynomials))}]"
            yield f"all_different({members})"
            if span is not None:
                yield f"let {{ array[int] of var int: e = {members} }} in max(e) - min(e) <= {span}"
        case Product(powers, exponents):
            for prime, exponent in zip(system.coding.exponents or (), exponents, strict=True):
                terms = ((k, f"exponent{prime}[rank[{cell + 1}]]") for cell, k in powers)
                yield f"{_sum(terms)} = {exponent}"
        case Satisfied(tree):
            yield fold(tree, lambda leaf: f"({_expression(leaf)})", _applied)
        case _:
            assert_never(condition)


def _applied(node: Node[Polynomial], parts: list[str]) -> str:
    match node.operation:
        case "min" | "max":
            return f"{node.operation}([{', '.join(parts)}])"
        case "%":  # MiniZinc's mod has the sign of what is divided
            modulus = node.numbers[0]
            return f"(({parts[0]} mod {modulus} + {modulus}) mod {modulus})"
        case "in" | "not in":
            test = f"({parts[0]} in {_set(list(map(int, node.numbers)))})"
            return test if node.operation == "in" else f"(not {test})"
        case "and" | "or":
            return f"{'forall' if node.operation == 'and' else 'exists'}([{', '.join(parts)}])"
        case operation:
            return "(" + f" {operation} ".join(parts) + ")"


def _set(numbers: Sequence[int]) -> str:
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]}..{numbers[-1]}"
    return "{" + ", ".join(map(str, numbers)) + "}"


def _added(cells: Iterable[int], power: int) -> str:
    return _expression(Polynomial.of(((cell,) * power, 1) for cell in cells))


def _expression(polynomial: Polynomial) -> str:
    terms = sorted(polynomial.terms, key=lambda term: not term[0])
    return _sum((int(k), "*".join(f"x[{cell + 1}]" for cell in cells)) for cells, k in terms)


def _sum(terms: Iterable[tuple[int, str]]) -> str:
    text = ""
    for factor, name in terms:
        if factor:
            size = f"{abs(factor)}*{name}".removeprefix("1*") if name else abs(factor)
            text += f" {'-' if factor < 0 else '+'} {size}"
    return text.strip().removeprefix("+ ") or "0"
