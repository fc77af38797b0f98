"""Writing LLVM code for one problem, and compiling it in a moment. numba would need seconds."""

import threading
from collections.abc import Sequence
from typing import Any

from llvmlite import binding, ir

I64 = ir.IntType(64)

_COMPILING = threading.Lock()


class Writer(ir.IRBuilder):  # type: ignore[misc]
    """It writes LLVM code, with shorthands for tables, loops and tests."""

    def __init__(self, block: Any) -> None:
        super().__init__(block)
        self._tables: dict[tuple[int, ...], Any] = {}

    def entry(self, entries: Sequence[int], index: Any) -> Any:
        if (key := tuple(entries)) not in self._tables:
            kind = ir.ArrayType(I64, len(entries))
            table = ir.GlobalVariable(self.module, kind, f"table{len(self._tables)}")
            listed = ", ".join(f"i64 {entry}" for entry in entries)
            table.initializer = ir.FormattedConstant(kind, f"[{listed}]")
            table.global_constant, table.linkage = True, "private"
            self._tables[key] = table
        return self.load(self.gep(self._tables[key], [I64(0), index]))

    def index(self, rising: Sequence[int], value: Any, fail: Any) -> Any:
        """Find a value's place in a list, or go to `fail`."""
        at = self.last_up_to(rising, value)
        self.require(self.icmp_signed("==", self.entry(rising, at), value), fail)
        return at

    def last_up_to(self, rising: Sequence[int], value: Any) -> Any:
        """Find the place of the last entry that is not above a value, or 0, by bisection."""
        at, size = I64(0), len(rising)
        while size > 1:
            middle = self.add(at, I64(size // 2))
            at = self.select(self.icmp_signed("<=", self.entry(rising, middle), value), middle, at)
            size -= size // 2
        return at

    def variable(self, start: int) -> Any:
        cell = self.alloca(I64)
        self.store(I64(start), cell)
        return cell

    def increase(self, cell: Any, by: int) -> Any:
        value = self.add(self.load(cell), I64(by))
        self.store(value, cell)
        return value

    def require(self, condition: Any, otherwise: Any) -> None:
        onward = self.append_basic_block()
        self.cbranch(condition, onward, otherwise)
        self.position_at_end(onward)

    def repeat(self, start: Any) -> Any:
        """Open a loop, and return its variable."""
        before, head = self.block, self.append_basic_block()
        self.branch(head)
        self.position_at_end(head)
        variable = self.phi(start.type)
        variable.add_incoming(start, before)
        return variable

    def latch(self, variable: Any, following: Any, more: Any, leave: Any) -> Any:
        """Make a block that goes round again with `following` if `more`, or else leaves."""
        again = self.append_basic_block()
        ir.IRBuilder(again).cbranch(more, variable.parent, leave)
        variable.add_incoming(following, again)
        return again

    def fit(self, value: Any, kind: Any) -> Any:
        return (self.zext if value.type.width <= kind.width else self.trunc)(value, kind)


def compiled(module: Any, name: str, signature: Any) -> Any:
    """Compile a module, and return one of its functions with this ctypes signature."""
    with _COMPILING:
        engine = _engine(str(module))
        function = signature(engine.get_function_address(name))
    function.engine = engine  # which owns the machine code
    return function


def _engine(source: str) -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_default_triple().create_target_machine(
        binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten(), opt=2, jit=True
    )
    module = binding.parse_assembly(source)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, binding.create_pass_builder(machine, binding.PipelineTuningOptions()))
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine
