"""Checkpoints and clusters: no piece is ever lost or counted twice."""

import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from places import DATA, ROOT
from seeds import later

import frenicle
from frenicle.solver.runtime.checkpoint import Begun, Checkpoint
from frenicle.solver.runtime.pieces import Finished

STORED = DATA / "checkpoints"
COUNT = [sys.executable, "-m", "frenicle", "count"]
ORDER_5 = ("magic", 5, "lines", 275_305_224)
BLOCKS_7 = ("blocks", 7, "blocks", 3_416_256)
BLOCKS_8 = ("blocks", 8, "blocks", 30_224_130_048)


def edit(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


@pytest.fixture
def half_done(tmp_path):
    return Path(shutil.copy(STORED / "v1-blocks.db", tmp_path))


@pytest.mark.parametrize(("times", "job"), [(2, BLOCKS_8), later(20, ORDER_5)], ids=str)
def test_killed_again_and_again_a_count_ends_on_the_right_total(times, job, tmp_path):
    family, order, engine, distinct = job
    frenicle.count(frenicle.problem(family, order), engine=engine, time_limit=0.3)  # compile first
    rng, path, kills = random.Random(1), tmp_path / "count.db", 0

    def stamp():
        return path.stat().st_mtime_ns if path.exists() else None

    def start():
        options = f"{family} {order} --engine {engine} --workers {rng.randint(1, 3)} --format json"
        line = [*COUNT, *options.split(), "--checkpoint", path]
        return subprocess.Popen(line, stdout=subprocess.PIPE)

    while kills < times:
        before = stamp()
        with start() as count:
            # Either at any moment of its start, or at about the time of a save.
            while kills % 2 and stamp() == before and count.poll() is None:
                time.sleep(0.0005)
            time.sleep(rng.choice([0, rng.random() / 4]) if kills % 2 else rng.random())
            count.kill()
            if count.wait() == -signal.SIGKILL:
                kills += 1
            else:
                assert json.load(count.stdout)["distinct"] == distinct
                path.unlink()
    with start() as count:
        assert json.load(count.stdout)["distinct"] == distinct


def spoil_a_digit(path):
    edit(path, "UPDATE piece SET tally = replace(tally, '8', '9')")


def spoil_the_split(path):
    edit(path, """UPDATE job SET split = replace(split, '"pieces": ', '"pieces": 1')""")


@pytest.mark.parametrize(
    ("spoil", "options", "cause"),
    [
        (None, "blocks 5", "belongs to another count (blocks 6×5"),
        (None, "blocks 6x5 --values 0..29", "belongs to another count"),
        (None, "blocks 6x5 --by-cell 1,1", "belongs to another count"),
        (None, "blocks 6x5 --engine cells", "begun with the blocks engine"),
        (spoil_a_digit, "blocks 6x5", "damaged"),
        (spoil_the_split, "blocks 6x5", "damaged"),
        (lambda p: p.write_bytes(p.read_bytes()[:5000]), "blocks 6x5", "damaged"),
        (lambda p: p.write_text("my notes\n"), "blocks 6x5", "not a checkpoint"),
        (lambda p: p.write_text("x"), "blocks 6x5", "not a"),
        (lambda p: edit(p, "PRAGMA application_id = 7"), "blocks 6x5", "not a frenicle"),
        (lambda p: edit(p, "PRAGMA user_version = 3"), "blocks 6x5", "later frenicle"),
    ],
)
def test_a_wrong_file_is_refused_and_left_alone(cli, half_done, spoil, options, cause):
    if spoil:
        spoil(half_done)
    before = half_done.read_bytes()
    ran = cli(f"count {options} --checkpoint {half_done}")
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err
    assert half_done.read_bytes() == before
    assert list(half_done.parent.iterdir()) == [half_done]


def test_a_long_tally_is_packed_and_comes_back_whole(tmp_path):
    path = tmp_path / "series.db"
    long = Counter({(0, f"raw 64 0 {k}"): (-1) ** k * (k << 6400) + 7 for k in range(200)})
    tallies = {0: Counter({(34, 1): 880}), 1: long}

    def resumed(*finished):
        with Checkpoint(path) as store:
            found = store.resume(Begun("a count", "its fingerprint", "series", {}))
            for piece in finished:
                store.record(Finished(piece, tallies[piece], 0.0))
        with closing(sqlite3.connect(path)) as db:
            return found, db.execute("PRAGMA user_version").fetchone()[0]

    assert resumed(0) == ({}, 1)
    assert resumed(1) == ({0: tallies[0]}, 2)
    assert resumed() == (tallies, 2)
    assert path.stat().st_size < len(json.dumps(list(long.values()))) / 10
    edit(path, "UPDATE piece SET tally = substr(tally, 2) WHERE number = 1")
    with pytest.raises(frenicle.InputError, match="damaged, in piece 1"):
        resumed()


def test_a_file_in_use_is_refused(half_done):
    rivals = []

    def compete(done, total):
        if not rivals:
            line = [*COUNT, "blocks", "6x5", "--checkpoint", half_done]
            rivals.append(subprocess.run(line, capture_output=True, text=True))

    found = frenicle.count(frenicle.blocks("6x5"), checkpoint=half_done, progress=compete)
    assert found.distinct == 335_664
    assert rivals[0].returncode == 2
    assert "in use" in rivals[0].stderr


@pytest.mark.thorough
def test_a_checkpoint_that_cannot_grow_still_opens(tmp_path):
    frenicle.count(frenicle.blocks(4), engine="blocks")  # compile first
    path = tmp_path / "count.db"
    ran = subprocess.run(
        [*COUNT, "blocks", "8", "--engine", "blocks", "--checkpoint", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # Python would keep a file cut short
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "cannot write the checkpoint" in ran.stderr
    assert frenicle.count(frenicle.blocks(8), checkpoint=path).raw == 241_793_040_384


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed")
    quiet = {"distributed.worker.profile.enabled": False, "distributed.admin.tick.interval": "1s"}
    with (
        pytest.importorskip("dask").config.set(quiet),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"allowed_failures": 0},  # so that one death makes Dask give a task up
        ) as local,
    ):
        yield local


@pytest.mark.parametrize("job", [BLOCKS_7, later(ORDER_5)], ids=str)
@pytest.mark.thorough
def test_a_cluster_survives_a_killed_worker(cluster, tmp_path, job):
    family, order, engine, distinct = job
    problem = frenicle.problem(family, order)
    frenicle.count(problem, engine=engine, time_limit=0.3)  # or each worker would compile
    with cluster.get_client() as client:
        victims = list(client.run(os.getpid).values())[:1]

    def kill_one(done, total):
        if victims and total // 4 < done < total // 2:
            os.kill(victims.pop(), signal.SIGKILL)

    how = {"engine": engine, "checkpoint": tmp_path / "count.db"}
    found = frenicle.count(problem, scheduler=cluster.scheduler_address, progress=kill_one, **how)
    assert (found.distinct, victims) == (distinct, [])
    assert frenicle.count(problem, time_limit=60, **how) == found


@pytest.mark.parametrize("limit", [1.5, later(5)])
@pytest.mark.thorough
def test_a_stopped_count_frees_the_cluster(cluster, cli, limit):
    address = cluster.scheduler_address
    assert cli(f"count magic 6 --engine cells --scheduler {address} --time-limit {limit}").code == 3
    ran = cli(
        f"count blocks 4x3 --engine cpsat --scheduler {address} --time-limit 60 --format json"
    )
    assert ran.json["raw"] == 2160


def test_a_sweep_splits_alike_on_a_cluster(cluster):
    clues = [[1, *[None] * 6], *[[None] * 7] * 6]
    for problem in (frenicle.blocks(8), frenicle.blocks(7, clues=clues)):
        own = frenicle.count(problem, engine="sweep")
        shared = frenicle.count(problem, engine="sweep", scheduler=cluster.scheduler_address)
        assert shared.raw and shared == own


def test_a_worker_that_runs_other_code_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("frenicle.solver.runtime.cluster.LOADED", "another version")
    with pytest.raises(frenicle.FrenicleError, match="other code"):
        frenicle.count(frenicle.blocks(3), scheduler=cluster.scheduler_address)


@pytest.mark.thorough
def test_sigterm_frees_the_cluster(cluster):
    with cluster.get_client() as client:
        line = [*COUNT, "magic", "6", "--engine", "cells", "--scheduler", cluster.scheduler_address]
        with subprocess.Popen(line, stderr=subprocess.DEVNULL) as count:
            while not any(client.processing().values()):
                time.sleep(0.05)
            count.terminate()
        assert count.returncode == 130
    found = frenicle.count(frenicle.blocks(3), scheduler=cluster.scheduler_address, time_limit=90)
    assert found.distinct == 47


def test_the_manual_s_dask_commands_keep_their_web_pages_private():
    lines = (ROOT / "docs" / "long-runs.md").read_text().replace("\\\n", "").splitlines()
    started = [line for line in lines if "dask scheduler" in line or "dask worker" in line]
    assert len(started) == 4
    assert all("--dashboard-address 127.0.0.1:0" in line for line in started)
    assert not any("8786" in line for line in started[2:])


def test_a_count_that_is_stopped_as_it_plans_leaves_no_empty_file(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("frenicle.solver.counting.job.planned", interrupt)
    with pytest.raises(KeyboardInterrupt):
        frenicle.count(frenicle.blocks(4), checkpoint=tmp_path / "count.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.thorough
def test_a_cluster_derives_a_formula(cluster):
    pytest.importorskip("PyNormaliz_cpp")
    problem = frenicle.blocks(3, values="positive")
    found = frenicle.formula(problem, scheduler=cluster.scheduler_address)
    assert found.distinct[300] == 8_452_476_082
