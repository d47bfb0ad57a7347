"""What to do about a fault that a library reported in its own words."""

import errno
import sqlite3
from collections.abc import Iterator

_DAMAGED = "Put back a backup with `monitor backup --restore FILE --force`, or move the file away to start afresh"
_FULL = "The disk is full or failing. Free some space and try again"
_NOT_WRITABLE = "Check that this user may write to the file and its folder, or set another `data_dir`"
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _FULL,
    sqlite3.SQLITE_CANTOPEN: _NOT_WRITABLE,
    sqlite3.SQLITE_READONLY: _NOT_WRITABLE,
    sqlite3.SQLITE_BUSY: "Another program is writing to it. Close that, and try again",
}
_BY_ERRNO = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EROFS: _NOT_WRITABLE,
    **dict.fromkeys((errno.EEXIST, errno.ENOTDIR), "A file stands where its folder should be. Check `data_dir`"),
}


def with_advice(error: Exception) -> str:
    """The text of a StorageError, and the remedy for its cause where there is a usual one."""
    advice = next(filter(None, map(_advice_on, _causes(error))), None)
    return f"{error}. {advice}" if advice else str(error)


def _causes(error: BaseException) -> Iterator[BaseException]:
    while error.__cause__:
        error = error.__cause__
        yield error


def _advice_on(cause: BaseException) -> str | None:
    if isinstance(cause, OSError):
        return _BY_ERRNO.get(cause.errno or 0)
    return _BY_SQLITE_CODE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)  # the upper bits only refine it
