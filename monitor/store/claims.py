"""Locks between processes that die with their holder. They save work; the tables' constraints keep things correct."""

import fcntl
import hashlib
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import SQLAlchemyError

from monitor.store.files import open_data_file


class Claims(ABC):
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._held: set[int] = set()  # both kinds of lock are per process, so threads are told apart here

    @contextmanager
    def claim(self, name: str) -> Iterator[bool]:
        """Yields whether the claim was won. Never waits."""
        number = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=7).digest())
        with self._guard:
            won = number not in self._held and self._take(number)
            if won:
                self._held.add(number)
        try:
            yield won
        finally:
            if won:
                with self._guard:
                    self._held.discard(number)
                    self._release(number)

    @abstractmethod
    def _take(self, number: int) -> bool: ...

    @abstractmethod
    def _release(self, number: int) -> None: ...

    @abstractmethod
    def close(self) -> None: ...


class FileClaims(Claims):
    """Each claim is one byte of an empty file."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._descriptor: int | None = None

    def _take(self, number: int) -> bool:
        if self._descriptor is None:
            self._descriptor = open_data_file(self._path)
        try:
            fcntl.lockf(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, number)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def _release(self, number: int) -> None:
        if self._descriptor is not None:
            fcntl.lockf(self._descriptor, fcntl.LOCK_UN, 1, number)

    def close(self) -> None:
        with self._guard:
            if self._descriptor is not None and not self._held:
                os.close(self._descriptor)
                self._descriptor = None


@cache
def file_claims(path: Path) -> FileClaims:
    """One for each file, since closing any descriptor of a file drops all of the process's locks on it."""
    return FileClaims(path)


class AdvisoryClaims(Claims):
    """PostgreSQL's session locks, all on one connection."""

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine = engine
        self._connection: Connection | None = None

    def _call(self, function: str, number: int) -> bool:
        if self._connection is None:
            self._connection = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        try:
            return bool(self._connection.exec_driver_sql(f"SELECT {function}({number})").scalar())
        except SQLAlchemyError:
            self.close()
            raise

    def _take(self, number: int) -> bool:
        return self._call("pg_try_advisory_lock", number)

    def _release(self, number: int) -> None:
        with suppress(SQLAlchemyError):  # a lost connection has released it already
            self._call("pg_advisory_unlock", number)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.invalidate()
            self._connection.close()
            self._connection = None
