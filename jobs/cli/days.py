"""Days as people type them after --since and --until."""

import calendar
import re
import unicodedata
from datetime import date, timedelta
from typing import Any

import typer

from monitor.errors import ConfigError

_DAY = re.compile(r"(\d{4})(?:[-/.年]?(\d\d?)(?:[-/.月]?(\d\d?)日?|月)?|年)?")
_AGO = re.compile(r"(\d{1,4}) ?([dw])")
_EXAMPLES = "2026-03-05, 2026-03 or 30d"


def day_option(meaning: str) -> Any:
    return typer.Option(metavar="DATE", help=f"{meaning}: {_EXAMPLES}.")


def day_from(typed: str | None, option: str, today: date, *, end: bool = False) -> date | None:
    """A month or a year stands for its first day, or with `end` for its last."""
    if typed is None:
        return None
    text = unicodedata.normalize("NFKC", typed).strip().lower()
    if ago := _AGO.fullmatch(text):
        return today - timedelta(days=int(ago[1]) * (7 if ago[2] == "w" else 1))
    try:
        if parts := _DAY.fullmatch(text):
            year, month = int(parts[1]), int(parts[2] or (12 if end else 1))
            return date(year, month, int(parts[3] or (calendar.monthrange(year, month)[1] if end else 1)))
    except ValueError:
        pass
    raise ConfigError(f'{option} "{typed[:40]}" is not a date. Write one such as {_EXAMPLES}')
