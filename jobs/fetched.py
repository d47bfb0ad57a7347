"""The fingerprint of a stored page. It is added after the commit, so it only ever skips what the database knows."""


def fingerprint(site_id: int, key: str) -> str:
    return f"{site_id} {key}"
