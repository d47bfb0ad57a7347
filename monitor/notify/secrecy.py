"""Keeps a channel's address and secret out of errors and logs."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from urllib.parse import quote, unquote

from monitor.config.settings import Channel

_SHORTEST_TOKEN = 6
_NO_SECRET = frozenset({"webhook", "webhooks", "services", "message", "cgi-bin", "open-apis", "sendMessage"})
_ADDRESS = re.compile(r"[^:]*://(?:(?P<login>[^/]*)@)?(?P<host>[^/?#]*)(?P<rest>.*)", re.DOTALL)
_sending = ContextVar("sending", default=False)


def redact(text: str, channel: Channel) -> str:
    """A receiver's refusal often quotes the request."""
    secrets = {channel.secret or "", *_secrets_in(channel.url), *_secrets_in(channel.proxy or "")}
    forms = {form for secret in secrets for form in (secret, unquote(secret), quote(secret, safe="")) if form}
    for form in sorted(forms, key=len, reverse=True):
        text = re.sub(re.escape(form), "***", text, flags=re.IGNORECASE)
    return text


def _secrets_in(url: str) -> Iterator[str]:
    if not (match := _ADDRESS.fullmatch(url)):
        return
    login, host, rest = match["login"] or "", match["host"], match["rest"]
    yield login.partition(":")[2]
    # Many Apprise URLs have a token where the host would be.
    is_host = url.lower().startswith("http") or "." in host
    values = re.sub(r"(?<=[?&])[^=&]*=", "", rest)
    parts = [rest, *re.split(r"[/?#:@&]", f"{login}/{'' if is_host else host}/{values}")]
    yield from (part for part in parts if len(part) >= _SHORTEST_TOKEN and part not in _NO_SECRET)


@contextmanager
def unlogged() -> Iterator[None]:
    """urllib3 logs the path of each request, which for most services holds the token."""
    for name in ("connection", "connectionpool", "poolmanager", "response", "util.retry"):
        logging.getLogger(f"urllib3.{name}").addFilter(_is_not_ours)
    token = _sending.set(True)
    try:
        yield
    finally:
        _sending.reset(token)


def _is_not_ours(record: logging.LogRecord) -> bool:
    return not _sending.get()
