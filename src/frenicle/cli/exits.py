"""The command's exit codes, and keeping them true when a pipe is closed."""

import os
import sys

ANSWERED = 0
IMPOSSIBLE = 1
BAD_INPUT = 2
STOPPED = 3
FAULT = 70
"""An error that frenicle did not foresee. The number is that of EX_SOFTWARE in sysexits.h."""
INTERRUPTED = 130


def drop_standard_output() -> None:
    """Discard what could not be written, or Python's last flush would change the exit code."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def report_fault(error: BaseException) -> int:
    """Tell of an unforeseen error in one line. Python would exit with 1, which is a verdict."""
    import traceback

    if sys.flags.dev_mode:
        traceback.print_exception(error)
    last = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(last.filename)!a}, line {last.lineno}"
    print(f"frenicle: internal error, please report it: {error!a} ({place})", file=sys.stderr)
    return FAULT
