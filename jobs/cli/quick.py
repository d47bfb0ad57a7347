"""Typer validates every value with pydantic, whose import is a fifth of a one-site check. Text needs no validating."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class _AsTyped:
    """Stands in for Typer's `RuntimeParam`. Should Typer stop asking for one, the command only starts more slowly."""

    convert: Callable[[Any], Any]

    def coerce(self, value: Any, **context: Any) -> Any:
        return None if value is None else self.convert(value)


def take_as_typed(parameter: Any) -> None:
    """For a flag, the config's path, or text."""
    if getattr(parameter, "is_flag", False):
        stand_in = _AsTyped(bool)
    else:
        stand_in = _AsTyped(Path if parameter.name == "config" else list if parameter.nargs == -1 else str)
    parameter.get_runtime_param = lambda: stand_in
