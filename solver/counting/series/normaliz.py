"""Calling Normaliz, in processes that can be killed. `worker` is the other end."""

import contextlib
import json
import os
import select
import subprocess
import sys
import threading
import weakref
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from frenicle.models.errors import FrenicleError, LimitError
from frenicle.solver.counting.series.cones import Cone
from frenicle.solver.runtime.stop import Stop

POLL = 0.02


def installed() -> bool:
    return find_spec("PyNormaliz_cpp") is not None


class Normaliz:
    """A pool of as many processes as there are threads asking at once. They start when needed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Process] = []
        self._all: list[_Process] = []
        self._closed = False

    def ask(self, goal: Literal["rays", "series"], cone: Cone, stop: Stop) -> Any:
        stop.check()
        with self._lock:
            if self._closed:
                raise LimitError("the count has ended")
            if not self._idle:
                self._all.append(_Process())
                self._idle.append(self._all[-1])
            process = self._idle.pop()
        try:
            reply = process.exchange([goal, cone], stop)
        except BaseException:
            process.end()
            raise
        with self._lock:
            self._idle.append(process)
        if "unloadable" in reply:
            raise FrenicleError(f"PyNormaliz is installed, but cannot load: {reply['unloadable']}")
        if "error" in reply:
            raise LimitError(f"Normaliz gave up: {reply['error']}")
        return reply["result"]

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._all:
            process.end()


class _Process:
    def __init__(self) -> None:
        theirs, ours = os.pipe()
        program = str(Path(__file__).with_name("worker.py"))
        # Python's imports pass over an entry that is no string.
        folders = [folder for folder in sys.path if folder and isinstance(folder, str)]
        try:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-S", program, str(theirs)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs],
                start_new_session=True,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(folders)},
            )
        finally:
            os.close(theirs)
        self.end = weakref.finalize(self, _end, self._child, ours)

    def exchange(self, request: object, stop: Stop) -> Any:
        source, sink = self._child.stdout, self._child.stdin
        assert source and sink
        reply = b""
        # The pipes break or close if the process dies, or another thread ends it.
        with contextlib.suppress(OSError, ValueError):
            sink.write(json.dumps(request).encode() + b"\n")
            sink.flush()
            waiting = select.poll()
            waiting.register(source, select.POLLIN)
            while not waiting.poll(1000 * POLL):
                stop.check()
            reply = source.readline()
        if not reply.endswith(b"\n"):
            stop.check()
            raise LimitError("Normaliz ended without an answer; it may have run out of memory")
        return json.loads(reply)


def _end(child: "subprocess.Popen[bytes]", lifeline: int) -> None:
    with contextlib.suppress(OSError):
        os.write(lifeline, b".")  # closing is not enough if a fork holds a copy
    os.close(lifeline)
    with contextlib.suppress(OSError), child:
        child.wait()
