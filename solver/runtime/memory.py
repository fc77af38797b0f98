"""How much memory a count may take."""

import re

from frenicle.models.errors import InputError, quoted

_UNITS = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}


def as_bytes(size: object) -> int:
    """Read a size such as 4G or 500MB. A number with no unit is in bytes."""
    parts = re.fullmatch(
        r"(?i)\s*(\d{1,15}(?:\.\d{1,9})?)\s*([KMGT]?)(?:i?B)?\s*", str(size), re.ASCII
    )
    if not parts or (count := int(float(parts[1]) * _UNITS[parts[2].upper()])) < 2**10:
        raise InputError(
            f"the memory is a size of 1K or more, such as 500M or 4G, not {quoted(size)}"
        )
    return count


def room_for_tables(limit: int | None) -> int:
    """Return the bytes that tables may take, if the whole process is to stay within `limit`.

    The limit is half of what is free unless it is given, and never more than nearly all of that.
    One that Python itself would fill is taken to be for the tables alone.
    """
    import psutil

    free, own = psutil.virtual_memory().available, psutil.Process().memory_info().rss
    if limit is None:
        return int(free // 2)
    return int(min(max(limit - own - _COMPILER, limit // 4), free * 0.9))


_COMPILER = 50 * 2**20


def in_words(count: int) -> str:
    unit = max(
        (name for name, size in _UNITS.items() if size <= count), key=_UNITS.__getitem__, default=""
    )
    return f"{count / _UNITS[unit]:.3g} {unit}B"
