"""Rows into a request."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import pyarrow as pa

from sediment import _dicts
from sediment._errors import InvalidError
from sediment._http import Body

Data: TypeAlias = Any
"""Whatever `pyarrow.table` accepts, a list of dicts, or a reader or iterator of batches."""

ARROW_STREAM = "application/vnd.apache.arrow.stream"
# Small enough to stay in the processor's cache on its way through urllib3.
PIECE_BYTES = 256 * 1024
# The server holds a batch at a time, so a table of any size must not go as one.
_BATCH_BYTES = 8 * 1024 * 1024
_DICTS_IN_A_BATCH = 1024


def rows_body(
    data: Data, schema: Callable[[], pa.Schema | None], *, same_keys: bool = False
) -> Body:
    """Encodes rows. `schema` gives the types for plain Python values, and is called only for those.

    With `same_keys`, a dict that lacks a key of another is refused, since it would write a null.
    """
    rows = _as_arrow(data, schema, same_keys)
    if isinstance(rows, _Stream):
        return Body(ARROW_STREAM, _encode(rows.schema, rows.batches))
    if rows.get_total_buffer_size() > PIECE_BYTES and _size_bytes(rows) > PIECE_BYTES:
        return Body(ARROW_STREAM, _Repeatable(rows))
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, rows.schema) as writer:
        writer.write(rows)
    return Body(ARROW_STREAM, sink.getvalue().to_pybytes())


@dataclass(frozen=True)
class _Stream:
    schema: pa.Schema
    batches: Iterable[pa.RecordBatch]


@dataclass(frozen=True)
class _Repeatable:
    table: pa.Table

    def __iter__(self) -> Iterator[bytes | memoryview]:
        return _encode(self.table.schema, self.table.to_batches())


def _as_arrow(
    data: Data, schema: Callable[[], pa.Schema | None], same_keys: bool
) -> pa.Table | _Stream:
    if isinstance(data, pa.Table):
        return data
    if isinstance(data, pa.Schema):
        return pa.Table.from_batches([], data)
    if isinstance(data, pa.RecordBatchReader):
        return _Stream(data.schema, data)
    if isinstance(data, Mapping):
        return _dicts.from_columns(data, schema())
    if hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__"):
        return _from_frame(data)
    if not isinstance(data, Iterable) or isinstance(data, str | bytes):
        raise _not_rows(data)

    items = iter(data)
    head = list(itertools.islice(items, 1))
    if not head:
        return _as_arrow(_known(schema()), schema, same_keys)
    items = itertools.chain(head, items)
    in_memory = isinstance(data, list | tuple)
    if isinstance(head[0], Mapping):
        if in_memory:
            return _dicts.from_rows(data, schema(), same_keys=same_keys)
        tables = _dicts.in_batches(items, schema(), _DICTS_IN_A_BATCH, same_keys=same_keys)
    else:
        tables = map(_from_frame, items)
    first = next(tables)
    batches = _batches_like(first.schema, itertools.chain([first], tables))
    if in_memory:
        return pa.Table.from_batches(batches, first.schema)
    return _Stream(first.schema, batches)


def _from_frame(frame: Any) -> pa.Table:
    try:
        table = pa.table(frame)
    except (TypeError, ValueError) as cause:
        raise _not_rows(frame) from cause
    if not table.schema.pandas_metadata:
        return table
    # What is left of pandas' row numbers after a filter is no column of the user's.
    unnamed = [name for name in table.column_names if name.startswith("__index_level_")]
    return table.drop_columns(unnamed).replace_schema_metadata()


def _batches_like(schema: pa.Schema, tables: Iterable[pa.Table]) -> Iterator[pa.RecordBatch]:
    for table in tables:
        if table.schema != schema:
            raise InvalidError(
                f"A batch has the columns ({_describe(table.schema)}), but the first had "
                f"({_describe(schema)}). Give every batch the same schema."
            )
        yield from table.to_batches()


def _describe(schema: pa.Schema) -> str:
    return ", ".join(f"{f.name}: {f.type}{'' if f.nullable else ' not null'}" for f in schema)


def _known(schema: pa.Schema | None) -> pa.Schema:
    if schema is None:
        raise InvalidError("There are no rows to take the columns from. Give a pyarrow.Schema.")
    return schema


def _not_rows(data: object) -> InvalidError:
    return InvalidError(
        f"A {type(data).__name__} does not hold rows. Give what pyarrow.table accepts, "
        "a list of dicts, or an iterator of record batches."
    )


def _encode(schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Iterator[bytes | memoryview]:
    plain = pa.schema(map(_without_views, schema), schema.metadata)
    has_views = plain != schema
    sink = _Pieces()
    writer = pa.ipc.new_stream(sink, plain)
    for batch in batches:
        step = max(1, batch.num_rows * _BATCH_BYTES // max(1, _size_bytes(batch)))
        for start in range(0, batch.num_rows, step):
            part = batch.slice(start, step)
            writer.write_batch(part.cast(plain) if has_views else part)
            yield from sink.drain()
    writer.close()
    yield from sink.drain()


def _size_bytes(rows: pa.Table | pa.RecordBatch) -> int:
    try:
        return int(rows.nbytes)
    except pa.ArrowTypeError:
        # Older releases of pyarrow cannot measure a slice of a view column.
        return int(rows.get_total_buffer_size())


def _without_views(field: pa.Field) -> pa.Field:
    """Every slice of a view column, as Polars makes them, would carry all of the column's bytes."""
    kind = field.type
    if pa.types.is_string_view(kind):
        kind = pa.string()
    elif pa.types.is_binary_view(kind):
        kind = pa.binary()
    elif pa.types.is_struct(kind):
        kind = pa.struct(map(_without_views, kind))
    elif pa.types.is_list(kind):
        kind = pa.list_(_without_views(kind.value_field))
    elif pa.types.is_large_list(kind):
        kind = pa.large_list(_without_views(kind.value_field))
    return field.with_type(kind)


class _Pieces:
    """A file for Arrow's writer that refers to large buffers, and gathers the small ones."""

    closed = False

    def __init__(self) -> None:
        self._pieces: list[bytes | memoryview] = []
        self._small = bytearray()

    def write(self, data: bytes | pa.Buffer) -> None:
        view = memoryview(data).cast("B")
        if len(view) < PIECE_BYTES:
            self._small += view
            if len(self._small) >= PIECE_BYTES:
                self._end_small()
        else:
            self._end_small()
            self._pieces += (view[at : at + PIECE_BYTES] for at in range(0, len(view), PIECE_BYTES))

    def drain(self) -> list[bytes | memoryview]:
        self._end_small()
        pieces, self._pieces = self._pieces, []
        return pieces

    def _end_small(self) -> None:
        if self._small:
            self._pieces.append(memoryview(self._small))
            self._small = bytearray()
