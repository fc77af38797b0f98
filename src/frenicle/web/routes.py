"""The page's files, and one route that hands a form to a job and streams its replies."""

import asyncio
import json
import mimetypes
from contextlib import suppress
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from frenicle.web.lanes import Lane, Lanes

MAX_REQUEST_BYTES = 100_000
SECONDS_TO_SEND = 10


def application(lanes: Lanes) -> Starlette:
    async def ask(request: Request) -> Response:
        job = request.path_params["job"]
        if job not in lanes.of_job:
            raise HTTPException(404)
        return Replies(lanes.of_job[job], job, await _form(request))

    # Windows may have scripts on record as plain text, which a browser would not run.
    mimetypes.add_type("text/javascript", ".js")
    files = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    return Starlette(routes=[Route("/ask/{job}", ask, methods=["POST"]), Mount("/", files)])


async def _form(request: Request) -> dict[str, str]:
    if request.headers.get("content-type") != "application/json":
        raise HTTPException(415, "A form is sent as JSON.")
    body = b""
    try:
        async with asyncio.timeout(SECONDS_TO_SEND):
            async for chunk in request.stream():
                if len(body := body + chunk) > MAX_REQUEST_BYTES:
                    raise HTTPException(413, f"The page takes {MAX_REQUEST_BYTES:,} bytes at most.")
        form = json.loads(body)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The form did not arrive whole.") from None
    except (ValueError, RecursionError):
        raise HTTPException(400, "The form is not JSON.") from None
    if not isinstance(form, dict) or not all(isinstance(text, str) for text in form.values()):
        raise HTTPException(400, "A form has a text for each field.")
    return form


class Replies(Response):
    """A job's replies, one JSON object a line. The job is stopped if the asker goes away."""

    def __init__(self, lane: Lane, job: str, form: dict[str, str]) -> None:
        super().__init__(media_type="application/x-ndjson")
        del self.headers["content-length"]
        self._lane, self._job, self._form = lane, job, form

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def write(line: bytes) -> None:
            with suppress(OSError):
                await send({"type": "http.response.body", "body": line, "more_body": bool(line)})

        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        gone = asyncio.ensure_future(receive())  # after the body, only a disconnection can come
        try:
            await self._lane.run(self._job, self._form, write, gone)
            await write(b"")
        finally:
            gone.cancel()
