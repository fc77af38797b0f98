"""Refuses requests that come by way of another site, and tells the browser to trust no other."""

import re
import socket
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Lets a request through only if it names this server, and no other page has sent it.

    Any site can point a name of its own at this computer, and so pass for the same origin. It
    cannot do that with a numeric address, so a server that `is_shared` answers to all of those.
    """

    def __init__(self, app: ASGIApp, host: str, is_shared: bool) -> None:
        self._app, self._is_shared = app, is_shared
        self._names = {host.lower(), "localhost", "127.0.0.1", "::1"}
        if is_shared:
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self._app
        host = headers.get("host", "")
        if not self._is_own(host):
            app = PlainTextResponse("Use the address that `frenicle serve` printed.", 403)
        elif headers.get("origin") not in (None, f"http://{host}"):
            app = PlainTextResponse("Only frenicle's own page may ask this.", 403)
        await app(scope, receive, send_with_headers)

    def _is_own(self, host: str) -> bool:
        name = re.sub(r":\d+$", "", host).strip("[]").lower()
        try:
            ip_address(name)
        except ValueError:
            return name in self._names
        return self._is_shared or name in self._names
