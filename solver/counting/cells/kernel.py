"""The cells kernel: one nest of loops, written for one problem and compiled in a moment.

What is counted: the integer vectors t for which every cell's form is an available value, every
bound and test holds, every power check is zero, and every draw finds its number in its pocket. The
forms come from a Hermite basis of the linear equations' whole solutions, so each solution of those
is one t, and none of them needs checking again.

Level k loops over its free cell x. Where the values span few enough bits they are a mask, and a
forced cell that is ±x + constant narrows the candidates by one shift of that mask or of its
mirror image. Otherwise x runs over a table and forced cells are looked up by bisection.
A pocket is such a mask too. A cell that a product forces is looked up by its packed exponents.

A level may have a gate, by which the search is split or sampled: see `counting/gates.py`.

The loops are emitted as LLVM code: numba would need seconds for each problem.
"""

import ctypes
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

from llvmlite import ir

from frenicle.models.numbers import Array
from frenicle.models.trees import Node, fold
from frenicle.solver.counting.cells.candidates import Bits, Mask, Table
from frenicle.solver.counting.cells.program import (
    MAX_MASK,
    Form,
    PowerCheck,
    Program,
    Terms,
    Test,
    last_level,
)
from frenicle.solver.runtime.machine_code import I64, Writer, compiled
from frenicle.solver.runtime.sink import Sink
from frenicle.solver.runtime.stop import Stop


class CellSearch:
    """A compiled program. With `visit` it passes on squares, and otherwise tallies.

    Call it with a gate for each level. Only those of the `gated` levels are used.
    """

    def __init__(self, program: Program, gated: Collection[int], visit: bool) -> None:
        self.width = len(program.forms) + 1 if visit else 3
        signature = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 4)
        self._function = compiled(_Nest(program, gated, visit).module, "search", signature)

    def __call__(self, gates: Array, stop: Stop, take: Callable[[Array], None]) -> None:
        with Sink(self.width, take, stop.flag) as sink:
            self._function(*(a.ctypes.data for a in (gates, stop.flag, sink.rows)), sink.address)


