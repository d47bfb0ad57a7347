"""The cookies of one check."""

import threading
from http.client import HTTPMessage
from http.cookiejar import CookieJar
from typing import Any

import requests
from requests.cookies import MockRequest, MockResponse

_MAX_COOKIES = 300


class Cookies:
    """Most checks end after one request, so a Set-Cookie header is parsed only when another request follows."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._unparsed: list[tuple[str, list[str]]] = []
        self._jar: CookieJar | None = None

    def receive(self, url: str, set_cookie: list[str]) -> None:
        with self._lock:
            self._unparsed.append((url, set_cookie))

    def adopt(self, url: str, header: str) -> None:
        """Takes over what a browser's Cookie header holds and we do not: the cookies that scripts have set."""
        held = self.for_url(url)
        if changed := {name: value for name, value in parse_cookie_header(header).items() if held.get(name) != value}:
            self.receive(url, [f"{name}={value}; Path=/" for name, value in changed.items()])

    def for_url(self, url: str) -> dict[str, str]:
        if self._jar is None and not self._unparsed:
            return {}
        with self._lock:
            if self._jar is None or len(self._jar) > _MAX_COOKIES:
                self._jar = CookieJar()
            for source, set_cookie in self._unparsed:
                headers = HTTPMessage()
                for value in set_cookie[:_MAX_COOKIES]:
                    headers["Set-Cookie"] = value
                self._jar.extract_cookies(MockResponse(headers), _mocked(source))  # type: ignore[arg-type]
            self._unparsed.clear()
            request = _mocked(url)
            self._jar.add_cookie_header(request)
        return parse_cookie_header(request.get_new_headers().get("Cookie", ""))


def parse_cookie_header(header: str) -> dict[str, str]:
    """Of two cookies with one name the first counts, as it does for most servers."""
    cookies: dict[str, str] = {}
    for pair in filter(None, map(str.strip, header.split(";"))):
        name, _, value = pair.partition("=")
        cookies.setdefault(name, value)
    return cookies


def _mocked(url: str) -> Any:
    """A request as `http.cookiejar` expects one."""
    request = requests.PreparedRequest()
    request.url = url
    request.prepare_headers(None)
    return MockRequest(request)
