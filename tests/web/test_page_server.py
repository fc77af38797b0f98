"""The server: whom it answers, what it refuses, and the limits on its work."""

import asyncio
import socket
import sys
import time

import psutil
import pytest
from page_client import LONG_COUNT, merged, serving

from frenicle.web import guard, lanes, routes

GRID = "8 . .; . . 7; . . ."


def status(server, *request, **headers):
    with server.request(*request, **headers) as response:
        return response.status


def eventually(happened):
    for _ in range(600):
        if happened():
            return True
        time.sleep(0.1)
    return False


def test_it_listens_on_this_computer_alone(server):
    assert server.address == f"http://127.0.0.1:{server.port}/"
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


def test_the_page_may_load_nothing_from_elsewhere(server):
    with server.request("GET", "/") as response:
        policy = response.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none';")
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert sources == {"'none'", "'self'", "blob:"}


@pytest.mark.parametrize("host", ["site.example", "localhost.example", "192.0.2.1", ""])
def test_a_foreign_host_is_refused(server, host):
    assert status(server, "GET", "/", Host=f"{host}:{server.port}") == 403


def test_only_its_own_origin_may_ask(server):
    for origin in "http://site.example", "null", "http://127.0.0.1:1", "http://127.0.0.1":
        assert status(server, "POST", "/ask/choices", "{}", Origin=origin) == 403
    own = f"localhost:{server.port}"
    assert status(server, "GET", "/", Host=own, Origin=f"http://{own}") == 200


def test_a_shared_server_answers_to_addresses_but_not_to_other_names():
    shared = guard.Guard(None, "0.0.0.0", is_shared=True)
    assert shared._is_own("192.0.2.1:8150") and shared._is_own("[2001:db8::1]:8150")
    assert not shared._is_own("site.example:8150")


@pytest.mark.parametrize(
    "body", ["", "{", "[]", '{"size": 3}', '{"grid": ["a"]}', b"\xff", "[" * 50_000], ids=len
)
def test_a_malformed_form_is_refused(server, body):
    assert status(server, "POST", "/ask/solve", body) == 400


def test_other_requests_are_refused(server):
    assert status(server, "POST", "/ask/solve", "{}", **{"Content-Type": "text/plain"}) == 415
    for job in "validate", "form", "..":
        assert status(server, "POST", f"/ask/{job}", "{}") == 404
    for path in "/../routes.py", "/%2e%2e/routes.py":
        assert status(server, "GET", path) == 404


def test_an_oversized_form_is_refused_before_the_rest_of_it_comes(server):
    start = " " * (routes.MAX_REQUEST_BYTES + 1)
    assert status(server, "POST", "/ask/solve", start, **{"Content-Length": str(10**10)}) == 413


def test_an_abandoned_count_stops_and_holds_up_no_other_job(server):
    def is_resting():
        def used():
            workers = psutil.Process(server.process.pid).children()
            return [sum(worker.cpu_times()[:2]) for worker in workers]

        before = used()
        time.sleep(0.5)
        return used() == before

    with server.asking("count", **LONG_COUNT) as response:
        assert "command" in merged([response.readline()])
        assert server.ask("solve", grid=GRID)["isGood"]
        assert not is_resting()
    assert any(is_resting() for _ in range(40))


def in_lane(lane, *requests):
    """Run jobs side by side in a lane of their own, and return each one's replies."""

    async def one(job, fields):
        lines = []

        async def write(line):
            lines.append(line)

        await lane.run(job, fields, write, asyncio.Future())
        return merged(lines)

    async def every():
        try:
            return await asyncio.gather(*(one(*request) for request in requests))
        finally:
            await lane.close()

    return asyncio.run(every())


def test_a_job_stops_at_the_limit_of_time_and_so_does_a_wait(monkeypatch):
    monkeypatch.setattr(lanes, "GRACE_SECONDS", 0.2)
    first, second = in_lane(lanes.Lane(1, seconds=0.1), *[("count", LONG_COUNT)] * 2)
    assert "limit of 0.1 seconds" in first["error"]
    assert second["status"].startswith("Waiting") and "busy" in second["error"]


def test_a_job_stops_at_the_limit_of_memory():
    (replies,) = in_lane(lanes.Lane(1, seconds=60, memory=1 << 20), ("count", LONG_COUNT))
    assert "limit of 1 MB of memory" in replies["error"]


def test_no_worker_outlives_a_server_that_is_killed():
    with serving() as own:
        own.ask("choices")
        (worker,) = psutil.Process(own.process.pid).children()
        own.process.kill()

        def has_ended():
            try:
                return worker.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        assert eventually(has_ended)


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = cli(f"serve --no-browser --port {port}")
    assert ran.code == 2 and f"cannot listen on port {port}" in ran.err


def test_it_names_the_extra_that_is_missing(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    ran = cli("serve --no-browser")
    assert ran.code == 2 and "its 'web' extra" in ran.err
