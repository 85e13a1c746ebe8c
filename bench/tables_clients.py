"""The same jobs on a table through each client: ours, Rerun's SDK and `pylance`."""

import shutil
from abc import ABC, abstractmethod
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import lance
import pyarrow as pa
from datafusion import col, lit
from rerun.catalog import CatalogClient, TableEntry

import sediment

_GROUP_BY = "SELECT kind, count(*) AS n, sum(score) AS total FROM {} GROUP BY kind"


class Client(ABC):
    """Works on the table `name` at `address`. Both are text, so any process can make its own."""

    def __init__(self, address: str, name: str) -> None:
        self.address = address
        self.name = name

    @abstractmethod
    def create(self, rows: pa.RecordBatchReader) -> None: ...

    @abstractmethod
    def open(self) -> None:
        """Opens the newest version of a table that another client made or changed."""

    def index(self) -> None:  # noqa: B027
        """Brings the index on the key up to date, if there can be one."""

    @abstractmethod
    def drop(self) -> None: ...

    @abstractmethod
    def scan(self) -> pa.Table: ...

    @abstractmethod
    def append(self, rows: pa.RecordBatch) -> None: ...

    @abstractmethod
    def upsert(self, rows: pa.RecordBatch) -> None: ...

    @abstractmethod
    def get(self, key: int | str) -> pa.Table: ...

    def take(self, positions: list[int]) -> pa.Table:
        raise NotImplementedError

    def group_by(self) -> pa.Table:
        raise NotImplementedError

    def stream(self) -> pa.RecordBatchReader:
        raise NotImplementedError


class Own(Client):
    def __init__(self, address: str, name: str) -> None:
        super().__init__(address, name)
        self._catalog = sediment.connect(address)

    def create(self, rows: pa.RecordBatchReader) -> None:
        self.table = self._catalog.create_table(self.name, rows)

    def open(self) -> None:
        self.table = self._catalog.get_table(self.name)

    def index(self) -> None:
        self.table.maintain()

    def drop(self) -> None:
        _drop_with_files(self._catalog.get_table(self.name))

    def scan(self) -> pa.Table:
        return self.table.read()

    def stream(self) -> pa.RecordBatchReader:
        return self.table.read(stream=True)

    def append(self, rows: pa.RecordBatch) -> None:
        self.table.append(rows)

    def upsert(self, rows: pa.RecordBatch) -> None:
        self.table.upsert(rows)

    def get(self, key: int | str) -> pa.Table:
        return self.table.get([key])

    def take(self, positions: list[int]) -> pa.Table:
        return self.table.take(positions)

    def group_by(self) -> pa.Table:
        return self._catalog.sql(_GROUP_BY.format(self.name))


class Stock(Client):
    def __init__(self, address: str, name: str) -> None:
        super().__init__(address, name)
        self._catalog = CatalogClient(address)

    def create(self, rows: pa.RecordBatchReader) -> None:
        self._table = self._catalog.create_table(self.name, rows.schema)
        self._table.append(rows)

    def open(self) -> None:
        self._table = self._catalog.get_table(self.name)

    def drop(self) -> None:
        _drop_with_files(self._table)

    def scan(self) -> pa.Table:
        return self._table.reader().to_arrow_table()

    def stream(self) -> pa.RecordBatchReader:
        return pa.RecordBatchReader.from_stream(self._table.reader())

    def append(self, rows: pa.RecordBatch) -> None:
        self._table.append(rows)

    def upsert(self, rows: pa.RecordBatch) -> None:
        self._table.upsert(rows)

    def get(self, key: int | str) -> pa.Table:
        return self._table.reader().filter(col("id") == lit(key)).to_arrow_table()

    def group_by(self) -> pa.Table:
        return self._catalog.ctx.sql(_GROUP_BY.format(self.name)).to_arrow_table()


class StockOnSediment(Stock):
    def index(self) -> None:
        sediment.connect(self.address).get_table(self.name).maintain()


class Pylance(Client):
    """In the caller's own process, on a folder."""

    def __init__(self, address: str, name: str) -> None:
        super().__init__(address, name)
        self._path = Path(address, name)

    def create(self, rows: pa.RecordBatchReader) -> None:
        self._table = lance.write_dataset(rows, self._path)

    def open(self) -> None:
        self._table = lance.dataset(self._path)

    def index(self) -> None:
        self._table.create_scalar_index("id", "BTREE")

    def drop(self) -> None:
        shutil.rmtree(self._path)

    def scan(self) -> pa.Table:
        return self._table.to_table()

    def append(self, rows: pa.RecordBatch) -> None:
        while True:
            try:
                self._table.insert(rows)
                return
            except OSError as error:
                # It gives up after 20 tries, and insert() has no setting for more.
                if "Commit conflict" not in str(error):
                    raise

    def upsert(self, rows: pa.RecordBatch) -> None:
        merge = self._table.merge_insert("id").when_matched_update_all()
        merge.when_not_matched_insert_all().conflict_retries(1_000).execute(rows)

    def get(self, key: int | str) -> pa.Table:
        return self._table.to_table(filter=f"id = {key!r}")

    def take(self, positions: list[int]) -> pa.Table:
        return self._table.take(positions)


def folder_of(storage_url: str) -> Path:
    return Path(url2pathname(urlsplit(storage_url).path))


def _drop_with_files(table: sediment.Table | TableEntry) -> None:
    """Neither server frees a deleted table's files at once, and a run loads hundreds."""
    folder = folder_of(table.storage_url)
    table.delete()
    shutil.rmtree(folder, ignore_errors=True)
