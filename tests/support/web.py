"""Web servers on loopback, for the tests of fetching."""

import base64
import http.server
import select
import socket
import threading
import time
from contextlib import suppress

from pages import page

PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
PROSE = (
    "<p>The Harbour plan keeps every invoice for seven years, and exports them whenever you ask."
    " Most of our customers are small workshops with one bookkeeper and no time to spare.</p>"
)
OFFER = (
    f"<main><article><h1>Harbour plan</h1>{PROSE}"
    "<p>The plan costs <span class='a1'>$49</span> $29* a month.</p>"
    f"{PROSE.replace('invoice', 'receipt')}</article></main>"
    "<footer><p>* For the first year only. Renews at the full price.</p></footer>"
)
STRIKE = ".a1 { text-decoration: line-through }"


def offer(*sheets, body=""):
    links = "".join(f"<link rel='stylesheet' href='{sheet}'>" for sheet in sheets)
    return page(OFFER.replace("</article>", f"{body}</article>"), f"<title>Plan</title>{links}")


def answer(body="", kind="text/html", status=200, **headers):
    """A route that always gives this answer. An underscore in a header's name is a hyphen."""
    data = body.encode() if isinstance(body, str) else body

    def send(request):
        request.send_response(status)
        for name, value in {"content_type": kind, "content_length": len(data), **headers}.items():
            if value is not None:
                request.send_header(name.replace("_", "-"), value)
        request.end_headers()
        request.wfile.write(data)

    return send


def css(text):
    return answer(text, "text/css")


def redirect(location, **headers):
    return answer(status=302, location=location, **headers)


def in_turn(*routes):
    remaining = iter(routes)
    return lambda request: next(remaining)(request)


def drip(start):
    """A route that sends these bytes, then one more every 50 ms until the client hangs up."""

    def send(request):
        request.wfile.write(start)
        for _ in range(1200):
            request.wfile.write(b"a")
            time.sleep(0.05)

    return send


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.time = time.monotonic()
        self.server.requests.append(self)
        route = self.server.routes.get(self.path.partition("?")[0], answer("Gone", status=404))
        with suppress(OSError):
            (route if callable(route) else answer(route))(self)

    do_POST = do_GET

    def do_CONNECT(self):
        """As a proxy, it tunnels to this machine alone."""
        self.server.requests.append(self)
        with socket.create_connection(("127.0.0.1", int(self.path.rpartition(":")[2]))) as far:
            self.send_response(200)
            self.end_headers()
            others = {far: self.connection, self.connection: far}
            with suppress(OSError):
                while data := (ready := select.select(others, (), ())[0][0]).recv(65536):
                    others[ready].sendall(data)

    def log_message(self, *_):
        pass


class Site(http.server.ThreadingHTTPServer):
    """`routes` maps a path to HTML, or to a function that answers the request."""

    request_queue_size = 64

    def __init__(self, host="127.0.0.1", port=0, tls=None):
        super().__init__((host, port), _Handler)
        self.routes, self.requests, self.connections = {}, [], 0
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_bind(self):
        """`HTTPServer` would look up the address's name."""
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def paths(self):
        return [request.path for request in self.requests]
