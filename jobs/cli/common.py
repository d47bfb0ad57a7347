"""What the commands share: options, finding sites, and printing page text safely."""

import json
import sys
import unicodedata
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any

import typer

ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        "-c",
        metavar="FILE",
        help="The config file. Default: config.toml here, in your config folder, or in /etc/site-monitor.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON for other programs.")]

_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def plain(text: object) -> str:
    """Page text without the characters that command a terminal."""
    return "".join(
        c for c in str(text) if c in "\n\t" or (unicodedata.category(c) != "Cc" and c not in _DIRECTION_MARKS)
    )


def say(text: object = "") -> None:
    print(f"{plain(text)}\n", end="", flush=True)  # in one write, since threads share the stream


def warn(text: object) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def print_json(value: Any, *, indent: int | None = 2) -> None:
    say(json.dumps(value, ensure_ascii=False, indent=indent, default=_as_json))


def _as_json(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)


def local_time(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else "never"
