"""gRPC-Web over HTTP/1.1, as the web Viewer speaks it."""

import struct

import httpx
import pytest

from e2e.support.recordings import urls
from e2e.support.wire import SERVICE, message, to_table

ORIGIN = "http://localhost:9090"
TRAILERS_FLAG = 0x80


@pytest.fixture
def browser(sediment):
    base = sediment.http + SERVICE
    with httpx.Client(base_url=base, headers={"Origin": ORIGIN}, trust_env=False) as client:
        yield client


def call(browser, rpc, request, entry=None):
    """Returns the replies' bytes and the gRPC status, which may be a trailer or a header."""
    body = request.SerializeToString()
    headers = {"Content-Type": "application/grpc-web+proto", "X-Grpc-Web": "1"}
    if entry:
        headers["x-rerun-entry-id"] = entry
    response = browser.post(rpc, content=struct.pack(">BI", 0, len(body)) + body, headers=headers)
    assert (response.status_code, response.http_version) == (200, "HTTP/1.1")
    assert response.headers["content-type"].startswith("application/grpc-web")
    assert response.headers["access-control-allow-origin"] == ORIGIN

    replies, rest = [], response.content
    while rest:
        flags, length = struct.unpack_from(">BI", rest)
        frame, rest = rest[5 : 5 + length], rest[5 + length :]
        if flags & TRAILERS_FLAG:
            trailers = dict(line.split(":", 1) for line in frame.decode().splitlines())
            return replies, int(trailers["grpc-status"])
        replies.append(frame)
    # A page reads only the headers that the server exposes.
    assert "grpc-status" in response.headers["access-control-expose-headers"].lower()
    return replies, int(response.headers["grpc-status"])


def test_the_preflight_allows_the_viewers_headers(browser):
    wanted = ["content-type", "x-grpc-web", "x-rerun-entry-id", "x-rerun-client-version"]
    headers = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": ",".join(wanted),
    }

    response = browser.options("FindEntries", headers=headers)

    assert response.is_success
    assert response.headers["access-control-allow-origin"] == ORIGIN
    assert "POST" in response.headers["access-control-allow-methods"]
    allowed = response.headers["access-control-allow-headers"].lower()
    assert all(header in allowed for header in wanted)


def test_a_unary_call(browser, dataset, name):
    request = message("FindEntriesRequest")(filter={"name": name})

    [reply], status = call(browser, "FindEntries", request)

    assert status == 0
    assert [entry.name for entry in message("EntriesReply").FromString(reply).entries] == [name]


def test_a_streaming_call_about_a_dataset(browser, dataset, folder):
    dataset.register(urls(folder.episode("a"), folder.episode("b"))).wait()

    request = message("ScanSegmentsRequest")()
    replies, status = call(browser, "ScanSegmentTable", request, str(dataset.id))

    assert status == 0
    table = to_table(map(message("BatchReply").FromString, replies))
    assert sorted(table["rerun_segment_id"].to_pylist()) == ["a", "b"]


def test_a_failure_carries_its_status(browser):
    not_found = 5

    result = call(browser, "ScanSegmentTable", message("ScanSegmentsRequest")(), "1" * 32)

    assert result == ([], not_found)
