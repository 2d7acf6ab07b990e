"""An HTTP server on a free loopback port, for as long as the process lives."""

import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def start_server(content_type: str, respond: Callable[[str, bytes], str | None]) -> str:
    """Returns the host and port. `respond` gets a request's path and body, and gives None for a 404."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = respond(self.path, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write((body or "").encode())

        do_POST = do_GET

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"127.0.0.1:{server.server_port}"
