"""One large binary value, read in ranges."""

import io
from typing import TYPE_CHECKING

from urllib3 import BaseHTTPResponse

from sediment._http import Api, Query

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class Blob(io.RawIOBase):
    """A read-only, seekable file. It stays at one version, and each read is one request."""

    def __init__(self, api: Api, path: str, query: Query) -> None:
        self._api = api
        self._path = path
        self._query = query
        self._position = 0
        probe = self._fetch(0, 1)
        whole = probe.headers.get("Content-Range", f"/{len(probe.data)}")
        self.size = int(whole.rpartition("/")[2])
        self.version = int(probe.headers["Sediment-Version"])
        self._query = {**query, "version": self.version, "at": None}

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self.size}
        if origins[whence] + offset < 0:
            raise OSError("A blob has no position before its start.")
        self._position = origins[whence] + offset
        return self._position

    def read(self, size: int | None = -1) -> bytes:
        if self.closed:
            raise ValueError("This blob is closed. Open it again.")
        end = self.size if size is None or size < 0 else min(self._position + size, self.size)
        if end <= self._position:
            return b""
        data = self._fetch(self._position, end).data
        self._position = end
        return data

    def readall(self) -> bytes:
        return self.read()

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer).cast("B")
        data = self.read(len(view))
        view[: len(data)] = data
        return len(data)

    def _fetch(self, start: int, end: int) -> BaseHTTPResponse:
        headers = {"Range": f"bytes={start}-{end - 1}"}
        return self._api.call("GET", self._path, self._query, headers=headers)
