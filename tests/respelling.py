"""Seeded problems, each written in several ways that mean the same."""

import random
from fractions import Fraction

import frenicle

BASES = [
    ("magic", 3, {}),
    ("magic", 3, {"values": "1..11"}),
    ("magic", 3, {"values": "positive", "sum": 21}),
    ("semimagic", 3, {}),
    ("semimagic", "2x4", {"values": "1..9"}),
    ("semimagic", 3, {"values": "nonnegative", "sum": 4, "repeats": True}),
    ("associative", 3, {"values": "0..10"}),
    ("blocks", 3, {}),
    ("blocks", "2x4", {"values": "1..9"}),
    ("blocks", 3, {"values": "0..2", "repeats": True}),
    ("blocks", "2x3", {"values": "positive", "sum": 14}),
    ("triangle", 3, {}),
    ("none", "2x3", {}),
]


def text(row, symbol):
    """A row is a dict from cells, "S" and 1 to their factors."""
    names = {key: key if key in ("S", 1) else symbol(key[0]) for key in row}
    return " + ".join(f"({k})*{names[key]}" for key, k in row.items() if k) + " = 0"


def mixed(*pairs):
    found = {}
    for factor, row in pairs:
        for key, k in row.items():
            found[key] = found.get(key, 0) + factor * k
    return found


def rows_of(problem):
    return [
        {**{(cell,): 1 for cell in cells}, "S": -rule.multiple, 1: -rule.constant}
        for rule in problem.constraints
        for cells in rule.groups.cells().tolist()
    ]


def names_a_cell(row):
    return any(k for key, k in row.items() if key not in ("S", 1))


def spellings(seed):
    """A problem as it would plainly be asked for, and then as it might be."""
    rng = random.Random(seed)
    family, size, options = BASES[seed % len(BASES)]
    bare = frenicle.problem(family, size, **options)
    symbol, built_in = bare.figure.symbol, rows_of(bare)
    squares = list(frenicle.solutions(bare, up_to="none", limit=50, workers=1))
    planted = [value for row in rng.choice(squares) for value in row]
    own, others = [], []
    for _ in range(rng.choice([0, 0, 1, 1, 2]) if built_in else 2):
        row = {(cell,): rng.choice([-2, -1, 1, 1, 3]) for cell in rng.sample(range(bare.cells), 3)}
        own.append({**row, 1: -sum(k * planted[cell] for (cell,), k in row.items())})
    if rng.random() < 0.25:
        low, high = sorted(rng.sample(range(bare.cells), 2), key=planted.__getitem__)
        others.append(f"{symbol(low)} <= {symbol(high)}")
    clue = rng.randrange(bare.cells) if rng.random() < 0.4 else None
    flat = iter([value if cell == clue else None for cell, value in enumerate(planted)])
    clues = [[next(flat) for _ in row] for row in squares[0]]

    def posed(rows, more=(), family=family, clues=clues):
        rules = [text(row, symbol) for row in rows if names_a_cell(row)] + [*others, *more]
        rng.shuffle(rules)
        return frenicle.problem(family, size, rules=rules, clues=clues, **options)

    def factor():
        return rng.choice([-3, -1, 2, Fraction(1, 2)])

    every = built_in + own
    implied = [f"{symbol(0)} > -1", f"{symbol(1)} + {symbol(2)} >= 0"]
    if bare.distinct:
        implied += [f"{symbol(0)} != {symbol(3)}", f"different({symbol(1)}, {symbol(2)})"]
    if built_in:
        implied.append(f"{symbol(0)} <= S")
    added = [
        mixed((1, row), (factor(), rng.choice(built_in + own[:k] or [{}])))
        for k, row in enumerate(own)
    ]
    combined = mixed(*((factor(), rng.choice(every)) for _ in range(2)))
    found = {
        "plain": posed(own),
        "scaled": posed([mixed((factor(), row)) for row in own]),
        "added together": posed(added),
        "repeated": posed([*own, *own, rng.choice(every)], others),
        "implied": posed([*own, combined], implied),
    }
    if clue is not None:
        found["clue as a rule"] = posed([*own, {(clue,): 2, 1: -2 * planted[clue]}], clues=None)
    if bare.is_grid:
        found["typed out"] = posed(every, family="none")
        chained = [
            mixed((1, row), (factor(), before))
            for before, row in zip([{}, *every], every, strict=False)
        ]
        found["typed out and added together"] = posed(chained, family="none")
    return found
