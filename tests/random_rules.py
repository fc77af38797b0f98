"""Random problems with rules of every kind, and their solutions by brute force.

Each rule is made twice, as text and as a Python function, so nothing here comes from the product.
"""

import json
import math
import operator
import random
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, permutations, product

VALUES = [
    range(1, 7),
    range(1, 7),
    range(1, 8),
    range(-3, 4),
    range(2, 14, 2),
    [1, 2, 3, 4, 6, 12],
    [1, 1, 2, 2, 3, 4],
    [Fraction(k, 2) for k in range(1, 7)],
    [1, 2, 4, 300, 600, 1200],
]
SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
SIGNS |= {">": operator.gt, ">=": operator.ge}
SPREADS = {
    "different": lambda found: len(set(found)) == len(found),
    "consecutive": lambda found: all(b - a == 1 for a, b in pairwise(sorted(found))),
}


@dataclass
class Case:
    text: str
    """A problem file."""
    solutions: dict
    """From flat values to their sum."""
    moves: set
    values: list
    shape: tuple | None


def closure(generators, n):
    found = [tuple(range(n))]
    for move in found:
        found += {tuple(move[k] for k in other) for other in generators} - set(found)
    return set(found)


def cycles(move, names):
    seen, text = set(), ""
    for cell in range(len(move)):
        cycle = []
        while cell not in seen:
            seen.add(cell)
            cycle.append(names[cell])
            cell = move[cell]
        if cycle:
            text += f"({' '.join(cycle)})"
    return text


def expression(rng, n, kind=None):
    """Terms, each a factor and its cells."""
    kind = kind or rng.choice(["cell", "plain", "plain", "weighted", "product", "any"])
    cells = rng.sample(range(n), rng.randint(2, 3))
    if kind in ("cell", "plain"):
        return [(1, [cell]) for cell in cells[: 1 if kind == "cell" else None]]
    if kind == "weighted":
        return [(rng.choice([-2, -1, 1, 2, 3, Fraction(1, 2)]), [cell]) for cell in cells]
    if kind == "product":
        return [(1, cells)]
    return [(1, [cells[0]] * 2), (rng.choice([-1, 2]), cells[:2]), (rng.randint(1, 3), [])]


def value(terms, flat):
    return sum(k * math.prod(flat[cell] for cell in cells) for k, cells in terms)


def written(terms, names):
    return " + ".join(
        "*".join(([f"({k})"] if k != 1 or not on else []) + [names[c] for c in on])
        for k, on in terms
    )


def rule(rng, n, planted, total):
    """Its expressions, its text as a template, and a test of their values and the sum."""
    kind = rng.choice(
        ["sum", "sum", "compare", "constant", "in", "parity", "different", "consecutive"]
    )
    first = expression(rng, n)
    there = value(first, planted)
    if kind in ("in", "parity", "different") and there and rng.random() < 0.15:
        first = [(1, [0]), (-1, [0]), (there, [])]  # a constant
        if kind == "in":
            return (
                [first],
                f"{{}} in [{there - 1}, {there + 1}]",
                lambda v, s: v[0] in (there - 1, there + 1),
            )
    if kind == "sum" and total is not None:
        sign = rng.choice([s for s in SIGNS if SIGNS[s](there, total)])
        return [first], f"{{}} {sign} S", lambda v, s: SIGNS[sign](v[0], s)
    if kind == "constant":
        return [first], f"{{}} = {there}", lambda v, s: v[0] == there
    if kind == "in":
        listed = [there, *(rng.randint(-3, 12) for _ in range(5))]
        return [first], f"{{}} in [{', '.join(map(str, listed))}]", lambda v, s: v[0] in listed
    if kind == "parity":
        odd = there % 2 == 1
        return [first], f"{'odd' if odd else 'even'}({{}})", lambda v, s: v[0] % 2 == odd
    if kind == "different":
        parts = [first, expression(rng, n), expression(rng, n)]
        return parts, "different({}, {}, {})", lambda v, s: len(set(v)) == 3
    if kind == "consecutive":
        parts = [
            expression(rng, n, rng.choice(["cell", "plain", "plain", None]))
            for _ in range(rng.randint(2, 3))
        ]
        text = f"consecutive({', '.join(['{}'] * len(parts))})"
        return parts, text, lambda v, s: all(b - a == 1 for a, b in pairwise(sorted(v)))
    second = expression(rng, n, "product" if len(first) == 1 < len(first[0][1]) else None)
    sign = rng.choice(["=", *(s for s in SIGNS if SIGNS[s](there, value(second, planted)))])
    return [first, second], f"{{}} {sign} {{}}", lambda v, s: SIGNS[sign](*v)


