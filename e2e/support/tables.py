"""Rows for tables, and checks on them."""

import contextlib
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

KEY_MARK = {"rerun:is_table_index": "true"}
MEDIA_TYPES = {
    "arrow": "application/vnd.apache.arrow.stream",
    "parquet": "application/vnd.apache.parquet",
    "jsonl": "application/x-ndjson",
    "csv": "text/csv",
}
LABELS = pa.schema(
    [pa.field("id", pa.int64(), metadata=KEY_MARK), ("kind", pa.string()), ("score", pa.float64())]
)


def labels(*ids, kind="cat"):
    """A batch of LABELS, in which a row's score is half its id."""
    scores = [None if key is None else key / 2 for key in ids]
    return pa.record_batch([list(ids), [kind] * len(ids), scores], schema=LABELS)


def kinds(rows):
    """The sorted ids and kinds in any source of Arrow rows."""
    return sorted((row["id"], row["kind"]) for row in pa.table(rows).to_pylist())


def ids(rows):
    return sorted(rows["id"].to_pylist())


def ipc(rows):
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, rows.schema) as writer:
        writer.write(rows)
    return sink.getvalue().to_pybytes()


def stored_files(table):
    """The sizes of a local table's files, by their paths."""
    folder = Path(unquote(table.storage_url.removeprefix("file://")))
    sizes = {}
    for path in folder.rglob("*"):
        # Maintenance may be moving a file into place.
        with contextlib.suppress(FileNotFoundError):
            if path.is_file():
                sizes[path] = path.stat().st_size
    return sizes


@contextlib.contextmanager
def unchanged(table):
    """Checks that the block leaves a table of our own client as it was."""
    before = table.version, table.read()
    yield
    assert (table.version, table.read()) == before
