"""Serving a fixed set of answers on a free loopback port."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Reply:
    """What the server answers for one path."""

    body: str = ""
    status: int = 200
    content_type: str = "text/html"
    location: str | None = None


@contextmanager
def serving(site: Callable[[str], Mapping[str, Reply]]) -> Iterator[str]:
    """Serve what `site` gives for its own origin, by path; yields the URL of the home page."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            reply = replies.get(self.path, Reply("<h1>Not found</h1>", 404))
            self.send_response(reply.status)
            self.send_header("Content-Type", f"{reply.content_type}; charset=utf-8")
            if reply.location:
                self.send_header("Location", reply.location)
            self.end_headers()
            self.wfile.write(reply.body.encode())

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        replies = site(origin)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"{origin}/"
        finally:
            server.shutdown()
