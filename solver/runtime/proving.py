"""Proving each vector operation of `native` against plain code, before a kernel may use it.

A compiler can get vector code wrong on one kind of processor, and a count would then be wrong in
silence. So while a kernel is compiled, each vector operation in it is also compiled alone, for the
same types, and run on trials beside a plain twin that Python interprets. If they ever differ, the
kernel gets the twin, which must pass the same trials once compiled. A cached kernel was made in
this way by the same compiler for the same processor, so loading it needs no proof.
"""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from frenicle.models.errors import FrenicleError
from frenicle.models.remarks import log


@dataclass(frozen=True)
class Trial:
    """The arguments of one call. The operation changes the first, which is an array."""

    arguments: tuple[Any, ...]
    undefined: slice | None = None
    """The part of the array in which the operation may leave anything."""


def proved(plain: Callable[..., Any], trials: Callable[..., Iterable[Trial]]) -> Any:
    """Like numba's `intrinsic`, but `plain` takes the operation's place if they differ.

    `trials` is called with the numba types of the arguments.
    """

    def decorate(define: Callable[..., Any]) -> Any:
        unproved = intrinsic(define)

        @functools.cache
        def is_sound(*kinds: Any) -> bool:
            alone = numba.njit(forceinline=False)(lambda *arguments: unproved(*arguments))
            if all(_agree(alone, plain, trial) for trial in trials(*kinds)):
                return True
            twin = numba.njit(forceinline=False)(plain)
            if not all(_agree(twin, plain, trial) for trial in trials(*kinds)):
                raise FrenicleError(
                    f"numba {numba.__version__} compiles even plain code wrongly for this "
                    "processor, so its counts cannot be trusted: install another version"
                )
            log.warning(
                "numba %s compiles a vector operation wrongly for this processor, so slower "
                "plain code takes its place. A newer numba may mend that.",
                numba.__version__,
            )
            return False

        def emit_plain(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return context.compile_internal(builder, plain, signature, args)

        @functools.wraps(define)
        def choose(typing: Any, *kinds: Any) -> Any:
            signature, emit = define(typing, *kinds)
            return signature, emit if is_sound(*signature.args) else emit_plain

        return intrinsic(choose)

    return decorate


def _agree(compiled: Callable[..., Any], plain: Callable[..., Any], trial: Trial) -> bool:
    array, *rest = trial.arguments
    found, wanted = array.copy(), array.copy()
    if compiled(found, *rest) != plain(wanted, *rest):
        return False
    if trial.undefined:
        found[trial.undefined] = wanted[trial.undefined]
    return np.array_equal(found, wanted)
