"""Tables: versioned rows."""

import base64
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time
from typing import Any, Literal, TypeVar

import pyarrow as pa

from sediment._arguments import Names, as_of, predicate, selection
from sediment._blob import Blob
from sediment._entry import Entry
from sediment._errors import InvalidError
from sediment._http import Api, Body, Query, resource
from sediment._receiving import fetch_rows
from sediment._records import Maintenance, TableInfo, Version, parse
from sediment._sending import Data, rows_body

Keys = Iterable[Any]
"""Values of a single key, tuples or dicts for a composite one, or a table of the key's columns."""

_Result = TypeVar("_Result")


class Table(Entry):
    """Writes return the new version, and are whole or absent.

    A write with `expected_version` is refused if the table has moved on. One that repeats a
    `request_id` gets the first one's result, and changes nothing.

    Reads see the current version, or the one that `version` or the time `at` picks. They return a
    `pyarrow.Table`, or with `stream=True` a `pyarrow.RecordBatchReader`.
    """

    def __init__(self, api: Api, json: Any) -> None:
        super().__init__(api, json)
        self._path = resource("tables", self.id)
        self._key_schema: pa.Schema | None = None

    def info(self, *, version: int | None = None, at: datetime | None = None) -> TableInfo:
        return parse(TableInfo, self._api.get(self._path, as_of(version, at)))

    @property
    def storage_url(self) -> str:
        """Where the Lance dataset is."""
        return self.info().url

    def arrow_schema(self, *, version: int | None = None, at: datetime | None = None) -> pa.Schema:
        return self.read(limit=0, version=version, at=at).schema

    def versions(self) -> list[Version]:
        """The retained versions, oldest first."""
        return parse(list[Version], self._api.pages(f"{self._path}/versions", "versions"))

    def read(
        self,
        columns: Names | None = None,
        where: str | None = None,
        version: int | None = None,
        *,
        at: datetime | None = None,
        offset: int | None = None,
        limit: int | None = None,
        stream: bool = False,
    ) -> pa.Table | pa.RecordBatchReader:
        """The rows for which the SQL condition `where` holds."""
        query = {
            **_view(columns, version, at),
            "where": None if where is None else predicate(where),
            "offset": offset,
            "limit": limit,
        }
        return fetch_rows(self._api, f"{self._path}/rows", query, stream=stream)

    def to_arrow_reader(self) -> pa.RecordBatchReader:
        return self.read(stream=True)

    def take(
        self,
        positions: Iterable[int],
        columns: Names | None = None,
        version: int | None = None,
        *,
        at: datetime | None = None,
        stream: bool = False,
    ) -> pa.Table | pa.RecordBatchReader:
        """The rows at these positions, in this order."""
        body = Body.json(positions=positions if hasattr(positions, "tolist") else list(positions))
        query = _view(columns, version, at)
        return fetch_rows(self._api, f"{self._path}/take", query, body, stream=stream)

    def get(
        self,
        keys: Keys,
        columns: Names | None = None,
        version: int | None = None,
        *,
        at: datetime | None = None,
        stream: bool = False,
    ) -> pa.Table | pa.RecordBatchReader:
        """The rows with these keys, in this order. Keys that are not there are left out."""
        query = _view(columns, version, at)

        def fetch(body: Body) -> pa.Table | pa.RecordBatchReader:
            return fetch_rows(self._api, f"{self._path}/get", query, body, stream=stream)

        return self._with_keys(keys, as_of(version, at), fetch)

    def open_blob(
        self,
        column: str,
        *,
        key: object = None,
        position: int | None = None,
        version: int | None = None,
        at: datetime | None = None,
    ) -> Blob:
        """One value of a blob column, as a file. Give the row's key, or else its position."""
        parts = None if key is None else [_text(part) for part in _key_parts(key)]
        query = {"key": parts, "position": position, **as_of(version, at)}
        return Blob(self._api, self._path + resource("blobs", column), query)

    def append(
        self, data: Data, *, expected_version: int | None = None, request_id: str | None = None
    ) -> int:
        """Adds rows. A key that the table has already is refused."""
        body = rows_body(data, self.arrow_schema)
        return self._write("POST", "/rows", body, expected_version, request_id, "append")

    def overwrite(
        self, data: Data, *, expected_version: int | None = None, request_id: str | None = None
    ) -> int:
        """Replaces all rows, and keeps the schema."""
        body = rows_body(data, self.arrow_schema)
        return self._write("POST", "/rows", body, expected_version, request_id, "overwrite")

    def upsert(
        self, data: Data, *, expected_version: int | None = None, request_id: str | None = None
    ) -> int:
        """Replaces the rows that have these keys, and adds the others."""
        body = rows_body(data, self.arrow_schema, same_keys=True)
        return self._write("POST", "/rows", body, expected_version, request_id, "upsert")

    def update_rows(
        self, data: Data, *, expected_version: int | None = None, request_id: str | None = None
    ) -> int:
        """Sets some columns of the rows with these keys. Keys that are not there are ignored."""
        body = rows_body(data, self.arrow_schema, same_keys=True)
        return self._write("POST", "/rows", body, expected_version, request_id, "update")

    def delete_rows(
        self,
        where: str | None = None,
        *,
        keys: Keys | None = None,
        expected_version: int | None = None,
        request_id: str | None = None,
    ) -> int:
        """Removes the rows for which the SQL condition `where` holds, or those with these keys."""
        if where is not None and keys is None:
            body = Body.json(where=predicate(where))
            return self._write("POST", "/delete", body, expected_version, request_id)
        if keys is not None and where is None:
            body = _keys_body(keys, lambda: self._fetch_key_schema({}))
            return self._write("POST", "/rows", body, expected_version, request_id, "delete")
        raise InvalidError("Give either `where` or `keys`. To remove every row, use where='true'.")

    def add_columns(
        self, data: Data, *, expected_version: int | None = None, request_id: str | None = None
    ) -> int:
        """Adds nullable columns, from a `pyarrow.Schema` or from rows that also hold the key."""
        body = rows_body(data, lambda: self._fetch_key_schema({}))
        return self._write("POST", "/columns", body, expected_version, request_id)

    def backfill(
        self, data: Data, *, expected_version: int | None = None, request_id: str | None = None
    ) -> int:
        """Like `update_rows`, but rewrites these columns and no others. Best for most of them."""
        body = rows_body(data, self.arrow_schema, same_keys=True)
        return self._write("PUT", "/columns", body, expected_version, request_id)

    def rename_column(
        self,
        column: str,
        name: str,
        *,
        expected_version: int | None = None,
        request_id: str | None = None,
    ) -> int:
        path = resource("columns", column)
        return self._write("PATCH", path, Body.json(name=name), expected_version, request_id)

    def drop_column(
        self, column: str, *, expected_version: int | None = None, request_id: str | None = None
    ) -> int:
        path = resource("columns", column)
        return self._write("DELETE", path, None, expected_version, request_id)

    def create_index(
        self,
        column: str,
        kind: Literal["btree", "bitmap"] = "btree",
        *,
        request_id: str | None = None,
    ) -> None:
        """Speeds up conditions on a column. A bitmap suits one with few distinct values."""
        path = self._path + resource("indexes", column)
        self._api.write("PUT", path, request_id, body=Body.json(kind=kind))

    def drop_index(self, column: str, *, request_id: str | None = None) -> None:
        self._api.write("DELETE", self._path + resource("indexes", column), request_id)

    def maintain(self, *, request_id: str | None = None) -> Maintenance:
        """Compacts the table and refreshes its indexes now. No row or version changes."""
        [report] = self._api.write("POST", f"{self._path}/maintain", request_id)["tables"]
        return parse(Maintenance, report)

    def _write(
        self,
        method: str,
        path: str,
        body: Body | None,
        expected_version: int | None,
        request_id: str | None,
        mode: str | None = None,
    ) -> int:
        query = {"mode": mode, "expected_version": expected_version}
        return int(self._api.write(method, self._path + path, request_id, query, body)["version"])

    def _with_keys(self, keys: Keys, when: Query, send: Callable[[Body], _Result]) -> _Result:
        """Saves a request by remembering the key's columns, which only a rename can change."""
        if isinstance(keys, Iterable) and iter(keys) is keys and not _is_tabular(keys):
            keys = list(keys)
        if (remembered := self._key_schema) is not None and not _is_tabular(keys):
            try:
                return send(_keys_body(keys, lambda: remembered))
            except InvalidError:
                if self._fetch_key_schema(when) == remembered:
                    raise
        return send(_keys_body(keys, lambda: self._fetch_key_schema(when)))

    def _fetch_key_schema(self, when: Query) -> pa.Schema:
        key = self._api.get(self._path, when)["key"]
        query = {"column": key, "limit": 0, **when}
        schema = fetch_rows(self._api, f"{self._path}/rows", query, stream=False).schema
        self._key_schema = schema = schema if key else pa.schema([])
        return schema


