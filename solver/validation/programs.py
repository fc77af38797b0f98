"""Running a user's program, with no shell, so that nothing of it outlives the call."""

import os
import secrets
import signal
import subprocess
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import psutil

from frenicle.solver.runtime.stop import Stop
from frenicle.solver.validation.foreign import Failure

POLL = 0.01
MARK = "FRENICLE_RUN"
"""A variable that the program's children inherit, by which they are found wherever they go."""


@dataclass(frozen=True)
class Run:
    """What a program wrote to its two streams, and how it ended."""

    output: bytes
    errors: bytes
    fault: str | None
    """None if it exited with status 0. Otherwise what it did, as in "it exited with status 1"."""
    flooded: bool
    """Whether it was ended for writing too much."""


class _Reader(threading.Thread):
    """Collects a stream's bytes, and gives up a little past `most` of them."""

    def __init__(self, stream: IO[bytes] | None, most: int) -> None:
        super().__init__(daemon=True)
        self._stream, self._most, self.data = stream, most, bytearray()
        self.start()

    @property
    def flooded(self) -> bool:
        return len(self.data) > self._most

    def run(self) -> None:
        assert self._stream
        with self._stream:
            while not self.flooded and (chunk := self._stream.read(1 << 16)):
                self.data += chunk


def run(arguments: list[str], typed: str, most: int, stop: Stop) -> Run:
    """Run a program with `typed` as its input, and let it write `most` bytes to each stream.

    Raises Failure if it cannot start, or LimitError if it is stopped.
    """
    mark, pipe = secrets.token_hex(16), subprocess.PIPE
    try:
        process = subprocess.Popen(
            arguments,
            bufsize=0,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env={**os.environ, MARK: mark},
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise Failure(f"it could not be started: {getattr(error, 'strerror', error)}") from None
    try:
        output, errors = readers = _Reader(process.stdout, most), _Reader(process.stderr, most)
        assert process.stdin
        with suppress(OSError), process.stdin:
            process.stdin.write(typed.encode())
        while process.returncode is None and not (output.flooded or errors.flooded):
            stop.check()
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL)
    finally:
        _end_all(process, mark)
    for reader in readers:
        reader.join(1)
    fault = _ending(process.returncode) if process.returncode else None
    if flooded := output.flooded or errors.flooded:
        where = " to standard error" if errors.flooded else ""
        fault = f"it printed more than the limit of {most:,} bytes{where}"
    return Run(bytes(output.data), bytes(errors.data), fault, flooded)


def _ending(code: int) -> str:
    if code > 0:
        return f"it exited with status {code}"
    return f"it was ended by signal {-code} ({signal.strsignal(-code)})"


def _end_all(process: "subprocess.Popen[bytes]", mark: str) -> None:
    """Kill the program, its descendants, its process group, and whatever bears its mark."""
    found: list[psutil.Process] = []
    with suppress(psutil.Error):
        found = psutil.Process(process.pid).children(True) if process.returncode is None else []
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
    while found := found + [other for other in psutil.process_iter() if _bears(other, mark)]:
        for other in found:
            with suppress(psutil.Error):
                other.kill()
        found = []


def _bears(process: psutil.Process, mark: str) -> bool:
    with suppress(Exception):  # on macOS psutil can raise even SystemError
        return bool(process.environ().get(MARK) == mark)
    return False
