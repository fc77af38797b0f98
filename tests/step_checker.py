"""Replays worked steps, and grades puzzles, knowing nothing of the product but each line's cells.

A line is a tuple of cells that add up to the sum. The values are distinct. The
arithmetic in a step's text is read and worked out afresh, letters and all.
"""

import re
from fractions import Fraction
from itertools import combinations


class Paper:
    def __init__(self, lines, values, total, filled):
        self.lines, self.values, self.total, self.filled = lines, set(values), total, dict(filled)
        self.cells = 1 + max(map(max, lines))

    def blanks(self, line):
        return [cell for cell in line if cell not in self.filled]

    def need(self, line):
        return self.total - sum(self.filled.get(cell, 0) for cell in line)

    @property
    def unused(self):
        return self.values - set(self.filled.values())

    def having(self, cell, value):
        return Paper(self.lines, self.values, self.total, self.filled | {cell: value})

    def by_centre(self):
        magic = self.cells == 9 and {(0, 4, 8), (2, 4, 6), (3, 4, 5)} <= set(self.lines)
        return {(4, Fraction(self.total, 3))} if magic and 4 not in self.filled else set()

    def by_line(self):
        return {
            (own[0], self.need(line)) for line in self.lines if len(own := self.blanks(line)) == 1
        }

    def candidates(self):
        unused = self.unused
        found = {cell: set(unused) for cell in self.blanks(range(self.cells))}
        for line in self.lines:
            if 0 < len(own := self.blanks(line)) <= 4:
                need = self.need(line)
                fitting = {
                    v for way in combinations(unused, len(own)) if sum(way) == need for v in way
                }
                for cell in own:
                    found[cell] &= fitting
        return found

    def by_unused(self):
        return {(cell, min(own)) for cell, own in self.candidates().items() if len(own) == 1}

    def by_comparing(self):
        found, unused = set(), self.unused
        for first, second in combinations(self.lines, 2):
            a, b = set(self.blanks(first)), set(self.blanks(second))
            signs = dict.fromkeys(a - b, 1) | dict.fromkeys(b - a, -1)
            gap = self.need(first) - self.need(second)
            if a & b and len(signs) == 1:
                found |= {(cell, sign * gap) for cell, sign in signs.items()}
            elif a & b and len(signs) == 2:
                (x, j), (y, k) = signs.items()
                ways = [(u, v) for u in unused if (v := k * (gap - j * u)) in unused and u != v]
                found |= {(x, ways[0][0]), (y, ways[0][1])} if len(ways) == 1 else set()
        return found

    def by_algebra(self):
        """Gauss-Jordan elimination on all the lines, and on the total of all the values."""
        blanks = self.blanks(range(self.cells))
        rows = [[Fraction(c in line) for c in blanks] + [self.need(line)] for line in self.lines]
        rows += [[Fraction(1)] * len(blanks) + [sum(self.unused)]] * (
            len(self.values) == self.cells
        )
        done = []
        for column in range(len(blanks)):
            if pivot := next((row for row in rows if row[column]), None):
                pivot = [x / pivot[column] for x in pivot]
                rows, done = (
                    [[x - row[column] * p for x, p in zip(row, pivot, strict=True)] for row in part]
                    for part in (rows, done)
                )
                done.append(pivot)
        return {(blanks[r.index(1)], r[-1]) for r in done if sum(map(bool, r[:-1])) == 1}

    def can_be_completed(self):
        if (
            len(set(self.filled.values())) < len(self.filled)
            or set(self.filled.values()) - self.values
        ):
            return False
        if any(self.need(line) for line in self.lines if not self.blanks(line)):
            return False
        if forced := self.by_line():
            return self.having(*min(forced)).can_be_completed()
        if not (candidates := self.candidates()):
            return True
        cell = min(candidates, key=lambda cell: len(candidates[cell]))
        return any(self.having(cell, value).can_be_completed() for value in candidates[cell])

    def has_rival(self, cell, value):
        others = self.candidates()[cell] - {value}
        return any(self.having(cell, other).can_be_completed() for other in others)

    def falls_to(self, *techniques):
        paper = self
        while found := next(filter(None, (technique(paper) for technique in techniques)), None):
            paper = paper.having(*min(found))
        return len(paper.filled) == self.cells


LADDER = {
    "centre": Paper.by_centre,
    "line": Paper.by_line,
    "unused": Paper.by_unused,
    "compare": Paper.by_comparing,
}


