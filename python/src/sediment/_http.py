"""Calls to one server's REST API, with retries, and failures as `Error`s."""

import json
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from typing import Any, Self
from urllib.parse import quote, urlencode

import urllib3
from urllib3 import BaseHTTPResponse, HTTPConnectionPool, Retry
from urllib3.exceptions import ConnectTimeoutError, HTTPError, LocationValueError, MaxRetryError

from sediment._errors import Error, InvalidError, OutcomeUnknownError, UnavailableError, error_of

Query = Mapping[str, object]
"""A list repeats its parameter, and None leaves it out."""

_IDLE_CONNECTIONS = 64
_RANGE_NOT_SATISFIABLE = 416


@dataclass(frozen=True)
class Body:
    media_type: str
    content: bytes | Iterable[bytes | memoryview]
    """An iterator can be sent only once. Any other iterable starts again for each attempt."""
    size_bytes: int | None = None

    @classmethod
    def json(cls, **fields: object) -> Self:
        """A JSON object of the fields that are not None."""
        return cls.json_object({name: value for name, value in fields.items() if value is not None})

    @classmethod
    def json_object(cls, fields: Mapping[str, object]) -> Self:
        try:
            text = json.dumps(fields, allow_nan=False, default=_jsonable)
        except (TypeError, ValueError) as cause:
            raise InvalidError(f"An argument cannot be sent as JSON: {cause}.") from None
        return cls("application/json", text.encode())


def _jsonable(value: Any) -> object:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal | uuid.UUID):
        return str(value)
    # Arrays and scalars of NumPy and Arrow, and PyTorch's tensors.
    for method in ("tolist", "as_py"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"it is of type {type(value).__name__}")


def resource(*parts: str) -> str:
    """The path of a resource whose parts may hold any character."""
    for part in parts:
        # A URL resolves these away, and would then address some other resource.
        if part in ("", ".", ".."):
            raise InvalidError(f"'{part}' cannot be part of a URL. Use another name, or an id.")
    return "".join(f"/{quote(part, safe='')}" for part in parts)


