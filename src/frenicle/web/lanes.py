"""The worker processes that do the page's jobs, and the limits that they are held to.

A job runs in a process of its own so that it cannot hold up another, and can always be ended.
"""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import psutil

Write: TypeAlias = Callable[[bytes], Awaitable[None]]

MAX_MEMORY = 2 << 30
MAX_REPLY_BYTES = 64 << 20
WATCH_SECONDS = 0.1
GRACE_SECONDS = 2.0
"""A job that is cancelled has this long to end, and then its process is killed."""

_USE_THE_COMMAND = "The command has no such limit."


class Worker:
    """The server's end of one process that runs `worker.py`."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process

    @classmethod
    async def start(cls, niceness: int) -> "Worker":
        # In a session of its own it is spared Ctrl-C. It ends when its standard input closes.
        return cls(
            await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "frenicle.web.worker", str(niceness)),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                limit=MAX_REPLY_BYTES,
                start_new_session=True,
            )
        )

    @property
    def is_alive(self) -> bool:
        return self.process.returncode is None

    def tell(self, order: object) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps(order).encode() + b"\n")

    async def relay(self, write: Write) -> bool:
        """Pass one job's replies on, and return whether the job came to its end."""
        assert self.process.stdout
        with suppress(ValueError):  # a reply that is too long
            while (line := await self.process.stdout.readline()).endswith(b"\n"):
                if line == b"\n":
                    return True
                await write(line)
        return False

    def memory(self) -> int:
        with suppress(psutil.Error):
            own = psutil.Process(self.process.pid)
            return sum(each.memory_info().rss for each in [own, *own.children(recursive=True)])
        return 0

    async def end(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.wait()


@dataclass
class Lane:
    """Runs a few jobs at a time, in processes that are kept for the next. Other jobs wait."""

    places: int
    seconds: float
    niceness: int = 0
    memory: int = MAX_MEMORY
    _idle: list[Worker] = field(default_factory=list)
    _busy: set[Worker] = field(default_factory=set)
    _closed: bool = False

    def __post_init__(self) -> None:
        self._free = asyncio.Semaphore(self.places)

    async def run(
        self, job: str, form: dict[str, str], write: Write, gone: asyncio.Future[Any]
    ) -> None:
        """Do a job and `write` its replies, until it ends, passes a limit or its asker is gone."""
        if not await self._take_place(write, gone):
            await write(_line(error="The server is busy with other jobs. Try again later."))
            return
        try:
            if self._closed or gone.done():
                return
            self._idle = [worker for worker in self._idle if worker.is_alive]
            worker = self._idle.pop() if self._idle else await Worker.start(self.niceness)
            worker.tell({"job": job, "form": form})
            error = await self._see_through(worker, write, gone)
        finally:
            self._free.release()
        if error:
            await write(_line(error=error))

    async def _take_place(self, write: Write, gone: asyncio.Future[Any]) -> bool:
        if not self._free.locked():
            return await self._free.acquire()
        await write(_line(status="Waiting for other jobs to finish…"))
        turn = asyncio.ensure_future(self._free.acquire())
        await asyncio.wait([turn, gone], timeout=self.seconds, return_when=asyncio.FIRST_COMPLETED)
        return not turn.cancel()

    async def _see_through(
        self, worker: Worker, write: Write, gone: asyncio.Future[Any]
    ) -> str | None:
        """Watch a job, and keep its worker if that is fit for another. Return what stopped it."""
        error, deadline = None, time.monotonic() + self.seconds

        async def write_unless_stopped(line: bytes) -> None:
            if not error:
                await write(line)

        self._busy.add(worker)
        relay = asyncio.ensure_future(worker.relay(write_unless_stopped))
        try:
            while not error:
                await asyncio.wait(
                    [relay, gone], timeout=WATCH_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                if relay.done():
                    return None if relay.result() else "The work ended with no answer."
                if gone.done():
                    error = "Stopped."
                elif time.monotonic() > deadline:
                    limit = f"the page's limit of {self.seconds:g} seconds"
                    error = f"Stopped at {limit}. {_USE_THE_COMMAND}"
                elif worker.memory() > self.memory:
                    limit = f"the page's limit of {self.memory >> 20:,} MB of memory"
                    return f"Stopped at {limit}. {_USE_THE_COMMAND}"
            worker.tell("cancel")
            await asyncio.wait([relay], timeout=GRACE_SECONDS)
            return error
        finally:
            self._busy.remove(worker)
            if not relay.cancel() and relay.result() and not self._closed:
                self._idle.append(worker)
            else:
                await worker.end()

    async def close(self) -> None:
        self._closed = True
        await asyncio.gather(*(worker.end() for worker in [*self._idle, *self._busy]))


class Lanes:
    """The lane of each job. Long jobs have their own, and give way to quick ones for a core."""

    def __init__(self) -> None:
        self.quick = Lane(places=3, seconds=60)
        self.long = Lane(places=2, seconds=600, niceness=10)
        self.of_job = {
            **dict.fromkeys(["choices", "figure", "solve", "build", "preview"], self.quick),
            **dict.fromkeys(["count", "sheets"], self.long),
        }

    async def close(self) -> None:
        await asyncio.gather(self.quick.close(), self.long.close())


def _line(**reply: str) -> bytes:
    return json.dumps(reply).encode() + b"\n"
