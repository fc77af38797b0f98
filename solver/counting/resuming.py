"""Making sure that a checkpoint belongs to the count that is to resume from it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from frenicle.models.errors import InputError
from frenicle.models.remarks import log
from frenicle.solver.counting.engines import ENGINES
from frenicle.solver.counting.protocols import Counter, Engine
from frenicle.solver.counting.request import Request
from frenicle.solver.runtime.checkpoint import Checkpoint
from frenicle.solver.runtime.pieces import Tally
from frenicle.solver.runtime.scheduler import call
from frenicle.solver.runtime.stop import Stop


def owner(store: Checkpoint, asked: Request, forms: Sequence[Request]) -> tuple[Request, bool]:
    """Return the form of a request that the checkpoint was begun with, and if that is in doubt.

    Earlier releases counted a problem as it was written, and stored a partial fingerprint. That is
    proof enough only for a family with no further rules, which the stored words name in full.
    """
    begun, problem = store.begun, asked.problem
    assert begun
    for form in forms:
        with suppress(InputError):
            own = ENGINES.get(begun.engine, Engine).fingerprint(form)
            if begun.fingerprint == own.whole:
                return form, False
            if begun.fingerprint == own.partial and form is forms[-1]:
                named = begun.problem == str(asked) and not problem.own_rules and not problem.title
                return form, not named
    unseen = ", but with other clues, rules or values" if begun.problem == str(asked) else ""
    raise store.refusal(f"belongs to another count ({begun.problem}{unseen})")


def spot_check(store: Checkpoint, counter: Counter, finished: dict[int, Tally], stop: Stop) -> None:
    """Count a finished piece again, and refuse the checkpoint unless its tally is the same."""
    if not finished:
        return
    piece = max(finished, key=lambda number: len(+finished[number]))
    again = call(partial(counter.tally, piece), stop)
    raw = [{key: n for key, n in (+t).items() if key[0] == "raw"} for t in (again, finished[piece])]
    if raw[0] != raw[1]:
        raise store.refusal("belongs to another count, in which S means something else")
    if len(finished) > 1:
        log.warning(
            "the checkpoint is from an earlier release, which did not record what S means, so it "
            "cannot prove that it belongs to this count. One of its pieces was counted again, and "
            "agrees. If a rule about S has changed since, start a new checkpoint."
        )