class Api:
    """Safe to share among threads, to use after a fork and to pickle."""

    def __init__(self, url: str, token: str | None, timeout: float | None, retries: int) -> None:
        self._arguments = (url, token, timeout, retries)
        address = _parse_address(url)
        self.url = address.url.rstrip("/")
        self._root = f"{(address.path or '').rstrip('/')}/api/v1"
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._timeout = timeout
        self._pools: dict[int, HTTPConnectionPool] = {}
        self._retry_read = Retry(
            total=retries,
            allowed_methods=None,
            status_forcelist=[503],
            backoff_factor=0.1,
            backoff_max=5,
            backoff_jitter=0.1,
            raise_on_status=False,
        )
        self._retry_write = self._retry_read.new(status_forcelist=[503, 504])
        self._retry_connect = self._retry_read.new(read=0, status=0, other=0)

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), self._arguments

    def close(self) -> None:
        if pool := self._pools.pop(os.getpid(), None):
            pool.close()

    def get(self, path: str, query: Query | None = None) -> Any:
        """Returns the JSON of a resource."""
        return self.call("GET", path, query).json()

    def pages(self, path: str, field: str, query: Query | None = None) -> Iterator[Any]:
        """Yields the items of every page of a listing."""
        query = dict(query or {})
        while True:
            page = self.get(path, query)
            yield from page[field]
            if page["next"] is None:
                return
            query["after"] = page["next"]

    def write(
        self,
        method: str,
        path: str,
        request_id: str | None,
        query: Query | None = None,
        body: Body | None = None,
    ) -> Any:
        """Makes a change once, however often it has to be sent, and returns the reply's JSON."""
        if request_id is None:
            request_id = str(uuid.uuid4())
        elif not (request_id.isascii() and request_id.isprintable()):
            raise InvalidError("A request id must be printable ASCII, since it goes in a header.")
        headers = {"Idempotency-Key": request_id}
        try:
            reply = self._send(method, path, query, body, headers, self._retry_write, stream=False)
        except HTTPError as cause:
            error: Error = OutcomeUnknownError(
                f"{self.url} did not answer ({_reason(cause)}), so the write may or may not have "
                f"happened. Ask catalog.outcome('{request_id}'), or repeat it with that request_id."
            )
            if isinstance(_reason(cause), ConnectTimeoutError):
                error = self._unreachable(cause)
            error.request_id = request_id
            raise error from cause
        if reply.status >= 300:
            error = self._refusal(reply)
            error.request_id = request_id
            raise error
        return reply.json() if reply.data else None

    def call(
        self,
        method: str,
        path: str,
        query: Query | None = None,
        body: Body | None = None,
        headers: Mapping[str, str] | None = None,
        *,
        stream: bool = False,
    ) -> BaseHTTPResponse:
        """Makes a call that is harmless to repeat. With `stream`, the reply is still unread."""
        try:
            reply = self._send(method, path, query, body, headers, self._retry_read, stream=stream)
            if reply.status >= 300 and reply.status != _RANGE_NOT_SATISFIABLE:
                raise self._refusal(reply)
        except HTTPError as cause:
            raise self._unreachable(cause) from cause
        return reply

    def _send(
        self,
        method: str,
        path: str,
        query: Query | None,
        body: Body | None,
        headers: Mapping[str, str] | None,
        retry: Retry,
        *,
        stream: bool,
    ) -> BaseHTTPResponse:
        target = self._root + path
        if given := {name: value for name, value in (query or {}).items() if value is not None}:
            target += f"?{urlencode(given, doseq=True, quote_via=quote)}"
        headers = {**self._headers, **(headers or {})}
        content: Any = None
        if body is not None:
            headers["Content-Type"] = body.media_type
            if body.size_bytes is not None:
                headers["Content-Length"] = str(body.size_bytes)
            content = body.content
            if isinstance(content, Iterator):
                retry = self._retry_connect
            if not isinstance(content, bytes):
                content = _Guarded(content)
        try:
            return self._pool().urlopen(
                method, target, content, headers, retry, redirect=False, preload_content=not stream
            )
        except _SourceFailedError as wrapper:
            failure = wrapper.failure
        raise failure

    def _pool(self) -> HTTPConnectionPool:
        # A forked child must not talk on its parent's sockets. It also must not close that pool,
        # whose lock some thread of the parent may have held.
        process = os.getpid()
        if process not in self._pools:
            self._pools[process] = urllib3.connection_from_url(
                self.url, maxsize=_IDLE_CONNECTIONS, timeout=self._timeout
            )
        return self._pools[process]

    def _refusal(self, reply: BaseHTTPResponse) -> Error:
        if reply.headers.get("Content-Type", "").startswith("application/problem+json"):
            problem = reply.json()
            return error_of(problem["code"], problem["detail"])
        reply.drain_conn()
        return error_of(
            _CODES_BY_STATUS.get(reply.status, "INTERNAL"),
            f"{self.url} answered {reply.status} {reply.reason}, with no word from Sediment. "
            "Check the address, and any proxy on the way.",
        )

    def _unreachable(self, cause: HTTPError) -> Error:
        return UnavailableError(
            f"{self.url} did not answer ({_reason(cause)}). "
            "Check the address, and that `sediment serve` is running."
        )


_CODES_BY_STATUS = {
    401: "FORBIDDEN",
    403: "FORBIDDEN",
    413: "TOO_LARGE",
    414: "TOO_LARGE",
    502: "OUTCOME_UNKNOWN",
    503: "UNAVAILABLE",
    504: "OUTCOME_UNKNOWN",
}


def _reason(failure: HTTPError) -> Exception:
    return (failure.reason or failure) if isinstance(failure, MaxRetryError) else failure


def _parse_address(url: str) -> urllib3.util.Url:
    plain = url.removeprefix("rerun+").replace("rerun://", "https://", 1)
    refusal = InvalidError("That is not a server's address. Give one like http://127.0.0.1:51234.")
    try:
        address = urllib3.util.parse_url(plain if "://" in plain else f"http://{plain}")
    except LocationValueError:
        raise refusal from None
    if address.scheme not in ("http", "https") or not address.host or address.auth or address.query:
        raise refusal
    return address


class _SourceFailedError(Exception):
    def __init__(self, failure: Exception) -> None:
        self.failure = failure


@dataclass(frozen=True)
class _Guarded:
    """Carries a data source's exception past urllib3, which takes an OSError for the network's.

    The connection then closes with the body unfinished, and the server discards the write.
    """

    pieces: Iterable[bytes | memoryview]

    def __iter__(self) -> Iterator[bytes | memoryview]:
        try:
            yield from self.pieces
        except Exception as failure:
            raise _SourceFailedError(failure) from None
