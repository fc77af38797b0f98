"""The command `frenicle serve`."""

from importlib.util import find_spec

import click

from frenicle.cli import exits
from frenicle.models.errors import InputError


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Listen on this port; 0 is any that is free [8150, or else any].",
)
@click.option(
    "--host", default="127.0.0.1", metavar="H", help="Listen on this address [127.0.0.1]."
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def command(port: int | None, host: str, no_browser: bool) -> int:
    """Open a page in the browser that solves, counts, builds and makes worksheets.

    It runs until Ctrl-C. Only this computer can reach it, unless --host says otherwise.

    \b
    Examples:
      frenicle serve
      frenicle serve --port 8080 --no-browser
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise InputError(
            "the page needs Starlette and uvicorn: install frenicle with its 'web' extra"
        )
    from frenicle.web.server import serve

    serve(host, port, open_browser=not no_browser)
    return exits.ANSWERED
