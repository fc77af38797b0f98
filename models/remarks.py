"""The library's remarks: they go to the logger `frenicle`, and to the call that made them."""

import logging
from contextvars import ContextVar
from typing import Any

KEPT: ContextVar[list[str] | None] = ContextVar("kept remarks", default=None)
"""Where the current call's remarks are kept, if its caller has asked for them."""


class _Remarks(logging.LoggerAdapter[logging.Logger]):
    """Keeps each remark before the logger sees it, since the logger's level may drop it."""

    def log(self, level: int, msg: object, *args: object, **kwargs: Any) -> None:
        if (kept := KEPT.get()) is not None:
            kept.append(str(msg) % args if args else str(msg))
        super().log(level, msg, *args, stacklevel=2, **kwargs)


log = _Remarks(logging.getLogger("frenicle"))  # noqa: TID251