def number(rng, n, depth):
    """A random tree of arithmetic: its text as a template over the cells, and its function."""
    kind = rng.choice(["abs", "%", "%", "min", "max", "sum", "product", "-", "/"]) if depth else ""
    if not kind:
        if rng.random() < 0.15:
            constant = rng.randint(-2, 6)
            return f"({constant})", lambda flat: constant
        terms = expression(rng, n, rng.choice(["cell", "cell", "weighted", "plain", "product"]))
        return f"({written(terms, [f'{{{k}}}' for k in range(n)])})", lambda flat: value(
            terms, flat
        )
    text, first = number(rng, n, depth - 1)
    if kind == "abs":
        return f"abs({text} - {{0}})", lambda flat: abs(first(flat) - flat[0])
    if kind == "%":
        modulus = rng.choice([1, 2, 2, 3, 3, 4, 5, Fraction(3, 2)])
        return f"({text} % ({modulus}))", lambda flat: first(flat) % modulus
    if kind == "/":
        return f"(-{text} / 2)", lambda flat: -Fraction(first(flat)) / 2
    other, second = number(rng, n, 0 if kind == "product" else rng.randrange(depth))
    if kind == "-":
        return f"({text} - {other})", lambda flat: first(flat) - second(flat)
    apply = {"min": min, "max": max, "sum": sum, "product": math.prod}[kind]
    return f"{kind}({text}, {other})", lambda flat: apply([first(flat), second(flat)])


def claim(rng, n, planted, depth):
    """A random tree of tests, in the form that `number` gives."""
    kind = rng.choice(["and", "or", "or", "not", ""]) if depth else ""
    if kind:
        (one, first), (other, second) = (claim(rng, n, planted, depth - 1) for _ in range(2))
        if kind == "not":
            return f"not ({one})", lambda flat: not first(flat)
        apply = all if kind == "and" else any
        return f"({one} {kind} {other})", lambda flat: apply([first(flat), second(flat)])
    kind = rng.choice(["compare", "compare", "constant", "constant", "in", "parity", "spread"])
    text, first = number(rng, n, rng.choice([0, 1, 1, 2]))
    if "{" not in text:
        return "{0} <= {1}", lambda flat: flat[0] <= flat[1]
    there, sign = first(planted), rng.choice(list(SIGNS))
    if kind == "constant":
        return f"{text} {sign} {there}", lambda flat: SIGNS[sign](first(flat), there)
    if kind == "in":
        listed, inside = [there, *rng.sample(range(-2, 8), 2)], rng.random() < 0.7
        words = f"{'in' if inside else 'not in'} [{', '.join(map(str, listed))}]"
        return f"{text} {words}", lambda flat: (first(flat) in listed) == inside
    if kind == "parity":
        odd = rng.randrange(2)
        return f"{'odd' if odd else 'even'}({text})", lambda flat: first(flat) % 2 == odd
    other, second = number(rng, n, rng.randrange(2))
    if kind == "compare":
        return f"{text} {sign} {other}", lambda flat: SIGNS[sign](first(flat), second(flat))
    word = rng.choice(list(SPREADS))
    return (
        f"{word}({text}, {other}, {{1}})",
        lambda flat: SPREADS[word]([first(flat), second(flat), flat[1]]),
    )


def patterns(rows, k):
    """Rules by pattern for a figure with rows of these lengths, each with a test of its rows."""
    width = min(rows)
    places = [(i, j) for i, length in enumerate(rows) for j in range(length)]

    def pairs(g):
        return [pair for row in g for pair in pairwise(row)]

    def down(g):
        return zip(*g, strict=False)

    def blocks(g):
        return [g[0][j] + g[0][j + 1] + g[1][j] + g[1][j + 1] for j in range(width - 1)]

    return [
        ("for i, j: cell[i, j] < cell[i, j+1]", lambda g: all(a < b for a, b in pairs(g))),
        ("for i: different(cell[i, *])", lambda g: all(len(set(r)) == len(r) for r in g)),
        ("for i: consecutive(cell[i, *])", lambda g: all(map(SPREADS["consecutive"], g))),
        ("for j: odd(sum(cell[1..2, j]))", lambda g: all(sum(c) % 2 == 1 for c in down(g))),
        ("sum(cell[1, *]) = sum(cell[rows, *])", lambda g: sum(g[0]) == sum(g[-1])),
        (f"{k} in cell[*, *]", lambda g: any(k in row for row in g)),
        (f"{k} not in cell[*, 2]", lambda g: all(row[1] != k for row in g)),
        (f"for i: max(cell[i, *]) >= {k}", lambda g: all(max(row) >= k for row in g)),
        (f"min(cell[2, *]) >= {k}", lambda g: min(g[1]) >= k),
        (
            "for i, j: abs(cell[i, j] - cell[i, j+1]) != 1",
            lambda g: all(abs(a - b) != 1 for a, b in pairs(g)),
        ),
        (
            "for i, j: sum(cell[i..i+1, j..j+1]) % 3 != 1",
            lambda g: all(total % 3 != 1 for total in blocks(g)),
        ),
        (
            "for i, j: sum(cell[i..i+1, j..j+1]) % 4 in [0, 2, 3]",
            lambda g: all(total % 4 in (0, 2, 3) for total in blocks(g)),
        ),
        ("for i, j: cell[i, j] != i + j", lambda g: all(g[i][j] != i + j + 2 for i, j in places)),
        (
            "for i, j: odd(i + j) or even(cell[i, j])",
            lambda g: all((i + j) % 2 or g[i][j] % 2 == 0 for i, j in places),
        ),
        (
            "for j: product(cell[*, 1]) >= cell[2, j % 2 + 1]",
            lambda g: g[0][0] * g[1][0] >= max(g[1][:2]),
        ),
        ("for i, j: cell[i, j] <= cell[j, i]", lambda g: g[0][1] == g[1][0]),
    ]


