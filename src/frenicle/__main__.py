"""The command's process: its signals, its streams and its exit."""

import gc
import io
import os
import sys

from frenicle.cli import exits, signals


class _Forgiving(io.FileIO):
    """Messages that nobody reads are dropped, so that they cannot change a result."""

    def write(self, data: "bytes", /) -> int:  # type: ignore[override]
        try:
            return super().write(data)
        except OSError:
            return len(data)


def _prepare() -> None:
    signals.install()
    gc.set_threshold(100_000)  # loading libraries makes many objects, and little garbage
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # Under PYTHONUNBUFFERED, a write that a full disk cuts short would raise no error.
        sys.stdout = open(sys.stdout.fileno(), "w", closefd=False)  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    if not (sys.stderr and sys.stderr.isatty()):
        messages = _Forgiving(os.dup(2) if sys.stderr else os.devnull, "w")
        sys.stderr = io.TextIOWrapper(messages, "utf-8", "backslashreplace", write_through=True)
    # numpy's own threads would only spin: the matrices here are tiny.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Dask logs a traceback for a lost connection, which the count reports in its own words.
    quiet = "{'distributed': 'critical', 'distributed.client': 'critical'}"
    os.environ.setdefault("DASK_LOGGING", quiet)


def main() -> None:
    try:
        _prepare()
        from frenicle.cli.main import run

        code = run(sys.argv[1:])
        signals.ignore()
    except BaseException as error:
        # A library that is interrupted as it loads may raise any error of its own.
        signals.ignore()
        if signals.seen or isinstance(error, KeyboardInterrupt):
            print("frenicle: interrupted", file=sys.stderr)
            code = exits.INTERRUPTED
        else:
            code = exits.report_fault(error)
    import threading

    if any(thread.name == "frenicle" for thread in threading.enumerate()):
        # Python's shutdown could crash a thread that is still in native code.
        os._exit(code)
    gc.freeze()  # which spares the shutdown a last search for garbage
    sys.exit(code)


if __name__ == "__main__":
    main()
