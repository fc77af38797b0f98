"""Progress, which is shown only on a terminal: a bar, or the standing of a search for the best."""

import sys
import time
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING

from frenicle.formats.write.controls import printable
from frenicle.models.numbers import Number

if TYPE_CHECKING:
    from rich.progress import Progress
    from rich.status import Status

QUIET_SECONDS = 0.5


class Bar:
    """A bar that appears once a job has proved slow. Call it with the steps done, and in all."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._shown: Progress | None = None
        self._due: float | None = None
        self.done: float = 0
        self.total: float = 0

    def __enter__(self) -> "Bar":
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._shown:
            self._shown.stop()

    def __call__(self, done: float, total: float) -> None:
        self.done, self.total, now = done, total, time.monotonic()
        self._due = self._due or now + QUIET_SECONDS
        if now >= self._due:
            self._due = now + 0.1
            if sys.stderr.isatty():
                self._shown = self._shown or self._start()
                self._shown.update(self._shown.task_ids[0], completed=done)

    def _start(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        shown = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            progress.TextColumn("left"),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            speed_estimate_period=3600,
        )
        shown.add_task(printable(self._title), total=self.total, completed=int(self.done))
        shown.start()
        return shown


class Standing:
    """A line that is rewritten. Call it with the best value so far and the proved bound."""

    def __init__(self, spelt: Callable[[Number], str]) -> None:
        self._spelt = spelt
        self._shown: Status | None = None

    def __enter__(self) -> "Standing":
        return self

    def __exit__(self, *error: object) -> None:
        if self._shown:
            self._shown.stop()

    def __call__(self, value: Number | None, bound: Number | None) -> None:
        if not sys.stderr.isatty():
            return
        best, proved = ("none" if each is None else self._spelt(each) for each in (value, bound))
        text = f"Best so far: {best}. Proved bound: {proved}."
        if self._shown is None:
            from rich.console import Console

            self._shown = Console(stderr=True).status(text)
            self._shown.start()
        self._shown.update(text)
