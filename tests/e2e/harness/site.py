"""A web site on loopback for the crawler to visit."""

import contextlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Visit(NamedTuple):
    path: str
    headers: dict
    time: float


class Site:
    """`pages` maps a path to a body, to (status, headers, body), or to a function of the Visit that gives either."""

    def __init__(self):
        self.pages = {}
        self.visits = []
        self.closing = threading.Event()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                visit = Visit(self.path, dict(self.headers), time.monotonic())
                site.visits.append(visit)
                page = site.pages.get(self.path, (404, {}, ""))
                page = page(visit) if callable(page) else page
                status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
                body = body.encode() if isinstance(body, str) else body
                with contextlib.suppress(ConnectionError):
                    self.send_response(status)
                    for name, value in ({"Content-Length": len(body)} | headers).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.socket.listen(128)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def visits_to(self, path):
        return [visit for visit in self.visits if visit.path == path]

    def hang(self, _visit):
        """A page that does not answer while the site is open."""
        self.closing.wait()
        return ""

    def close(self):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()


def rss(*titles, site="https://example.com"):
    items = (f"<item><title>{title}</title><link>{site}/{title.replace(' ', '-')}</link></item>" for title in titles)
    return f"<rss><channel><title>Harbour Wire</title>{''.join(items)}</channel></rss>"