class _Nest:
    """Writes the function `search`, one level inside another."""

    def __init__(self, program: Program, gated: Collection[int], visit: bool) -> None:
        self.program, self.gated, self.visit = program, gated, visit
        self.module = ir.Module()
        flush = ir.FunctionType(I64, [I64]).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [*[I64.as_pointer()] * 3, flush])
        function = ir.Function(self.module, kind, "search")
        self.gates, self.flag, self.rows, self.flush = function.args
        self.w = w = Writer(function.append_basic_block())
        self.supply = (Mask if program.codes[1][-1] < MAX_MASK else Table)(w, program)
        beside = program.codes[1][-1] if self.supply.sifts else 0
        self.pockets = [Bits(w, pocket.codes, beside) for pocket in program.pockets]
        self.count, self.held, self.room = w.variable(0), w.variable(0), w.variable(1)
        self.done = w.append_basic_block()
        self.tally_level = max(last_level(program.key), last_level(program.twin))
        self.t: list[Any] = [I64(1)]
        self.values: dict[Form, Any] = {}
        self.slots: dict[int, Any] = {}
        self._node(0, self.done)
        w.position_at_end(self.done)
        w.call(self.flush, [w.load(self.held)])
        w.ret_void()

    def value(self, form: Form) -> Any:
        """Return a form's value, from the levels that are open. Equal beginnings are shared."""
        k = last_level(form)
        form = form[: k + 1]
        if k == 0:
            return I64(form[0])
        if form not in self.values:
            self.values[form] = self.w.add(
                self.value(form[:k]), self.w.mul(self.t[k], I64(form[k]))
            )
        return self.values[form]

    def _loop(self, k: int, leave: Any) -> None:
        """Try each candidate for level k, then go to `leave`."""
        w, level, forms = self.w, self.program.levels[k], self.program.forms
        free = forms[level.cells[0]]
        unit = free[k] == 1
        assert not (unit and any(free[:k])), "the forms are not in Hermite form"
        followers = [forms[cell] for cell in level.cells[1:]]

        def simple(group: list[Form]) -> list[tuple[int, Any]]:
            return [(f[k], self.value(f[:k])) for f in group if unit and abs(f[k]) == 1]

        if level.forcing:
            x, again = self._forced(level.forcing, level.cells[0], leave), leave
        else:
            sieves = [
                self.pockets[pocket].sieve(*term)
                for pocket, form in level.draws
                if self.supply.sifts
                for term in simple([form])
            ]
            x, slot, again = self.supply.loop(
                simple(followers), simple(level.bounds), sieves, leave
            )
            self.slots[level.cells[0]] = slot
        stopped = w.load_atomic(self.flag, "monotonic", 8)
        w.require(w.icmp_signed("==", stopped, I64(0)), self.done)
        if not unit:
            x = w.sub(x, self.value(free[:k]))
            w.require(w.icmp_signed("==", w.srem(x, I64(free[k])), I64(0)), again)
            x = w.sdiv(x, I64(free[k]))
        self.t.append(x)
        self._node(k, again)

    def _checked(self, check: PowerCheck, without: int | None = None) -> Any:
        total = I64(check.constant)
        for cell, factor in check.factors.items():
            if cell != without:
                raised = self.supply.lookup(self.program.codes[check.power], self.slots[cell])
                total = self.w.add(total, self.w.mul(raised, I64(factor)))
        return total

    def _forced(self, check: PowerCheck, cell: int, fail: Any) -> Any:
        """Return the code of the only value that lets the check come to zero."""
        codes = self.program.codes
        needs = [-check.factors[cell] * logarithm for logarithm in codes[check.power]]
        rising, answers = zip(*sorted(zip(needs, codes[1], strict=True)), strict=True)
        return self.w.entry(answers, self.w.index(rising, self._checked(check, cell), fail))

    def _added(self, terms: Terms) -> Any:
        w, total = self.w, I64(0)
        for factor, forms in terms:
            total = w.add(total, reduce(w.mul, map(self.value, forms), I64(factor)))
        return total

    def _applied(self, node: Node[Terms], parts: list[Any]) -> Any:
        """Write one operation of a tree, with no branch."""
        w = self.w
        match node.operation:
            case "+" | "*" | "and" | "or":
                return reduce(
                    {"+": w.add, "*": w.mul, "and": w.and_, "or": w.or_}[node.operation], parts
                )
            case "min" | "max":
                sign = "<" if node.operation == "min" else ">"
                return reduce(lambda a, b: w.select(w.icmp_signed(sign, a, b), a, b), parts)
            case "%":
                modulus = I64(node.numbers[0])
                left = w.srem(parts[0], modulus)
                return w.select(w.icmp_signed("<", left, I64(0)), w.add(left, modulus), left)
            case "in" | "not in":
                rising = list(map(int, node.numbers))
                nearest = w.entry(rising, w.last_up_to(rising, parts[0]))
                return w.icmp_signed("==" if node.operation == "in" else "!=", nearest, parts[0])
            case comparison:
                return w.icmp_signed("==" if comparison == "=" else comparison, *parts)

    def _test(self, test: Test, fail: Any) -> None:
        w, total = self.w, self._added(test.terms)
        if test.sign == "%":
            w.require(w.icmp_signed("==", w.srem(total, I64(test.numbers[0])), I64(0)), fail)
        elif test.sign != "in":
            w.require(w.icmp_signed("==" if test.sign == "=" else test.sign, total, I64(0)), fail)
        else:
            w.index(test.numbers, total, fail)

    def _draw(self, number: int, form: Form, fail: Any) -> None:
        pocket, span, value = (
            self.pockets[number],
            self.program.pockets[number].span,
            self.value(form),
        )
        pocket.require_in_range(value, fail)
        pocket.require_free(value, fail)
        pocket.spend(value, pocket.bits(1))
        if span is not None and span < pocket.top:
            pocket.keep_within(span, value)

    def _node(self, k: int, leave: Any) -> None:
        """Check the cells that tₖ fixes, search below them, then go to `leave`."""
        w, program = self.w, self.program
        level = program.levels[k]
        sifted = k > 0 and self.supply.sifts and program.forms[level.cells[0]][k] == 1
        sifted &= not level.forcing
        for form in level.bounds:
            if not (sifted and abs(form[k]) == 1):
                w.require(w.icmp_signed(">=", self.value(form), I64(0)), leave)
        for cell in level.cells:
            form, chosen = program.forms[cell], cell in self.slots
            if not chosen:
                in_range = sifted and abs(form[k]) == 1
                self.slots[cell] = self.supply.find(self.value(form), in_range, leave)
            self.supply.take(self.slots[cell], chosen, leave)
        for check in level.checks:
            if check is not level.forcing:
                w.require(w.icmp_signed("==", self._checked(check), I64(0)), leave)
        for draw in level.draws:
            self._draw(*draw, leave)
        for test in level.tests:
            self._test(test, leave)
        for tree in level.trees:
            w.require(fold(tree, self._added, self._applied), leave)
        if k in self.gated:
            self._gate(k, leave)
        with self._tallied(k, leave) as after:
            if k + 1 < len(program.levels):
                self._loop(k + 1, after)
                return
            if self.visit:
                self._emit([*map(self.value, program.forms), self._twin()])
            else:
                w.increase(self.count, 1)
            w.branch(after)

    @contextmanager
    def _tallied(self, k: int, leave: Any) -> Iterator[Any]:
        """Yield where to go after the search below a node. At the tally's level, that reports."""
        if self.visit or k != self.tally_level:
            yield leave
            return
        w = self.w
        key, twin, report = self.value(self.program.key), self._twin(), w.append_basic_block()
        yield report
        w.position_at_end(report)
        count = w.load(self.count)
        w.require(w.icmp_signed("!=", count, I64(0)), leave)
        self._emit([key, twin, count])
        w.store(I64(0), self.count)
        w.branch(leave)

    def _twin(self) -> Any:
        return self.w.zext(self.w.icmp_signed(">", self.value(self.program.twin), I64(0)), I64)

    def _gate(self, k: int, leave: Any) -> None:
        w = self.w
        wait, period, passed = (w.gep(self.gates, [I64(3 * k + i)]) for i in range(3))
        w.require(w.icmp_signed("==", w.increase(wait, -1), I64(0)), leave)
        w.store(w.load(period), wait)
        w.increase(passed, 1)

    def _emit(self, row: list[Any]) -> None:
        w = self.w
        start = w.gep(self.rows, [w.mul(w.load(self.held), I64(len(row)))])
        for at, value in enumerate(row):
            w.store(value, w.gep(start, [I64(at)]))
        held = w.increase(self.held, 1)
        with w.if_then(w.icmp_signed("==", held, w.load(self.room)), likely=False):
            w.store(w.call(self.flush, [held]), self.room)
            w.store(I64(0), self.held)
