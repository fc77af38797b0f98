"""Compiling kernels with numba. `kernel_cache` keeps the compiled code."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from typing import Any, TypeVar, cast

from frenicle.models.interruption import heed_stop
from frenicle.models.remarks import log
from frenicle.solver.runtime.stop import CLOCK

with CLOCK.get().paused():  # the first import after an install compiles numba's own source
    import numba
    from numba.core import event
    from numba.core.compiler_lock import global_compiler_lock

F = TypeVar("F", bound=Callable[..., Any])


_kernels: set[object] = set()


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL, and is cached."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    _kernels.add(compiled)
    try:
        from frenicle.solver.runtime.kernel_cache import attach

        attach(compiled)
    except Exception as error:  # a change to numba's private classes can raise anything
        _tell_of_no_cache(str(error))
    return cast(F, compiled)


@cache
def _tell_of_no_cache(reason: str) -> None:
    log.info(
        "Kernels cannot be kept with numba %s (%s), so each run compiles them again.",
        numba.__version__,
        reason,
    )


def helper(function: F) -> F:
    """Compile a function that only kernels call, and that allocates nothing.

    It is inlined, and does not count references to its arrays.
    """
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(forceinline=True, _nrt=False, **options)(function))


def is_compiled(function: Any, *first: object, stored: bool = True) -> bool:
    """Whether a call of the kernel that starts with such arguments would need no compile.

    Without `stored`, only code that is already in memory counts.
    """
    signatures = list(function.signatures)
    with suppress(Exception):  # there may be no cache, and a damaged index can raise anything
        from frenicle.solver.runtime.kernel_cache import stored_signatures

        signatures += stored_signatures(function) if stored else []
    return any(known[: len(first)] == tuple(map(numba.typeof, first)) for known in signatures)


def _name(function: Callable[..., Any]) -> str:
    """What users call a kernel: `blocks` for blocks/kernel.py, `trees` for trees_kernel.py."""
    return function.__module__.removesuffix("kernel")[:-1].rpartition(".")[2]


class _Compiles(event.Listener):  # type: ignore[misc]
    """Says that the wait is a compile, and holds the clock. numba compiles one thing at a time."""

    def __init__(self) -> None:
        self._announced: set[str] = set()
        self._pause = ExitStack()
        self._pausing = threading.Lock()
        self.active = False

    def hold_clock(self) -> None:
        """Pause the current call's clock until the compile that is under way, if any, ends."""
        with self._pausing:
            if self.active:
                self._pause.enter_context(CLOCK.get().paused())

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if dispatcher in _kernels:
            self.active = True
            self.hold_clock()
            if (name := _name(dispatcher.py_func)) not in self._announced:
                self._announced.add(name)
                log.info(
                    "Compiling the %s kernel, which takes some seconds, once. "
                    "A time limit does not count them.",
                    name,
                )

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"] in _kernels:
            with self._pausing:
                self.active = False
                self._pause.close()


class _Waits(event.Listener):  # type: ignore[misc]
    """Holds the clock of a call that needs the compiler while another call's compile has it."""

    def on_start(self, started: Any) -> None:
        if not global_compiler_lock.is_locked():  # which asks whether this thread holds it
            _COMPILES.hold_clock()

    def on_end(self, ended: Any) -> None:
        pass


class _Passes(event.Listener):  # type: ignore[misc]
    """Ends a compile, between two of numba's passes, once nobody waits for it."""

    def on_start(self, started: Any) -> None:
        if _COMPILES.active:
            heed_stop()

    def on_end(self, ended: Any) -> None:
        pass


_COMPILES = _Compiles()
event.register("numba:compile", _COMPILES)
event.register("numba:compiler_lock", _Waits())
event.register("numba:run_pass", _Passes())
