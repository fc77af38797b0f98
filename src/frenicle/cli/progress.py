"""A progress bar, shown only on a terminal and only once a job has proved slow."""

import sys
import time
from types import TracebackType
from typing import TYPE_CHECKING

from frenicle.formats.write.controls import printable

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 0.5


class Bar:
    """A progress bar. Call it with the steps that are done and the steps in all."""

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
