"""An HTTP and SOCKS5 proxy on loopback. Whatever it is asked for, it connects to the one server it was given."""

import select
import socket
import socketserver
import threading
from base64 import b64encode
from contextlib import suppress

USER, PASSWORD = b"me", b"p@ss"
LOGIN = "me:p%40ss@"


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            client = self.request
            first = client.recv(2**16)
            forward = self.socks() if first.startswith(b"\x05") else self.http(first)
            if forward is not None:
                with socket.create_connection(self.server.upstream) as upstream:
                    upstream.sendall(forward)
                    _relay(client, upstream)

    def http(self, head):
        self.server.asked.append(head.partition(b" HTTP/")[0].decode("latin-1"))
        if b"Basic " + b64encode(USER + b":" + PASSWORD) not in head:
            return self.request.sendall(b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        if head.startswith(b"CONNECT"):
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            return b""
        return head

    def socks(self):
        client = self.request
        client.sendall(b"\x05\x02")
        if not client.recv(600).endswith(PASSWORD):
            return client.sendall(b"\x01\x01")
        client.sendall(b"\x01\x00")
        wanted = client.recv(600)
        self.server.asked.append(wanted[5:-2].decode() if wanted[3] == 3 else socket.inet_ntoa(wanted[4:8]))
        client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        return b""


def _relay(one, other):
    while True:
        for ready in select.select([one, other], [], [])[0]:
            if not (data := ready.recv(2**16)):
                return
            (other if ready is one else one).sendall(data)


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, upstream, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.upstream, self.asked = upstream.server_address, []
        self.address = "{}:{}".format(*self.server_address)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()
