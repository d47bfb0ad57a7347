"""Older Hanweb: a script fills parallel arrays, `urls[i]='…';headers[i]='…';year[i]='…'`, and writes the rows."""

import re
from html import escape

from monitor.read.builders.builder import Builder

_ENTRY = re.compile(r"""\b(urls|headers|year|month|day)\[i\]\s?=\s?(?:'((?:[^'\\\n]|\\.)*)'|"((?:[^"\\\n]|\\.)*)")""")
_TAG = re.compile(r"<[^<>]*>")


def expand(source: str) -> str | None:
    start = source.find("urls[i]")
    end = source.find("</script>", start) if start >= 0 else -1
    if end < 0:
        return None
    records: list[dict[str, str]] = []
    for name, single, double in _ENTRY.findall(source, start):
        if name == "urls" or not records:
            records.append({})
        records[-1][name] = re.sub(r"\\(.)", r"\1", single or double)
    rows = "".join(_row(record) for record in records if record.get("urls") and record.get("headers"))
    end += len("</script>")
    return f'{source[:end]}<ul class="hanweb">{rows}</ul>{source[end:]}' if rows else None


def _row(record: dict[str, str]) -> str:
    day = "-".join(record[part] for part in ("year", "month", "day") if record.get(part))
    title = _TAG.sub("", record["headers"]).replace("<", "&lt;")
    return f'<li><a href="{escape(record["urls"])}">{title}</a><span>{escape(day)}</span></li>'


BUILDER = Builder("Hanweb arrays", expand=expand)