def _view(columns: Names | None, version: int | None, at: datetime | None) -> Query:
    return {"column": selection(columns, "columns"), **as_of(version, at)}


def _is_tabular(keys: Keys) -> bool:
    return isinstance(keys, Mapping | pa.RecordBatchReader) or hasattr(keys, "columns")


def _keys_body(keys: Keys, key_schema: Callable[[], pa.Schema]) -> Body:
    if _is_tabular(keys):
        return rows_body(keys, key_schema)
    if isinstance(keys, str | bytes) or not isinstance(keys, Iterable):
        raise InvalidError("`keys` is a single value. Put it in a list.")
    schema = key_schema()
    if not schema:
        raise InvalidError("This table has no key. Select its rows with `where`.")
    if isinstance(keys, pa.Array | pa.ChunkedArray) and len(schema) == 1:
        return rows_body({schema.names[0]: keys}, lambda: schema)
    # NumPy's tolist would turn nanosecond times into plain integers.
    is_times = str(getattr(keys, "dtype", "")).startswith(("datetime", "timedelta"))
    values = keys.tolist() if hasattr(keys, "tolist") and not is_times else list(keys)
    if len(schema) == 1 and set(map(type, values)) <= {int, str}:
        return rows_body({schema.names[0]: values}, lambda: schema)
    return rows_body([_key_row(key, schema.names) for key in values], lambda: schema)


def _key_row(key: object, columns: list[str]) -> Mapping[str, object]:
    if isinstance(key, Mapping):
        return key
    parts = _key_parts(key)
    if len(parts) != len(columns):
        raise InvalidError(f"The key is ({', '.join(columns)}). Give one value for each column.")
    return dict(zip(columns, parts, strict=True))


def _key_parts(key: object) -> list[object]:
    return list(key) if isinstance(key, tuple | list) else [key]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)