def newer_rules(rng, names, rows, planted, moves):
    """Patterns, or a tree with perhaps its images: each a text, and a test of the flat values."""
    if rng.random() < 0.4:
        return [
            (text, lambda flat, test=test: test([flat[: rows[0]], flat[rows[0] :]]))
            for text, test in rng.sample(patterns(rows, rng.choice(planted)), rng.randint(1, 2))
        ]
    text, test = claim(rng, len(names), planted, rng.choice([0, 0, 1, 1, 2]))
    if not test(planted) and rng.random() < 0.9:
        text, test = (
            f"not {text}" if text[:3] != "not" else text[4:],
            lambda flat, t=test: not t(flat),
        )
    images = closure([rng.choice(sorted(moves))] if rng.random() < 0.5 else [], len(names))
    return [
        (text.format(*(names[k] for k in move)), lambda flat, m=move: test([flat[k] for k in m]))
        for move in sorted(images)
    ]


def case(seed, newer=False):
    """With `newer`, patterns and trees take the place of most of the plainer rules."""
    rng = random.Random(f"newer {seed}" if newer else seed)
    values, repeats = list(rng.choice(VALUES)), rng.random() < 0.2
    values = sorted(set(values))[:4] if repeats else values
    lines, shape = ["format = 1"], rng.choice([None, None, (2, 2), (2, 3)])
    if shape:
        n, (rows, columns) = math.prod(shape), shape
        names = [f"r{r + 1}c{c + 1}" for r in range(rows) for c in range(columns)]
        generators = [
            [k - k % columns + columns - 1 - k % columns for k in range(n)],
            list(range(n))[::-1],
        ]
        if rows == columns:
            generators.append([0, 2, 1, 3])
        lines += ['family = "none"', f'size = "{rows}x{columns}"']
    else:
        n = rng.randint(4, 6)
        names = list("abcdef"[:n])
        turn = [(k + 1) % n for k in range(n)]
        generators = rng.choice(
            [[], [turn], [turn, list(range(n))[::-1]], [rng.sample(range(n), n)]]
        )
        lines.append(f'cells = """\n{" ".join(names[:2])}\n{" ".join(names[2:])}"""')
        lines.append(f"symmetries = {json.dumps([cycles(move, names) for move in generators])}")
    moves, planted = (
        closure(generators, n),
        rng.choices(values, k=n) if repeats else rng.sample(values, n),
    )
    meaning = expression(rng, n) if rng.random() < 0.6 else None
    total = meaning and value(meaning, planted)
    rules = [([meaning], "{} = S", lambda v, s: v[0] == s)] if meaning else []
    rules += [
        rule(rng, n, planted, total)
        for _ in range(rng.choice([0, 0, 1]) if newer else rng.randint(1, 3))
    ]
    if rng.random() < 0.5:  # with their images under one move, so that there is symmetry to find
        move = rng.choice(sorted(moves))
        rules += [
            ([[(k, [other[c] for c in on]) for k, on in terms] for terms in parts], text, test)
            for other in sorted(closure([move], n))[1:]
            for parts, text, test in rules[: rng.randint(1, 2)]
        ]
    texts = [text.format(*(written(terms, names) for terms in parts)) for parts, text, _ in rules]
    lengths = (shape[1],) * 2 if shape else (2, n - 2)
    more = newer_rules(rng, names, lengths, planted, moves) if newer else []
    if more and meaning and rng.random() < 0.3:
        more.append(
            (
                f"abs(S - {names[0]}) % 3 != 2",
                lambda flat: abs(value(meaning, flat) - flat[0]) % 3 != 2,
            )
        )
    texts += [text for text, _ in more]
    lines += [f"rules = {json.dumps(texts)}", f'values = "{",".join(map(str, values))}"']
    lines.append(f"repeats = {json.dumps(repeats)}")
    pinned = meaning and rng.random() < 0.3
    if pinned:
        lines.append(f'sum = "{total}"')
    clue = rng.randrange(n) if rng.random() < 0.25 else None
    if clue is not None:
        flat, cut = (
            [str(planted[k]) if k == clue else "." for k in range(n)],
            shape[1] if shape else 2,
        )
        lines.append(f"clues = {json.dumps([flat[:cut], flat[cut:]])}")
    solutions = {}
    for flat in product(values, repeat=n) if repeats else set(permutations(values, n)):
        own = meaning and value(meaning, flat)
        agrees = (clue is None or flat[clue] == planted[clue]) and (not pinned or own == total)
        agrees = agrees and all(test(flat) for _, test in more)
        if agrees and all(test([value(t, flat) for t in parts], own) for parts, _, test in rules):
            solutions[flat] = own
    return Case("\n".join(lines), solutions, moves, values, shape)
