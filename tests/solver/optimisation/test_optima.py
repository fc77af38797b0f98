"""The best completion: against brute force, published values, and when the search is stopped."""

import random
from fractions import Fraction

import pytest
import random_rules
from seeds import one_in, seeds

import frenicle
from frenicle.models.parsing.expression_text import parse_expression
from frenicle.solver.optimisation import branching, optimising, probing, walking
from frenicle.solver.optimisation.relaxing import least_of

CORNERS = "r1c1 + r1c5 + r5c1 + r5c5"


def drawn(seed, tmp_path):
    """A random problem and objective, with the objective's value in each solution."""
    case, path = random_rules.case(seed, newer=seed % 3 == 2), tmp_path / "case.toml"
    path.write_text(case.text)
    problem, rng = frenicle.read_problem(path), random.Random(seed)
    template, value = random_rules.number(rng, problem.cells, rng.choice([0, 0, 1, 2]))
    text = template.format(*map(problem.figure.symbol, range(problem.cells)))
    values = {flat: value(flat) for flat in case.solutions}
    if problem.has_sum and rng.random() < 0.4:
        share = rng.choice([0, 1])
        text = f"{share}*{text} - 2*S"
        values = {flat: share * values[flat] - 2 * total for flat, total in case.solutions.items()}
    return problem, text, values


def agrees(problem, text, values, sense, **options):
    seen, best = [], {"minimize": min, "maximize": max}[sense](values.values(), default=None)
    found = frenicle.complete(
        problem, **{sense: text}, progress=lambda *both: seen.append(both), workers=1, **options
    )
    assert (found.status, found.objective) == ("solved" if values else "impossible", best), text
    if values:
        assert values[tuple(value for row in found.grid for value in row)] == best
        assert (found.optimal, found.bound, seen[-1]) == (True, best, (best, best))
        assert found.unique == (list(values.values()).count(best) == 1)


@seeds(24, 600)
@one_in(3)
def test_optima_agree_with_brute_force(seed, tmp_path):
    problem, text, values = drawn(seed, tmp_path)
    agrees(problem, text, values, "minimize")
    agrees(problem, text, values, "maximize", engine="cpsat" if seed % 4 == 0 else "auto")


@seeds(4, 100)
@pytest.mark.parametrize("strategy", [probing.bisect, walking.walk_all, branching.branch])
def test_each_strategy_finds_the_optimum_alone(strategy, seed, tmp_path, monkeypatch):
    monkeypatch.setattr(optimising, "STRATEGIES", [strategy])
    agrees(*drawn(1000 + seed, tmp_path), "maximize" if seed % 2 else "minimize", time_limit=60)


@seeds(40, 600)
def test_a_bound_with_no_search_is_never_beaten(seed, tmp_path):
    problem, text, values = drawn(2000 + seed, tmp_path)
    if "S" not in text and values:
        assert least_of(parse_expression(text, problem), problem) <= min(values.values())
        assert least_of(parse_expression(f"-{text}", problem), problem) <= -max(values.values())


def test_the_least_pandiagonal_prime_square():
    """OEIS A179440. It is found by walking ranges of sums, however the sum is spelt."""
    problem = frenicle.problem("pandiagonal", 4, values="primes")
    found = frenicle.complete(problem, minimize="sum(cell[2..3, 2..3]) + 1")
    assert (found.sum, found.objective, found.optimal) == (240, 241, True)


@pytest.mark.parametrize(
    ("values", "goal", "best"),
    [
        ("positive", {"minimize": "r1c1"}, 2),
        ("positive", {"minimize": "r1c1 * r3c3"}, 16),
        ("positive", {"maximize": "-max(cell[*, *])"}, -9),
        ("primes", {"minimize": "max(cell[*, *])"}, 113),
        ("integers", {"minimize": "abs(S - 30)"}, 0),
        ("integers", {"maximize": "r1c1 + r3c3 - 2*r2c2 + 7"}, 7),
        ("rationals", {"minimize": "abs(S - 1/2) + 1/3"}, Fraction(1, 3)),
    ],
)
def test_optima_in_endless_values(values, goal, best):
    found = frenicle.complete(frenicle.magic(3, values=values), time_limit=20, **goal)
    assert (found.objective, found.optimal) == (best, True)


