"""A proxy in front of the real server, into which a test injects faults."""

import threading
import time
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from feed import SERVER

LOSE_REPLY = "lose the reply"


class FaultyProxy(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults = []
        """One for each coming request: LOSE_REPLY, or a status and headers to answer with."""
        self.is_down = False
        self.arrivals = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.arrivals.append(time.monotonic())
        fault = (502, {}) if self.server.is_down else self.server.faults and self.server.faults.pop(0)
        if isinstance(fault, tuple):
            self._answer(*fault)
            return
        upstream = HTTPConnection(SERVER.removeprefix("http://"))
        upstream.request(self.command, self.path, body, dict(self.headers))
        reply = upstream.getresponse()
        content = reply.read()
        upstream.close()
        if fault != LOSE_REPLY:
            self._answer(reply.status, {"content-type": reply.getheader("content-type", "")}, content)

    do_GET = do_POST

    def _answer(self, status, headers, content=b"{}"):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
