"""The least product in positive integers, which is sought among the multiples of the clues.

Under equal products alone and with no clues, one prime is as good as another, so the least product
uses the least primes, with exponents that never rise.
"""

import itertools
import math
from dataclasses import replace

from frenicle.models.constraints import Comparison
from frenicle.models.errors import InputError, LimitError
from frenicle.models.values import Domain
from frenicle.solver.optimisation.search import Search
from frenicle.solver.presolve.factors import divisors, known_product, least_of_their_kinds


def seeks_least_product(search: Search) -> bool:
    problem, cost = search.problem, search.cost
    if not problem.is_multiplicative or problem.values is not Domain.POSITIVE:
        return False
    return cost.follows_sum and cost.at_sum(1) > cost.at_sum(0) and known_product(problem) is None


def try_products(search: Search) -> None:
    """Try the products in turn, until one has a solution."""
    problem, record = search.problem, search.record
    clues = problem.clues.entries()
    lines = [
        rule.expressions[0].terms[0]
        for rule in problem.statements
        if isinstance(rule, Comparison) and rule.gives_sum and len(rule.expressions[0].terms) == 1
    ]
    if any(factor != 1 for _, factor in lines):
        raise InputError("a product with a number in it cannot be made least: list the values")
    step = math.lcm(*(math.prod(int(clues.get(cell, 1)) for cell in cells) for cells, _ in lines))
    plain = not clues and len(lines) == len(problem.constraints)
    covered = len({cell for cells, _ in lines for cell in cells}) == problem.cells
    needed = problem.cells if covered and problem.distinct else 1
    for product in least_of_their_kinds() if plain else itertools.count(step, step):
        search.stop.check()
        search.prove(search.cost.at_sum(product))
        is_worth_trying = not record.is_optimal and len(divisors(product)) >= needed
        if is_worth_trying and search.tried(replace(problem, sum=product), math.inf) is None:
            raise LimitError("the search gave up")
        if record.is_optimal:
            return
