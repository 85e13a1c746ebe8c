"""The client against a scripted server, for the faults that a real one has only by accident."""

import contextlib
import json
import pickle
import socket
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pyarrow as pa
import pytest

import sediment

ROWS = pa.table({"id": range(100_000)})
ENTRY = {"id": "1", "name": "t", "kind": "table", "created_at": "2026-01-02T03:04:05.123456789Z"}
HANG_UP = b""


def reply(status, body, media_type="application/json"):
    content = json.dumps(body).encode()
    head = f"HTTP/1.1 {status} X\r\nContent-Type: {media_type}\r\nContent-Length: {len(content)}"
    return head.encode() + b"\r\n\r\n" + content


def problem(status, code):
    return reply(status, {"code": code, "detail": "Why."}, "application/problem+json")


def arrow_messages():
    schema, batch = ROWS.schema.serialize(), ROWS.to_batches()[0].serialize()
    return [schema.to_pybytes(), batch.to_pybytes(), b"\xff\xff\xff\xff\0\0\0\0"]


def chunked(chunks):
    head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
    return head + b"".join(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in chunks)


@dataclass
class Request:
    headers: dict
    body: bytes | None
    """None if the client left it unfinished."""


class Scripted(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        request = Request(self.headers, self.body())
        self.server.requests.append(request)
        self.server.arrived.release()
        answer = HANG_UP if request.body is None else self.server.replies.pop(0)
        self.wfile.write(answer)
        self.close_connection = answer == HANG_UP or b"Connection: close" in answer

    do_GET = do_POST = answer

    def body(self):
        if "Transfer-Encoding" not in self.headers:
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while line := self.rfile.readline():
            chunks.append(self.rfile.read(int(line, 16) + 2)[:-2])
            if not chunks[-1]:
                return b"".join(chunks)
        return None


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.replies, server.requests, server.arrived = [], [], threading.Semaphore(0)
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def table(server):
    server.replies.append(reply(200, ENTRY))
    with sediment.connect(f"rerun+{server.url}", token="secret", retries=2) as catalog:
        table = catalog.get_table("t")
        server.requests.clear()
        server.arrived.acquire()
        yield table


@pytest.mark.parametrize("fault", [HANG_UP, problem(503, "UNAVAILABLE"), problem(504, "X")])
@pytest.mark.parametrize("rows", [ROWS, ROWS.slice(0, 2)], ids=["large", "small"])
def test_a_write_is_sent_again_whole_under_one_id(server, table, fault, rows):
    server.replies += [fault, reply(200, {"version": 4})]
    assert table.append(rows) == 4
    first, second = server.requests
    assert first.headers["Idempotency-Key"] == second.headers["Idempotency-Key"] is not None
    assert pa.ipc.open_stream(second.body).read_all() == rows


@pytest.mark.parametrize("fault", [HANG_UP, problem(504, "OUTCOME_UNKNOWN")])
def test_a_stream_is_never_sent_again(server, table, fault):
    server.replies.append(fault)
    with pytest.raises(sediment.OutcomeUnknownError) as caught:
        table.append(ROWS.to_reader())
    [request] = server.requests
    assert caught.value.request_id == request.headers["Idempotency-Key"]


@pytest.mark.parametrize("failure", [ValueError, BrokenPipeError, TimeoutError, KeyboardInterrupt])
def test_a_source_that_raises_leaves_the_request_unfinished(server, table, failure):
    def batches():
        yield from ROWS.to_batches(1000)
        raise failure("The source broke.")

    with pytest.raises(failure, match="The source broke"):
        table.append(batches())
    server.arrived.acquire()
    assert [request.body for request in server.requests] == [None]


@pytest.mark.parametrize("stream", [False, True])
def test_only_a_reply_that_ends_properly_is_a_result(server, table, stream):
    def read_all(answer):
        server.replies.append(answer)
        rows = table.read(stream=stream)
        return rows.read_all() if stream else rows

    messages = arrow_messages()
    assert read_all(chunked([*messages, b""])) == ROWS
    for cut in [*(chunked(messages[:count]) for count in range(4)), chunked(messages)[:5000]]:
        with pytest.raises(sediment.UnavailableError, match="broken off"):
            read_all(cut)


def test_each_code_has_its_exception_which_survives_pickling(server, table):
    server.replies += [problem(412, "PRECONDITION_FAILED"), problem(418, "NEWER")]
    with pytest.raises(sediment.PreconditionFailedError, match="Why") as caught:
        table.append(ROWS, request_id="mine")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.code, copy.request_id) == (caught.type, "PRECONDITION_FAILED", "mine")
    with pytest.raises(sediment.Error) as caught:
        table.read()
    assert caught.value.code == "NEWER"


def test_a_redirect_takes_the_token_nowhere(server, table):
    server.replies.append(
        f"HTTP/1.1 307 X\r\nLocation: {server.url}/x\r\nContent-Length: 0\r\n\r\n".encode()
    )
    with pytest.raises(sediment.Error, match="307"):
        table.read()
    assert [request.headers["Authorization"] for request in server.requests] == ["Bearer secret"]


def test_a_write_that_reached_no_server_is_known_not_to_have_happened():
    with contextlib.closing(socket.socket()) as deaf:
        deaf.bind(("127.0.0.1", 0))
        catalog = sediment.connect(f"127.0.0.1:{deaf.getsockname()[1]}", retries=0)
        with pytest.raises(sediment.UnavailableError, match="sediment serve"):
            catalog.create_dataset("drives")


@pytest.mark.parametrize("url", ["ftp://127.0.0.1", "http://", "http://me:secret@127.0.0.1", ":x"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(sediment.InvalidError, match="not a server's address"):
        sediment.connect(url)


@pytest.mark.parametrize(
    "call",
    [
        lambda table: table.read(columns=[]),
        lambda table: table.read(where=" "),
        lambda table: table.delete_rows(),
        lambda table: table.delete_rows(""),
        lambda table: table.delete_rows([1, 2]),
        lambda table: table.delete_rows(keys="abc"),
        lambda table: table.drop_column(".."),
    ],
)
def test_nothing_never_means_everything(server, table, call):
    with pytest.raises(sediment.InvalidError):
        call(table)
    assert server.requests == []
