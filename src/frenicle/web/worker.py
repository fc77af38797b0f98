"""A process that does the page's jobs, one at a time.

Each line of its input is JSON: a job with its form, or "cancel". Each reply is a line of JSON, and
an empty line ends the job. The process ends with its input, even in the middle of a job.
"""

import json
import logging
import os
import sys
import threading
import traceback
from importlib import import_module
from queue import SimpleQueue
from typing import Any, TypeAlias

from frenicle.models.errors import FrenicleError
from frenicle.models.remarks import log
from frenicle.solver.runtime.control import Control
from frenicle.web.jobs.form import Form, Reply, field_at_fault

Order: TypeAlias = tuple[dict[str, Any], Control]


def _listen(orders: SimpleQueue[Order]) -> None:
    control = Control()
    for line in sys.stdin.buffer:
        if (order := json.loads(line)) == "cancel":
            control.cancel()
        else:
            orders.put((order, control := Control()))
    os._exit(0)


def do(job: str, fields: dict[str, str], control: Control, reply: Reply) -> None:
    """Do one job. Its remarks, and any error, are replies too."""
    try:
        with control:
            import_module(f"frenicle.web.jobs.{job}").answer(Form(fields), reply)
    except FrenicleError as error:
        reply(error=str(error), field=field_at_fault(error))
    except MemoryError:
        reply(error="This ran out of memory.")
    except Exception as error:
        traceback.print_exc()
        reply(error=f"Internal error, please report it: {error!a}")
    if control.remarks:
        reply(remarks=list(dict.fromkeys(control.remarks)))


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(os, "nice"):
        os.nice(int(sys.argv[1]))
    log.logger.addHandler(logging.NullHandler())
    # Whatever a library may print must not be taken for a reply.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def write(line: str) -> None:
        replies.write(f"{line}\n".encode())
        replies.flush()

    orders = SimpleQueue[Order]()
    threading.Thread(target=_listen, args=[orders], daemon=True).start()
    while True:
        order, control = orders.get()
        do(order["job"], order["form"], control, lambda **parts: write(json.dumps(parts)))
        write("")


if __name__ == "__main__":
    main()
