"""Writing a file whole or not at all."""

import itertools
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from frenicle.models.errors import InputError, as_file_name


def check_writable(path: str) -> None:
    """Refuse a place where `whole_file` would fail."""
    if not as_file_name(path):
        raise InputError("the output's name is empty")
    target = Path(os.path.realpath(path))
    if os.path.isdir(path) or path.endswith(("/", os.sep)):
        reason = "it names a folder"
    elif os.path.exists(path) and not os.access(path, os.W_OK):
        reason = "it is read-only"
    elif _is_stream(path):
        return
    elif not target.parent.is_dir():
        reason = f"there is no folder {os.path.dirname(path)}"
    else:
        try:
            target.exists()
            trial = _beside(target)
            trial.touch()
            trial.unlink()
            return
        except OSError as error:
            reason = str(error.strerror)
    raise InputError(f"cannot write {path}: {reason}")


def _is_stream(path: str) -> bool:
    """Whether this is a pipe or a device, which must be written to and not replaced."""
    return os.path.exists(path) and (path.startswith("/dev/std") or not os.path.isfile(path))


def partial_name(path: str) -> str | None:
    """Return a name beside `path` that no file has, and that says its list is not whole."""
    if _is_stream(path):
        return None
    target = Path(os.path.realpath(path) if os.path.islink(path) else path)
    marks = (f".partial-{number}" if number > 1 else ".partial" for number in itertools.count(1))
    names = (str(target.with_name(target.stem + mark + target.suffix)) for mark in marks)
    return next(name for name in names if not os.path.lexists(name))


def marked_name(path: str, mark: str) -> str:
    """Put a mark before the ending of a file's name."""
    if _is_stream(path):
        raise InputError(f"there can be no second file beside {path}")
    stem, ending = os.path.splitext(path)
    return stem + mark + ending


def _beside(target: Path) -> Path:
    return target.with_name(f".frenicle-{os.urandom(6).hex()}.part")


@contextmanager
def whole_file(path: str, renamed: Callable[[], str | None] = lambda: None) -> Iterator[BinaryIO]:
    """Open a file that takes its name only if the block ends without an error.

    That is `path`, unless `renamed` then gives another in the same folder.
    """
    check_writable(path)
    if _is_stream(path):
        with open(path, "ab") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    draft = _beside(target)
    try:
        with open(draft, "xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        target = Path(renamed() or target)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename and Path(error.filename) == draft:
            error.filename, error.filename2 = path, None
        raise
    finally:
        draft.unlink(missing_ok=True)
