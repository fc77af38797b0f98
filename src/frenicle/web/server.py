"""Listening on an address, until the process is interrupted."""

import asyncio
import socket
import threading
import webbrowser
from contextlib import suppress
from ipaddress import ip_address

import uvicorn

from frenicle.models.errors import InputError, quoted
from frenicle.models.remarks import log
from frenicle.web.guard import Guard
from frenicle.web.lanes import Lanes
from frenicle.web.routes import application

USUAL_PORT = 8150
MAX_CONNECTIONS = 500


class PageServer(uvicorn.Server):
    """Serves the page, and starts and ends its worker processes."""

    def __init__(self, lanes: Lanes, host: str, is_shared: bool) -> None:
        self._lanes = lanes
        config = uvicorn.Config(
            Guard(application(lanes), host, is_shared),
            lifespan="off",
            ws="none",
            log_level="error",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=MAX_CONNECTIONS,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._lanes.close()
        await super().shutdown(sockets)


def serve(host: str, port: int | None, open_browser: bool) -> None:
    with _listener(host, port) as listener:
        number, port = listener.getsockname()[:2]
        bound = ip_address(number)
        name = "localhost" if bound.is_unspecified else host
        address = f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
        if not bound.is_loopback:
            log.warning("anyone who can reach port %d of this computer can use the page.", port)
        print(address, flush=True)
        log.info("The page is at that address until you press Ctrl-C.")
        if open_browser:  # which waits for some browsers to close
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        asyncio.run(PageServer(Lanes(), host, not bound.is_loopback).serve([listener]))


def _listener(host: str, port: int | None) -> socket.socket:
    if not host:  # to a socket, that means every address
        raise InputError("the host is empty: give an address such as 127.0.0.1")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError, TypeError):
            return socket.create_server((host, USUAL_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, TypeError) as error:  # a TypeError is a name that cannot be encoded
        why = str(getattr(error, "strerror", error)).partition(" (while")[0].lower()
        place = f"port {port} of {quoted(host)}" if port else quoted(host)
        raise InputError(f"cannot listen on {place}: {why}") from None
