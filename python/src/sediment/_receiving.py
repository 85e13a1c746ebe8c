"""Rows out of a reply."""

from collections.abc import Iterator

import pyarrow as pa
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError

from sediment._errors import UnavailableError
from sediment._http import Api, Body, Query
from sediment._sending import ARROW_STREAM, PIECE_BYTES

_ACCEPT_ARROW = {"Accept": ARROW_STREAM}


def fetch_rows(
    api: Api, path: str, query: Query | None = None, body: Body | None = None, *, stream: bool
) -> pa.Table | pa.RecordBatchReader:
    method = "GET" if body is None else "POST"
    download = Download(api.call(method, path, query, body, _ACCEPT_ARROW, stream=True))
    if stream:
        reader = pa.ipc.open_stream(download)
        return pa.RecordBatchReader.from_batches(reader.schema, _batches(reader, download))
    with download:
        table = pa.ipc.open_stream(download.whole_if_small()).read_all()
        download.finish()
    return table


def _batches(reader: pa.RecordBatchReader, download: "Download") -> Iterator[pa.RecordBatch]:
    with download:
        yield from reader
        download.finish()


class Download:
    """A reply's body, as a file that Arrow can read. One that was broken off raises."""

    def __init__(self, reply: BaseHTTPResponse) -> None:
        self._reply = reply

    def __enter__(self) -> "Download":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def closed(self) -> bool:
        return self._reply.closed

    def close(self) -> None:
        """Hangs up if some of the body is unread, which ends the server's work on it."""
        self._reply.close()
        self._reply.release_conn()

    def whole_if_small(self) -> "pa.Buffer | Download":
        size = self._reply.length_remaining
        return self.read(size) if size is not None and size <= PIECE_BYTES else self

    def read(self, size: int) -> pa.Buffer:
        """Fills aligned memory of Arrow's own, which the batches then use as it is."""
        buffer = pa.allocate_buffer(size)
        view = memoryview(buffer).cast("B")
        filled = 0
        try:
            while filled < size and (count := self._reply.readinto(view[filled:][:PIECE_BYTES])):
                filled += count
        except HTTPError as cause:
            raise UnavailableError(
                "The reply was broken off, so the result is incomplete. "
                "Try again, and see the server's log for the cause."
            ) from cause
        return buffer.slice(0, filled)

    def finish(self) -> None:
        """Reads past Arrow's last message, since only HTTP's own end shows that all went well."""
        self.read(1)
