"""Names for sites and channels that the user has not named."""

import re
import zlib
from collections.abc import Container
from itertools import count
from urllib.parse import unquote

from monitor.urls import host_of

_LONGEST = 64
_TITLE_JOINT = r"\s+[-–—·»>/:]+\s+|\s*[|｜]\s*|(?<=[^\x00-\u2e7f])\s*[-–—_]+\s*|[-–—_]+(?=[^\x00-\u2e7f])"
_SAYS_NOTHING = {
    "",
    "home",
    "homepage",
    "home page",
    "index",
    "welcome",
    "untitled",
    "untitled document",
    "首页",
    "主页",
}


def name_for(url: str) -> str:
    """The address as people say it. It does not depend on the rest of the config, so it never changes by itself."""
    name = url.partition("://")[2].removeprefix("www.").rstrip("/")
    if "%" in name and (readable := unquote(name)).isprintable() and "\ufffd" not in readable:
        name = readable.strip()
    if len(name) > _LONGEST:
        name = f"{name[: _LONGEST - 9]}~{zlib.crc32(name.encode()):08x}"
    return name


def one_line(title: str) -> str:
    """Without colour codes and control characters. Joiners stay, since emoji and some scripts need them."""
    title = re.sub(r"\x1b\[[\d;]*m", "", title[:1000])
    return " ".join("".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in title).split())


def name_from_title(title: str) -> str:
    """A title's two ends, which are the column and its owner. Empty if the title says nothing."""
    parts = [part.strip(" -") for part in re.split(_TITLE_JOINT, one_line(title))]
    parts = [part for part in parts if part.lower() not in _SAYS_NOTHING]
    name = " - ".join(dict.fromkeys(parts[:1] + parts[-1:]))
    return name if len(name) <= _LONGEST else name[:_LONGEST].rsplit(" ", 1)[0].rstrip(" -")


def channel_name_for(url: str) -> str:
    """Such as "slack" or "tgram". Never a subdomain, which may be a secret."""
    scheme = url.partition("://")[0].lower()
    if scheme not in ("http", "https"):
        return scheme
    labels = [part for part in host_of(url.lower()).split(".")[:-1] if part not in ("com", "co", "org", "edu", "gov")]
    return labels[-1] if labels and labels[-1].isalpha() else "webhook"


def unused_name(wanted: str, taken: Container[str]) -> str:
    numbered = (f"{wanted}-{number}" for number in count(2))
    return wanted if wanted not in taken else next(name for name in numbered if name not in taken)
