"""The finished pieces of a count, kept in an SQLite file.

Format 1: `PRAGMA user_version` is the format. The table `job` has one row: the problem in words,
its fingerprint, the engine, and the split as JSON. The table `piece` has a row for each finished
piece: its number, its tally as JSON, and its seconds. Every row ends in a seal, a hash that also
covers the job's row, because SQLite itself does not notice a changed digit.

Format 2 also lets a tally be a blob: the same JSON with its counts as hexadecimal text, compressed
by zlib. A file has format 1 until it is given a tally that is long enough to be worth packing.
"""

import hashlib
import json
import os
import sqlite3
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import TracebackType
from typing import NamedTuple

from frenicle.models.errors import FrenicleError, InputError, as_file_name
from frenicle.solver.runtime.pieces import Finished, Split, Tally

PLAIN_FORMAT = 1
PACKED_FORMAT = 2
MAX_PLAIN_TALLY = 4096
"""A tally that would take more characters than this is packed."""
APPLICATION = int.from_bytes(b"frnc")
SAVE_SECONDS = 0.2

_TABLES = (
    "job (problem TEXT, fingerprint TEXT, engine TEXT, split TEXT, seal TEXT)",
    "piece (number INTEGER PRIMARY KEY, tally TEXT, seconds REAL, seal TEXT)",
)


class Begun(NamedTuple):
    """What a checkpoint says of its count."""

    problem: str
    """In words."""
    fingerprint: str
    engine: str
    split: Split


class Checkpoint:
    """A context that holds the file's lock. Nothing is written until the file has been checked."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = as_file_name(path)
        self._created = not os.path.lexists(path)
        self._job: tuple[str, ...] | None = None
        self._unsaved: list[tuple[object, ...]] = []
        self._saved_at = time.monotonic()

    def __enter__(self) -> "Checkpoint":
        with self._explained():
            self._db = sqlite3.connect(os.path.abspath(self._path), timeout=0, isolation_level=None)
            try:
                self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
                self._db.execute("BEGIN EXCLUSIVE")
                self._db.execute("ROLLBACK")
                if os.path.getsize(self._path):
                    self._job = self._read_job()
            except BaseException:
                self._db.close()
                raise
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            self._save()
            if self._created and not os.path.getsize(self._path):
                with suppress(OSError):  # Windows keeps a file that is open
                    os.remove(self._path)
        finally:
            self._db.close()

    @property
    def begun(self) -> Begun | None:
        """The count that the file was begun with, or None if it is new."""
        if self._job is None:
            return None
        problem, fingerprint, engine, split, _ = self._job
        return Begun(problem, fingerprint, engine, json.loads(split))

    def resume(self, count: Begun) -> dict[int, Tally]:
        """Return the tallies of the finished pieces. A new file is begun with this count."""
        split = json.dumps(count.split)
        if self._job is None:
            facts = count.problem, count.fingerprint, count.engine, split
            self._job = (*facts, _seal(*facts))
            with self._transaction():
                self._db.execute(f"PRAGMA application_id = {APPLICATION}")
                self._db.execute(f"PRAGMA user_version = {PLAIN_FORMAT}")
                for table in _TABLES:
                    self._db.execute(f"CREATE TABLE {table}")
                self._db.execute("INSERT INTO job VALUES (?, ?, ?, ?, ?)", self._job)
        if split != self._job[3]:
            raise self.refusal("splits the count in a way that this version cannot repeat")
        finished: dict[int, Tally] = {}
        with self._explained():
            for number, tally, seal in self._db.execute("SELECT number, tally, seal FROM piece"):
                if seal != _seal(self._job[-1], number, tally):
                    raise self.refusal(f"is damaged, in piece {number}")
                finished[number] = _unpacked(tally)
        return finished

    def record(self, result: Finished | None) -> None:
        """Note a finished piece, if there is one, and save if a moment has passed."""
        if result and self._job:
            number, counts, seconds = result
            tally = _packed(counts)
            self._unsaved.append((number, tally, seconds, _seal(self._job[-1], number, tally)))
        if time.monotonic() - self._saved_at > SAVE_SECONDS:
            self._save()

    def _save(self) -> None:
        rows, self._unsaved = self._unsaved, []
        if rows:
            with self._transaction():
                if any(isinstance(tally, bytes) for _, tally, *_ in rows):
                    self._db.execute(f"PRAGMA user_version = {PACKED_FORMAT}")
                self._db.executemany("INSERT INTO piece VALUES (?, ?, ?, ?)", rows)
        self._saved_at = time.monotonic()

    def _read_job(self) -> tuple[str, ...]:
        def pragma(name: str) -> object:
            return self._db.execute(f"PRAGMA {name}").fetchone()[0]

        if pragma("application_id") != APPLICATION:
            raise self.refusal("is not a frenicle checkpoint")
        if (version := pragma("user_version")) not in (PLAIN_FORMAT, PACKED_FORMAT):
            raise self.refusal(f"has format {version}, which needs a later frenicle")
        rows: list[tuple[str, ...]] = self._db.execute("SELECT * FROM job").fetchall()
        if pragma("integrity_check") != "ok" or [_seal(*r[:-1]) == r[-1] for r in rows] != [True]:
            raise self.refusal("is damaged")
        return rows[0]

    def refusal(self, reason: str) -> InputError:
        return InputError(f"the checkpoint {self._path} {reason}. It was left as it is")

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._db:
                self._db.execute("BEGIN")
                yield
        except sqlite3.Error as error:
            raise FrenicleError(
                f"cannot write the checkpoint {self._path}: {error}. It keeps the pieces saved "
                "before: make room for it, and run the same command again"
            ) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                raise self.refusal("is in use by another count") from None
            if name.startswith(
                ("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_FULL")
            ):
                raise InputError(f"cannot use the checkpoint {self._path}: {error}") from None
            raise self.refusal(f"is damaged, or is not a checkpoint ({error})") from None


def _packed(tally: Tally) -> str | bytes:
    """Encode a tally. The long counts of a series are mostly zero bits, which hexadecimal shows."""
    text = json.dumps([[*key, hex(n)] for key, n in tally.items()], separators=(",", ":"))
    if len(text) > MAX_PLAIN_TALLY:
        return zlib.compress(text.encode())
    return json.dumps([[*key, n] for key, n in tally.items()], separators=(",", ":"))


def _unpacked(stored: str | bytes) -> Tally:
    if isinstance(stored, bytes):
        return Counter({tuple(key): int(n, 16) for *key, n in json.loads(zlib.decompress(stored))})
    return Counter({tuple(key): n for *key, n in json.loads(stored)})


def _seal(*facts: object) -> str:
    texts = (fact.hex() if isinstance(fact, bytes) else str(fact) for fact in facts)
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]
