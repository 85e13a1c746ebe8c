"""The catalog: finding and creating entries, and SQL across them."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self, TypeVar

import pyarrow as pa

from sediment._arguments import Names, names
from sediment._dataset import Dataset
from sediment._entry import Entry
from sediment._errors import AlreadyExistsError, InvalidError, NotFoundError
from sediment._http import Api, Body, resource
from sediment._receiving import fetch_rows
from sediment._recordings import Location, url_of
from sediment._records import Maintenance, Outcome, Watch, parse
from sediment._sending import Data, rows_body
from sediment._table import Table

_DEFAULT_URL = "http://127.0.0.1:51234"

_Entry = TypeVar("_Entry", bound=Entry)


def connect(
    url: str | None = None,
    token: str | None = None,
    *,
    timeout: float | None = 600,
    retries: int = 5,
) -> "Catalog":
    """Returns the catalog at `url`, by default SEDIMENT_URL or else the local server.

    No request is made yet. A call gives up after `timeout` seconds of silence, and is repeated up
    to `retries` times while that is safe. `token` is sent as a bearer token.
    """
    return Catalog(Api(url or os.getenv("SEDIMENT_URL") or _DEFAULT_URL, token, timeout, retries))


class Catalog:
    """This and its entries can be shared among threads, used after a fork, and pickled."""

    def __init__(self, api: Api) -> None:
        self._api = api

    @property
    def url(self) -> str:
        return self._api.url

    def entries(self, *, include_hidden: bool = False) -> list[Dataset | Table]:
        query = {"hidden": "true" if include_hidden else None}
        return [self._entry(json) for json in self._api.pages("/entries", "entries", query)]

    def datasets(self, *, include_hidden: bool = False) -> list[Dataset]:
        return [e for e in self.entries(include_hidden=include_hidden) if isinstance(e, Dataset)]

    def tables(self, *, include_hidden: bool = False) -> list[Table]:
        return [e for e in self.entries(include_hidden=include_hidden) if isinstance(e, Table)]

    def entry_names(self, *, include_hidden: bool = False) -> list[str]:
        return [entry.name for entry in self.entries(include_hidden=include_hidden)]

    def dataset_names(self, *, include_hidden: bool = False) -> list[str]:
        return [dataset.name for dataset in self.datasets(include_hidden=include_hidden)]

    def table_names(self, *, include_hidden: bool = False) -> list[str]:
        return [table.name for table in self.tables(include_hidden=include_hidden)]

    def get_dataset(self, name: str | None = None, *, id: str | None = None) -> Dataset:
        return self._get(Dataset, name, id)

    def get_table(self, name: str | None = None, *, id: str | None = None) -> Table:
        return self._get(Table, name, id)

    def create_dataset(
        self, name: str, *, exist_ok: bool = False, request_id: str | None = None
    ) -> Dataset:
        try:
            json = self._api.write("POST", "/datasets", request_id, body=Body.json(name=name))
        except AlreadyExistsError:
            if exist_ok:
                return self.get_dataset(name)
            raise
        return Dataset(self._api, json)

    def create_table(
        self,
        name: str,
        data_or_schema: Data,
        key: Names = (),
        *,
        request_id: str | None = None,
    ) -> Table:
        """Creates a table, empty from a `pyarrow.Schema` or else with these rows.

        `key` names the columns that identify a row. Without one, the schema's own marks apply.
        """
        body = rows_body(data_or_schema, lambda: None)
        path = resource("tables", name)
        return Table(self._api, self._api.write("PUT", path, request_id, {"key": names(key)}, body))

    def write_table(
        self,
        name: str,
        data: Data,
        mode: Literal["append", "overwrite", "upsert"] = "append",
        key: Names = (),
        *,
        request_id: str | None = None,
    ) -> int:
        """Writes to a table that it creates if need be, and returns the new version."""

        def schema() -> pa.Schema | None:
            try:
                return self.get_table(name).arrow_schema()
            except NotFoundError:
                return None

        body = rows_body(data, schema, same_keys=mode == "upsert")
        query = {"mode": mode, "create": "true", "key": names(key)}
        reply = self._api.write("POST", resource("tables", name, "rows"), request_id, query, body)
        return int(reply["version"])

    def register_table(self, name: str, url: Location, *, request_id: str | None = None) -> Table:
        """Adopts an existing Lance table, and leaves it where it is."""
        body = Body.json(name=name, url=url_of(url))
        return Table(self._api, self._api.write("POST", "/tables", request_id, body=body))

    def sql(
        self,
        query: str,
        parameters: Sequence[object] | Mapping[str, object] | None = None,
        *,
        stream: bool = False,
    ) -> pa.Table | pa.RecordBatchReader:
        """Runs one SELECT. A list fills its `?` or `$1` parameters, and a dict its `$name` ones."""
        body = Body.json(query=query, parameters=parameters)
        return fetch_rows(self._api, "/sql", body=body, stream=stream)

    def maintain(self, *, request_id: str | None = None) -> list[Maintenance]:
        """Compacts every table and refreshes its indexes now."""
        return parse(list[Maintenance], self._api.write("POST", "/maintain", request_id)["tables"])

    def outcome(self, request_id: str) -> Outcome:
        """What came of a write. Raises `NotFoundError` while it is undecided."""
        return parse(Outcome, self._api.get(resource("requests", request_id)))

    def watches(self) -> list[Watch]:
        return parse(list[Watch], self._api.get("/watches")["watches"])

    def stop_watch(self, watch_id: str, *, request_id: str | None = None) -> None:
        self._api.write("DELETE", resource("watches", watch_id), request_id)

    def close(self) -> None:
        """Closes the idle connections. A later call opens new ones."""
        self._api.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Catalog({self.url!r})"

    def _entry(self, json: Any) -> Dataset | Table:
        return Table(self._api, json) if json["kind"] == "table" else Dataset(self._api, json)

    def _get(self, kind: type[_Entry], name: str | None, id: str | None) -> _Entry:
        if (name is None) == (id is None):
            raise InvalidError("Give either the entry's name or its id.")
        entry = self._entry(self._api.get(resource("entries", str(id if name is None else name))))
        if not isinstance(entry, kind):
            actual = type(entry).__name__.lower()
            raise NotFoundError(f"'{entry.name}' is a {actual}. Open it with get_{actual}.")
        return entry
