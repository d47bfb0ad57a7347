"""Short stable names for values. They are stored, so the function may never change."""

import hashlib


def digest(*parts: object) -> str:
    return hashlib.sha256("\x1f".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()[:32]
