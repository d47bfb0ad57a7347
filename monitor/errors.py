"""Every fault that is expected to happen. Each message names the cause, and never holds a secret."""

from datetime import datetime


class MonitorError(Exception):
    """The root of our errors. The command line prints these in place of a traceback."""


class ConfigError(MonitorError):
    """The config file or the command's arguments cannot be used."""


class StorageError(MonitorError):
    """The database cannot be opened, read or written."""


class ConflictError(StorageError):
    """Another process committed to this site first, so our view of it is stale."""


class SiteError(MonitorError):
    """A page could not be had or understood.

    `cause` is a short stable word such as "timeout"; `transient` says whether trying again may help.
    """

    def __init__(self, message: str, *, cause: str, transient: bool = True) -> None:
        super().__init__(message)
        self.cause = cause
        self.transient = transient


class FetchError(SiteError):
    """No usable reply came. `status` is the HTTP status where there was one."""

    def __init__(
        self,
        message: str,
        *,
        cause: str,
        transient: bool = True,
        status: int | None = None,
        retry_at: datetime | None = None,
    ) -> None:
        super().__init__(message, cause=cause, transient=transient)
        self.status = status
        self.retry_at = retry_at


class ExtractError(SiteError):
    """A reply came, but it is not the page that we watch."""


class DeliveryError(MonitorError):
    """A channel did not take a message. `permanent` means that it never will take this one."""

    def __init__(self, message: str, *, permanent: bool = False, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.permanent = permanent
        self.retry_after = retry_after