@pytest.mark.parametrize(
    ("values", "rules", "text", "said"),
    [
        ("positive", [], "r1c1 - r1c2", "there is no best.*as high as you like"),
        ("integers", ["odd(r1c1)", "r1c1 < r1c2"], "S", "there is no best"),
        ("rationals", ["r1c1 < 4"], "r1c1", "must be under 4"),
        ("primes", [], "S", "may be no best"),
        ("integers", ["r1c1^2 < 50"], "r1c1", "may be no best"),
    ],
)
def test_no_best_is_claimed_only_with_a_proof(values, rules, text, said):
    with pytest.raises(frenicle.InputError, match=said):
        frenicle.complete(frenicle.magic(3, values=values, rules=rules), maximize=text)


def test_letters_and_steps():
    found = frenicle.complete("x . .; . . .; . . x+2", maximize="r1c2", steps=True)
    assert (found.grid[0], found.unknowns, found.unique) == ([4, 9, 2], {"x": 4}, True)
    assert found.steps


def test_a_cancelled_search_keeps_its_square_and_bound():
    with frenicle.Control() as control:

        def cancel(value, bound):
            if value is not None and bound is not None:
                control.cancel()

        found = frenicle.complete(frenicle.magic(5), maximize=CORNERS, progress=cancel)
    assert (found.status, found.optimal, found.reason) == (
        "solved",
        False,
        "the call was cancelled",
    )
    assert found.objective == sum(found.grid[r][c] for r in (0, 4) for c in (0, 4))
    assert found.objective <= 78 <= found.bound and frenicle.check(found.square).valid


def stopping(error, monkeypatch):
    def strategy(search, patience):
        raise error

    monkeypatch.setattr(optimising, "STRATEGIES", [strategy])


@pytest.mark.parametrize("error", [KeyboardInterrupt(), frenicle.LimitError("time is up")])
def test_the_command_prints_the_square_in_hand(error, cli, monkeypatch):
    stopping(error, monkeypatch)
    line = "complete --size 4 --maximize 'r1c1 * r1c2 - r2c2 * r4c1'"
    ran = cli(f"{line} --format json")
    assert (ran.code, ran.json["status"], ran.json["optimal"]) == (3, "solved", False)
    assert frenicle.check(ran.json["grid"]).valid and ran.json["objective"] < ran.json["bound"]
    text = cli(line).out
    assert "Not proved optimal" in text and f"none is above {ran.json['bound']}." in text
    assert "Not proved optimal" in cli(f"{line} --format csv").err


def test_a_stopped_smallest_sum_is_still_unknown(monkeypatch):
    stopping(frenicle.LimitError("time is up"), monkeypatch)
    found = frenicle.complete("20 . .; . . .; . . .", values="positive", smallest_sum=True)
    assert (found.status, found.sum, found.optimal) == ("unknown", None, False)
    assert found.bound <= 33 <= found.objective


def test_an_error_in_progress_reaches_the_caller(monkeypatch):
    def branch(search, patience):
        search.record._progress = lambda value, bound: 1 / 0
        branching.branch(search, patience)

    monkeypatch.setattr(optimising, "STRATEGIES", [branch])
    with pytest.raises(ZeroDivisionError):
        frenicle.complete(frenicle.magic(4), maximize="r1c1 * r1c2 - r2c2 * r4c1")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--minimize r9c9", "at character 1: r9c9 is outside"),
        ("--minimize 'r1c1 < 3'", "the end of the expression"),
        ("--minimize ''", "it ends"),
        ("--minimize S --family none", "there is no sum"),
        ("--minimize S --maximize S", "choose one"),
        ("--maximize S --all", "choose one"),
    ],
)
def test_a_bad_objective_gets_one_message(options, said, cli):
    ran = cli(f"complete --size 3 {options}")
    assert ran.code == 2 and said in ran.err
