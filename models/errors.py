"""The errors that frenicle raises on purpose."""

import os
from collections.abc import Iterable
from difflib import get_close_matches


class FrenicleError(Exception):
    """The base of frenicle's own errors. The message is written for the user."""


class InputError(FrenicleError, ValueError):
    """The input is malformed or past a stated limit."""


class ImpossibleError(FrenicleError):
    """What was asked for provably does not exist."""


class LimitError(FrenicleError):
    """A search ran out of time before its answer was final."""


def quoted(text: object) -> str:
    """The user's text, fit for a one-line message."""
    shown = str(text)
    return repr(shown if len(shown) <= 40 else shown[:37] + "...")


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`, with a suggestion if one is close."""
    names = list(choices)
    close = get_close_matches(str(name).lower(), names, n=1)
    hint = f"Did you mean '{close[0]}'? " if close else ""
    return InputError(f"unknown {kind} {quoted(name)}. {hint}Choose from: {', '.join(names)}")


def as_flag(value: object, what: str) -> bool:
    """A caller's yes or no. Text is refused, since Python would take "no" for true."""
    if isinstance(value, str) or value not in (True, False, None):
        raise InputError(f"{what} must be True or False, not {quoted(value)}")
    return bool(value)


def as_file_name(path: str | os.PathLike[str]) -> str:
    """Return a caller's path as text, and refuse one that no file can have."""
    name = os.fspath(path)
    try:
        if b"\0" not in os.fsencode(name):
            return name
    except UnicodeEncodeError:
        pass
    raise InputError(f"a file's name cannot hold every character of {quoted(name)}")
