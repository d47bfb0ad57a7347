"""Connections through a SOCKS proxy."""

import socket
from urllib.parse import unquote, urlsplit

import socks

from monitor.fetch.routes import Route
from monitor.fetch.sockets import TimedSocket, attempt, look_up, new_socket, permitted_addresses

_RESOLVED_BY_PROXY = ("socks4a", "socks5h")


class _TimedSocksSocket(TimedSocket, socks.socksocket):
    pass


def connect_through(proxy_url: str, route: Route) -> socket.socket:
    proxy = urlsplit(proxy_url)
    version = socks.SOCKS4 if proxy.scheme.startswith("socks4") else socks.SOCKS5
    if proxy.scheme in _RESOLVED_BY_PROXY:
        target = route.host.strip("[]")
    else:
        target = str(min(permitted_addresses(route), key=lambda address: address.version))
    try:
        address = min(look_up(proxy.hostname or ""), key=lambda address: address.version)
    except socket.gaierror as error:
        raise socks.ProxyError("its name was not found") from error
    sock = new_socket(_TimedSocksSocket, address, attempt.deadline.check())
    user, password = (unquote(part) if part else None for part in (proxy.username, proxy.password))
    sock.set_proxy(version, str(address), proxy.port or 1080, True, user, password)
    sock.connect((target, route.port))  # closes the socket if it fails
    return sock
