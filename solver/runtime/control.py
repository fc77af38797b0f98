"""Cancelling calls from another thread, and keeping their remarks apart from those of others."""

from contextlib import ExitStack
from contextvars import ContextVar
from typing import Any, Self

from frenicle.models.errors import InputError
from frenicle.models.interruption import WATCHER
from frenicle.models.remarks import KEPT
from frenicle.solver.runtime.stop import CANCELLER, CLOCK, Clock, Stop


class Control:
    """A handle on the calls that are made in its `with` block: cancel them, or read their remarks.

    Any thread may use `cancel` and `remarks`. Blocks in different threads do not affect each other.

    >>> import frenicle
    >>> with frenicle.Control() as control:
    ...     control.cancel()
    ...     frenicle.count(frenicle.magic(5)).complete
    False
    """

    def __init__(self) -> None:
        self._stop = Stop()
        self._remarks: list[str] = []
        self._leaving = ExitStack()
        self._used = False

    def cancel(self) -> None:
        """End the call that is running, and any later one, as its time limit would."""
        self._stop.set()

    @property
    def remarks(self) -> tuple[str, ...]:
        """What the calls have told the logger `frenicle` so far, whatever the logger's level."""
        return tuple(self._remarks)

    def __enter__(self) -> Self:
        if CANCELLER.get() is not None:
            raise InputError("a Control is already in use here: one block cannot hold another")
        if self._used:
            raise InputError("a Control serves one block: make a new one")
        self._used = True
        self._set(CLOCK, Clock())
        self._set(CANCELLER, self._stop)
        self._set(WATCHER, Stop.of_call().check)
        self._set(KEPT, self._remarks)
        return self

    def __exit__(self, *error: object) -> None:
        self._leaving.close()

    def _set(self, variable: ContextVar[Any], value: object) -> None:
        self._leaving.callback(variable.reset, variable.set(value))
