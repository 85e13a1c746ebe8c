"""What goes into a request: the user's values exactly, or an error."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from sediment import InvalidError
from sediment._sending import rows_body

POINT = pa.struct({"x": pa.int32(), "tags": pa.list_(pa.string())})
VECTOR = pa.list_(pa.float32(), 2)
REPEATED_HOUR = datetime(2025, 10, 26, 2, 30, tzinfo=ZoneInfo("Europe/Berlin"), fold=1)


def wire(data, schema=None, **options):
    content = rows_body(data, lambda: schema, **options).content
    return content if isinstance(content, bytes) else b"".join(content)


def sent(data, schema=None, **options):
    return pa.ipc.open_stream(wire(data, schema, **options)).read_all()


@pytest.mark.parametrize(
    ("kind", "value", "stored"),
    [
        (pa.int8(), 7, 7),
        (pa.int64(), np.int32(7), 7),
        (pa.uint64(), 2**64 - 1, 2**64 - 1),
        (pa.float64(), 3, 3.0),
        (pa.float32(), 0.1, float(np.float32(0.1))),
        (pa.float32(), float("inf"), float("inf")),
        (pa.bool_(), np.True_, True),
        (pa.string(), "007", "007"),
        (pa.large_binary(), b"\0\xff", b"\0\xff"),
        (pa.decimal128(5, 2), Decimal("1.5"), Decimal("1.50")),
        (pa.date32(), date(2026, 1, 2), date(2026, 1, 2)),
        (pa.timestamp("s"), datetime(2026, 1, 2), datetime(2026, 1, 2)),
        (pa.timestamp("ns", "UTC"), REPEATED_HOUR, REPEATED_HOUR.astimezone(UTC)),
        (pa.timestamp("ns"), np.datetime64(5, "ns"), pd.Timestamp(5)),
        (pa.duration("ms"), timedelta(seconds=1.5), timedelta(seconds=1.5)),
        (VECTOR, np.array([1, 2], np.float32), [1, 2]),
        (VECTOR, np.array([1, 2], np.float64), [1, 2]),
        (VECTOR, (1, 2.5), [1, 2.5]),
        (pa.list_(pa.uint8()), b"\1\2", [1, 2]),
        (POINT, {"tags": ["a"]}, {"x": None, "tags": ["a"]}),
        (pa.map_(pa.string(), pa.int8()), {"a": 1}, [("a", 1)]),
        (pa.int64(), pa.scalar(4), 4),
    ],
)
def test_a_value_takes_its_columns_type(kind, value, stored):
    schema = pa.schema({"v": kind})
    table = sent([{"v": value}, {"v": None}], schema)
    assert table.schema == schema
    assert table["v"].to_pylist() == [stored, None]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (pa.int64(), 1.5),
        (pa.int64(), float("nan")),
        (pa.int64(), True),
        (pa.int64(), "7"),
        (pa.int64(), Decimal("1.5")),
        (pa.int8(), 300),
        (pa.uint8(), np.int64(-1)),
        (pa.float64(), 2**53 + 1),
        (pa.float64(), True),
        (pa.float32(), 1e39),
        (pa.float16(), 1e5),
        (pa.bool_(), 2),
        (pa.string(), 7),
        (pa.string(), b"bytes"),
        (pa.binary(), "text"),
        (pa.decimal128(5, 2), Decimal("1.555")),
        (pa.date32(), datetime(2026, 1, 2, 3)),
        (pa.time32("s"), time(1, 2, 3, 4)),
        (pa.timestamp("s"), datetime(2026, 1, 2, microsecond=5)),
        (pa.timestamp("us"), pd.Timestamp(5)),
        (pa.timestamp("us"), datetime(2026, 1, 2, tzinfo=UTC)),
        (pa.timestamp("us", "UTC"), datetime(2026, 1, 2)),
        (pa.timestamp("us"), 5),
        (pa.timestamp("us"), np.int64(5)),
        (pa.duration("s"), timedelta(seconds=1.5)),
        (VECTOR, [1, 2, 3]),
        (VECTOR, np.array([1, 1e39])),
        (pa.list_(pa.int32()), np.array([1.5])),
        (pa.list_(pa.string()), "abc"),
        (pa.list_(pa.string()), {"a": 1}),
        (POINT, {"x": 1, "y": 2}),
        (POINT, {"tags": "abc"}),
        (pa.list_(POINT), [{"x": 1.5}]),
        (pa.map_(pa.string(), POINT), {"a": {"y": 1}}),
    ],
)
@pytest.mark.parametrize("shape", [lambda v: [{"v": v}], lambda v: {"v": [v]}])
def test_a_value_that_would_change_is_refused(kind, value, shape):
    with pytest.raises(InvalidError, match="'v"):
        sent(shape(value), pa.schema({"v": kind}))


@pytest.mark.parametrize("values", [["a", b"b"], [1.5, True], [date.min, datetime(1, 1, 1, 1)]])
def test_values_of_no_one_type_are_refused(values):
    with pytest.raises(InvalidError, match="'v"):
        sent([{"v": value} for value in values])


def test_a_key_that_the_first_row_or_the_table_lacks_is_kept():
    table = sent([{"a": 1}, {"a": 2, "b": "x"}], pa.schema({"a": pa.int8(), "c": pa.int8()}))
    assert table.to_pylist() == [{"a": 1, "b": None}, {"a": 2, "b": "x"}]


def test_a_stream_of_dicts_may_bring_a_column_late_but_not_an_unknown_one():
    schema = pa.schema({"a": pa.int8(), "late": pa.string()})
    rows = [{"a": 1}] * 3000
    assert sent(iter([*rows, {"late": "x"}]), schema)["late"].drop_null().to_pylist() == ["x"]
    with pytest.raises(InvalidError, match=r"'lat'.*Did you mean 'late'"):
        sent(iter([*rows, {"lat": "x"}]), schema)


@pytest.mark.parametrize("container", [list, iter])
@pytest.mark.parametrize("order", [list, reversed])
def test_an_update_refuses_rows_with_differing_keys(container, order):
    rows = list(order([{"id": 1, "a": 1}] * 2048 + [{"id": 2}] * 2048))
    with pytest.raises(InvalidError, match="'a'"):
        sent(container(rows), pa.schema({"id": pa.int8(), "a": pa.int8()}), same_keys=True)


@pytest.mark.parametrize(
    "shape",
    [
        lambda table: table.to_batches()[0],
        lambda table: table.to_batches(2),
        lambda table: iter(table.to_batches(2)),
        lambda table: [table.slice(0, 1), table.slice(1)],
        lambda table: table.to_reader(2),
        lambda table: table.to_pydict(),
        lambda table: table.to_pylist(),
        lambda table: iter(table.to_pylist()),
        lambda table: {name: table[name].to_numpy() for name in table.column_names},
        lambda table: table.to_pandas().set_axis([7, 3, 4]),
    ],
)
def test_every_shape_of_data_gives_the_same_rows(shape):
    rows = {"id": [1, 2, 3], "name": ["a", None, "c"]}
    assert sent(shape(pa.table(rows))).to_pydict() == rows


@pytest.mark.parametrize("data", [7, "rows.csv", None, [1], [{"a": 1}, 2], {"a": 1}, {"a": "xy"}])
def test_what_holds_no_rows_is_refused(data):
    with pytest.raises(InvalidError):
        sent(data)


def test_batches_must_agree():
    with pytest.raises(InvalidError, match=r"a: double.*a: int64"):
        sent(iter([pa.record_batch({"a": [1]}), pa.record_batch({"a": [1.5]})]))


@pytest.mark.parametrize("kind", [pa.string(), pa.string_view()])
def test_a_large_table_goes_in_bounded_batches_and_no_byte_twice(kind):
    table = pa.table({"text": pa.array([f"{n:01000}" for n in range(30_000)], kind)})
    content = wire(table)
    batches = list(pa.ipc.open_stream(content))
    assert len(batches) == 4
    assert len(content) < 31_000_000
    assert pa.Table.from_batches(batches)["text"] == table["text"].cast(pa.string())
