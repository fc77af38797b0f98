"""A checkpoint serves only the count that it was begun with."""

import random
import sqlite3
from contextlib import closing
from itertools import combinations

import pytest
from seeds import one_in, seeds

import frenicle
from frenicle.solver.counting import fingerprints
from frenicle.solver.counting.engines import ENGINES
from frenicle.solver.counting.request import Request

CHOICES = {
    "meaning": ["S", "2*S", "S + 3", "S - 2", "-S + 12"],
    "left": ["r1c1 + r1c2", "r1c1 + r2c2", "r1c1 + 2*r1c2", "r1c1*r1c2"],
    "other": ["r2c1 < S", "r2c1 <= S", "odd(S)", "S in [3, 5]", "r2c1 < 3", "r2c1 + r2c2 = 5"],
    "values": ["1..4", "1..5", "2..5", "1,1,2,3", "1,2,3,5"],
    "repeats": [False, True],
    "clues": [None, "1 .; . .", ". 2; . ."],
    "sums": [{}, {"sum": 5}, {"sum": 7}, {"sums": "3..5"}, {"sums": "3,5"}],
    "up_to": ["dihedral", "all", "torus"],
    "by_cell": [None, (1, 1), (2, 1)],
    "bound": [None, None, 4, "3..4"],
}


def counted(choice, **how):
    rules = [f"{choice['left']} = {choice['meaning']}", choice["other"]]
    given = {name: choice[name] for name in ("values", "repeats", "clues")}
    problem = frenicle.problem("none", 2, rules=rules, sum=choice["sums"].get("sum"), **given)
    asked = {name: choice[name] for name in ("up_to", "by_cell", "bound")}
    return frenicle.count(problem, sums=choice["sums"].get("sums"), workers=1, **asked, **how)


@seeds(3, 300, thorough=9)
@one_in(3)
def test_a_change_that_changes_the_count_changes_the_fingerprint(seed, tmp_path):
    """So whenever a checkpoint is accepted after a change, the count is the changed problem's."""
    rng, path, refused = random.Random(seed), tmp_path / "count.db", 0
    first = {name: rng.choice(options) for name, options in CHOICES.items()}
    first |= {"left": CHOICES["left"][seed % 3 // 2 * rng.randrange(4)], "clues": None}
    counted(first, checkpoint=path)
    changes = [{name: option} for name, options in CHOICES.items() for option in options]
    changes += [a | b for a, b in rng.sample(list(combinations(changes, 2)), 10)]
    for change in changes:
        try:
            resumed = counted(first | change, checkpoint=path)
        except frenicle.InputError as error:
            refused += "another count" in str(error)
        else:
            assert resumed == counted(first | change), (first, change)
    assert refused or not path.exists()  # a bound may leave too few values to begin


PAIRS = [
    ((["r1c1+r1c2=S", "r2c1<S"], {}, {}), (["r1c1+r1c2=2S", "r2c1<S"], {}, {}), 324),
    ((["r1c1+r1c2=S"], {}, {"sums": "3..5"}), (["r1c1+r1c2=S+3"], {}, {"sums": "3..5"}), 336),
    (
        (["r1c1+r1c2=S", "r2c1<S"], {"sum": 5}, {}),
        (["r1c1+r1c2=S-2", "r2c1<S"], {"sum": 7}, {}),
        96,
    ),
]


def count_of(rules, options, asked, **how):
    return frenicle.count(frenicle.problem("none", "2x3", rules=rules, **options), **asked, **how)


def as_released(monkeypatch):
    """Have checkpoints written as earlier releases wrote them."""

    def partial(request):
        return fingerprints.Fingerprint(*[fingerprints.of_search(request).partial] * 2)

    monkeypatch.setattr(Request, "restated", property(lambda request: request))
    for engine in ENGINES.values():
        monkeypatch.setattr(engine, "fingerprint", staticmethod(partial))


@pytest.mark.parametrize("old", [False, True], ids=["new", "released"])
@pytest.mark.parametrize(("first", "then", "raw"), PAIRS)
def test_another_meaning_of_s_is_refused(tmp_path, monkeypatch, first, then, raw, old):
    path = tmp_path / "count.db"
    with monkeypatch.context() as patch:
        if old:
            as_released(patch)
        begun = count_of(*first, checkpoint=path)
    with pytest.raises(frenicle.InputError, match="another count"):
        count_of(*then, checkpoint=path)
    assert count_of(*first, checkpoint=path) == begun
    assert count_of(*then).raw == raw


@pytest.mark.parametrize(("rules", "warned"), [(["r1c1 < S - 11"], True), ([], False)])
def test_an_old_checkpoint_that_cannot_prove_itself_says_so(
    tmp_path, monkeypatch, caplog, rules, warned
):
    path, problem = tmp_path / "count.db", frenicle.blocks("2x5", rules=rules)
    how = {"sums": "21..22", "engine": "cpsat", "checkpoint": path}
    with monkeypatch.context() as patch:
        as_released(patch)
        whole = frenicle.count(problem, **how)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("DELETE FROM piece WHERE number % 2")
    assert frenicle.count(problem, **how) == whole
    assert ("cannot prove that it belongs" in caplog.text) == warned
