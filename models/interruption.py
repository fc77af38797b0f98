"""How long loops that know nothing of solvers still obey a time limit and Ctrl-C."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

WATCHER: ContextVar[Callable[[], None]] = ContextVar("watcher", default=lambda: None)
"""The scheduler sets this in its threads, and `Stop.heeded` or a `Control` in the caller's."""


def heed_stop() -> None:
    """Raise LimitError if the job that this thread works for has been stopped."""
    WATCHER.get()()


def heeding(items: Iterable[T], every: int = 1000) -> Iterator[T]:
    """Yield the items, and heed the stop after every so many. A short loop is never stopped."""
    for number, item in enumerate(items, 1):
        if number % every == 0:
            heed_stop()
        yield item
