"""gradebook.db through the standard library: connecting, upgrading, transactions and storable text."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from tdkit.course import Course
from tdkit.errors import UserError
from tdkit.gradebook.migrations import to_format_2, to_format_3

T = TypeVar("T")

_SCHEMA = Path(__file__).with_name("schema")
_VERSION = 3
_BUSY_SECONDS = 60


def connect(path: Path, course: Course) -> sqlite3.Connection:
    """Opens the database, adding whatever tables it lacks."""
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
    try:
        if _version(db) != _VERSION:
            with transaction(db):
                _upgrade(db, path, course)
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection, *, write: bool = True) -> Iterator[None]:
    """All of the block or none of it. Inside another transaction it is a savepoint."""
    nested = db.in_transaction
    # A writer takes the lock before it reads, so that it waits its turn and acts on current rows.
    db.execute("SAVEPOINT step" if nested else "BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        yield
        db.execute("RELEASE step" if nested else "COMMIT")
    except BaseException:
        # On a full disk SQLite has already rolled back.
        if db.in_transaction:
            db.execute("ROLLBACK TO step" if nested else "ROLLBACK")
        raise


class Document(Generic[T]):
    """A record that is read and written whole. Until it is first written, it is an empty one of its kind."""

    def __init__(self, db: sqlite3.Connection, key: str, kind: type[T]) -> None:
        self._db, self._key, self._kind = db, key, kind

    def read(self) -> T:
        row = self._db.execute("SELECT data FROM tdkit_document WHERE key = ?", [self._key]).fetchone()
        return msgspec.json.decode(row[0], type=self._kind) if row else self._kind()

    def write(self, record: T) -> None:
        query = "INSERT INTO tdkit_document VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET data = ?2"
        self._db.execute(f"{query} WHERE data <> ?2", [self._key, encode(record)])


def encode(record: object) -> str:
    """A record as JSON. A lone surrogate, which SQLite and UTF-8 refuse, becomes a question mark."""
    try:
        return msgspec.json.encode(record).decode()
    except UnicodeEncodeError:
        return storable(json.dumps(msgspec.to_builtins(record), ensure_ascii=False))


def storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")


def digest(record: object) -> str:
    return hashlib.sha256(encode(record).encode()).hexdigest()[:20]


def _tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def _version(db: sqlite3.Connection) -> int:
    if "tdkit_version" not in _tables(db):
        return 0
    return int(db.execute("SELECT max(version) FROM tdkit_version").fetchone()[0])


def _upgrade(db: sqlite3.Connection, path: Path, course: Course) -> None:
    version = _version(db)
    if version > _VERSION:
        raise UserError(f"{path} was written by a newer tdkit. Upgrade tdkit to open it.")
    if not _tables(db):
        _run_script(db, "nbgrader.sql")
    if not db.execute("SELECT 1 FROM pragma_table_info('assignment') WHERE name = 'course_id'").fetchone():
        raise UserError(f"{path} is from an old nbgrader. Back it up, then run `nbgrader db upgrade` there.")
    if version == 0:
        _run_script(db, "tdkit-1.sql")
    if version < 2:
        _run_script(db, "tdkit-2.sql")
        to_format_2(db, course)
    if version < 3:
        to_format_3(db)
    db.execute("INSERT INTO tdkit_version VALUES (?)", [_VERSION])


def _run_script(db: sqlite3.Connection, name: str) -> None:
    # `executescript` would commit first, and a run killed midway would leave half a schema.
    for statement in (_SCHEMA / name).read_text(encoding="utf-8").split(";\n"):
        db.execute(statement)
