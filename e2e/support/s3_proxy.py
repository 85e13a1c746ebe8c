"""A loopback proxy in front of the test's S3 server, which can hold a commit or go away."""

import contextlib
import http.client
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from e2e.support.waiting import PATIENCE_SECONDS
from harness.process import HOST


@dataclass
class Hold:
    """Stops the next PUT of a manifest below a path: before S3 has it, or before its answer."""

    path: str
    stored: bool
    reached: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)
    status: int | None = None

    def wait(self):
        self.reached.set()
        self.released.wait(5 * PATIENCE_SECONDS)


class S3Proxy(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, s3):
        super().__init__((HOST, 0), _Forwarder)
        self.upstream = s3.endpoint.removeprefix("http://")
        self.env = s3.env() | {"SEDIMENT_S3_ENDPOINT": f"http://{HOST}:{self.server_port}"}
        self.down = False
        self.dropped = 0
        self._holds = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def hold_commit(self, table, *, stored):
        self._holds.append(Hold(table.storage_url.removeprefix("s3:/"), stored))
        return self._holds[-1]

    def find_hold(self, method, path):
        if method == "PUT" and path.endswith(".manifest"):
            for hold in self._holds:
                if path.startswith(hold.path) and not hold.reached.is_set():
                    return hold
        return None

    def server_close(self):
        for hold in self._holds:
            hold.released.set()
        self.shutdown()
        super().server_close()


class _Forwarder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # The tests kill the other end.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.down:
            self.server.dropped += 1
            self.close_connection = True
            return
        hold = self.server.find_hold(self.command, self.path)
        if hold and not hold.stored:
            hold.wait()
        with contextlib.closing(http.client.HTTPConnection(self.server.upstream)) as s3:
            # The signature covers the Host header, so that stays as it is.
            s3.request(self.command, self.path, body or None, dict(self.headers))
            answer = s3.getresponse()
            content = answer.read()
        if hold:
            hold.status = answer.status
            hold.wait()
        self.send_response_only(answer.status)
        for name, value in answer.getheaders():
            if name.lower() != "transfer-encoding":
                self.send_header(name, value)
        if answer.getheader("Content-Length") is None:
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = forward