def replay(paper, steps, index):
    """The filled cells, once every step is seen to follow and no easier one was passed over."""
    first, *rest = steps
    assert (first.technique, first.cell, first.value) == ("sum", None, paper.total)
    final = paper.filled | {index[step.cell]: step.value for step in rest}
    symbols = {f"r{r}c{c}": final[cell] for (r, c), cell in index.items()} | {"S": paper.total}
    check_arithmetic(first, symbols)
    ladder = {"line": Paper.by_line} if paper.falls_to(Paper.by_line) else LADDER
    for step in rest:
        check_arithmetic(step, symbols, paper.unused)
        move = index[step.cell], step.value
        assert move[0] not in paper.filled
        for name, technique in ladder.items():
            found = technique(paper)
            if name == step.technique:
                assert move in found, step
                break
            assert not found, f"{name} was easier than {step}"
        else:
            if step.technique == "algebra":
                assert move in paper.by_algebra(), step
            else:
                assert step.technique == ("choice" if paper.has_rival(*move) else "trial"), step
        paper = paper.having(*move)
    assert len(paper.filled) == paper.cells and paper.can_be_completed()
    return paper.filled


def check_grade(paper, steps, grade):
    easy, medium = paper.falls_to(Paper.by_line), paper.falls_to(*LADDER.values())
    used = {step.technique for step in steps}
    assert "choice" not in used and easy == (grade == "easy")
    assert (grade == "hard") == ("trial" in used)
    assert medium == (grade != "hard" and "algebra" not in used)


WORD = r"[^\s,:;]*[^\s,:;.]"
CHAIN = re.compile(rf"{WORD}(?: [+−×÷=] {WORD})+")
SYMBOL = r"r\d+c\d+|[A-Za-z?]"


def equations_in(text):
    """Every equation, as a list of two sides or more."""
    text = re.sub(r"(\d+) (\d+/\d+)", r"(\1+\2)", text)
    return [chain.split(" = ") for chain in CHAIN.findall(text) if " = " in chain]


def worked_out(side, symbols):
    code, after_operand = "", False
    for token in re.findall(rf"{SYMBOL}|\d+(?:[./]\d+)?|\S", side):
        is_symbol, is_number = re.fullmatch(SYMBOL, token), token[0].isdigit()
        if after_operand and (is_symbol or token == "("):
            code += "*"
        if is_symbol or is_number:
            code += repr(Fraction(symbols[token] if is_symbol else token))
        else:
            code += {"−": "-", "×": "*", "÷": "/"}.get(token, token)
        after_operand = is_symbol or is_number or token == ")"
    return eval(code, {"Fraction": Fraction})


def holds(sides, symbols):
    return len({worked_out(side, symbols) for side in sides}) == 1


def number_in(text):
    return worked_out(re.sub(r"(\d+) (\d+/\d+)", r"(\1+\2)", text), {})


def check_arithmetic(step, symbols, unused=None):
    """Every equation in the text is true of the solution, whose cells and letters are `symbols`.

    The exception is one that follows from a wrong number in a trial, which must fail as is said.
    """
    last = re.search(r"-?(\d+ (?=\d+/))?[\d./]*\d(?=\.$)", step.text)[0]
    ends_otherwise = step.technique == "centre" or "is still unused" in step.text
    assert ends_otherwise or number_in(last) == step.value, step
    assert step.text.count("=") == sum(len(sides) - 1 for sides in equations_in(step.text)), step
    for sentence in step.text.split(". "):
        if supposed := re.match(
            r"With (-?[\d./ ]+) there, (?:(.*) must follow, and then )?(.*)", sentence
        ):
            used = {number_in(supposed[1])}
            used |= {number_in(v) for s, v in equations_in(supposed[2] or "") if s != "S"}
            _check_dead_end(supposed[3], None if unused is None else unused - used)
        else:
            for sides in equations_in(sentence):
                assert holds(sides, symbols | {"?": step.value}), (sides, step)


def _check_dead_end(text, unused):
    for sides in equations_in(text):
        blanks = sorted(set(re.findall(SYMBOL, " ".join(sides))))
        if needed := re.search(r"but (.*) is not available", text):
            marked = [re.sub(rf"\([^ ]*({SYMBOL})[^ ]*\)|\d*({SYMBOL})", "?", s) for s in sides]
            assert holds(marked, {"?": number_in(needed[1])}), text
            assert number_in(needed[1]) not in (unused or ()), text
        elif not blanks:
            assert not holds(sides, {}), text
        elif unused is not None:
            need = worked_out(sides[1], {}) - worked_out(sides[0], dict.fromkeys(blanks, 0))
            assert need not in map(sum, combinations(unused, len(blanks))), text
