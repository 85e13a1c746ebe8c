"""Plain Python values as Arrow, refusing whatever `pyarrow.array` would change or drop unasked."""

import difflib
import itertools
import math
import numbers
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from types import NoneType
from typing import Any

import pyarrow as pa

from sediment._errors import InvalidError

Row = Mapping[str, Any]

_ARROW_REFUSALS = (pa.ArrowException, TypeError, ValueError, OverflowError)
_NUMPY_TIMES = ("datetime64", "timedelta64")


def from_rows(rows: Iterable[Row], schema: pa.Schema | None, *, same_keys: bool) -> pa.Table:
    """The columns that any row has. Those that `schema` lacks get their types from their values."""
    rows = list(rows)
    return _table(rows, _names(rows), schema, same_keys)


def in_batches(
    rows: Iterator[Row], schema: pa.Schema | None, size: int, *, same_keys: bool
) -> Iterator[pa.Table]:
    """Tables of one schema, which the first of them settles."""
    chunk = list(itertools.islice(rows, size))
    names = _names(chunk)
    if schema is not None and not same_keys:
        # A later row may have a column that none of these has.
        names = {**dict.fromkeys(schema.names), **names}
    while chunk:
        if late := [name for name in _names(chunk) if name not in names]:
            raise InvalidError(
                f"A row has the key {late[0]!r}, which is not among the columns of this write."
                f"{_suggestion(late[0], names)}"
            )
        table = _table(chunk, names, schema, same_keys)
        yield table
        schema = table.schema
        chunk = list(itertools.islice(rows, size))


def from_columns(columns: Mapping[str, Any], schema: pa.Schema | None) -> pa.Table:
    """Lists take the types of `schema`. Arrays keep their own, for the server to check."""
    known = {} if schema is None else {field.name: field for field in schema}
    fields, arrays = [], []
    for name, values in columns.items():
        if not isinstance(name, str):
            raise InvalidError(f"A column's name must be a string, and {name!r} is not.")
        if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
            raise InvalidError(
                f"A dict holds columns, but '{name}' is a single value. Put one row in a list."
            )
        field = known.get(name)
        array = _array(values, None if field is None else field.type, name)
        fields.append(pa.field(name, array.type) if field is None else field.with_type(array.type))
        arrays.append(array)
    if len({len(array) for array in arrays}) > 1:
        raise InvalidError("The columns differ in length. Give each a value for every row.")
    # Nulls where none may be are the server's to refuse, which names the row.
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def _names(rows: Sequence[Row]) -> dict[str, None]:
    if strays := [kind for kind in set(map(type, rows)) if not issubclass(kind, Mapping)]:
        raise InvalidError(f"A row is a {strays[0].__name__}. Make every row a dict.")
    return dict.fromkeys(itertools.chain.from_iterable(rows))


def _table(
    rows: Sequence[Row], names: Collection[str], schema: pa.Schema | None, same_keys: bool
) -> pa.Table:
    if not names:
        raise InvalidError("The rows are empty dicts. Give at least one column a value.")
    if same_keys and (short := [row for row in rows if len(row) < len(names)]):
        missing = next(name for name in names if name not in short[0])
        raise InvalidError(
            f"Only some rows have '{missing}', so the others would lose their value. Give every "
            "row the same keys, with None to clear a value, or make a call for each set of keys."
        )
    return from_columns({name: [row.get(name) for row in rows] for name in names}, schema)


def _array(values: Any, kind: pa.DataType | None, name: str) -> pa.Array | pa.ChunkedArray:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values
    try:
        if hasattr(values, "dtype") and getattr(values, "ndim", 1) == 1:
            return pa.array(values)
        values = list(values)
        if kind is None:
            kind = pa.infer_type(values)
        _check(values, kind, name)
        return pa.array(values, kind)
    except InvalidError:
        raise
    except _ARROW_REFUSALS as cause:
        wanted = "one type" if kind is None else f"its type, {kind}"
        raise InvalidError(f"The values of '{name}' do not fit {wanted}: {cause}") from None


def _check(values: list[Any], kind: pa.DataType, path: str) -> None:
    if isinstance(kind, pa.BaseExtensionType):
        return _check(values, kind.storage_type, path)
    if pa.types.is_dictionary(kind):
        return _check(values, kind.value_type, path)
    classes = set(map(type, values))
    if NoneType in classes or any(issubclass(cls, pa.Scalar) for cls in classes):
        # Arrow's own scalars are taken only if their type is the very same.
        values = [value for value in values if not isinstance(value, NoneType | pa.Scalar)]
        classes = set(map(type, values))
    for cls in classes:
        if not _accepts(kind, cls):
            raise InvalidError(
                f"'{path}' is {kind}, but a value is a {cls.__name__}. Convert it first."
            )
    if pa.types.is_struct(kind):
        _check_members(values, kind, path)
    elif pa.types.is_map(kind):
        pairs = [pair for v in values for pair in (v.items() if isinstance(v, Mapping) else v)]
        _check([key for key, _ in pairs], kind.key_type, f"{path}.key")
        _check([item for _, item in pairs], kind.item_type, f"{path}.value")
    elif _is_list(kind):
        _check_items(values, kind.value_type, f"{path}[]")
    elif not _survive(values, classes, kind):
        raise InvalidError(
            f"A value of '{path}' would change if it were stored as {kind}. Convert it first."
        )
    return None


def _check_members(values: list[Row], kind: pa.StructType, path: str) -> None:
    members = {field.name: field.type for field in kind}
    for name in _names(values):
        if name not in members:
            raise InvalidError(f"'{path}' has no member {name!r}.{_suggestion(name, members)}")
        _check([value.get(name) for value in values], members[name], f"{path}.{name}")


def _check_items(lists: list[Any], kind: pa.DataType, path: str) -> None:
    is_number = pa.types.is_floating(kind) or pa.types.is_integer(kind)
    # A NumPy vector of the very type needs no look at each number.
    exact = kind.to_pandas_dtype() if is_number and lists and hasattr(lists[0], "dtype") else None
    unsure = (v for v in lists if exact is None or getattr(v, "dtype", None) != exact)
    plain = (v.tolist() if is_number and hasattr(v, "tolist") else v for v in unsure)
    _check(list(itertools.chain.from_iterable(plain)), kind, path)


def _is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _accepts(kind: pa.DataType, cls: type) -> bool:
    """Leaves to Arrow the classes that it refuses by itself."""
    if pa.types.is_struct(kind):
        return issubclass(cls, Mapping)
    if pa.types.is_map(kind):
        return issubclass(cls, Mapping | list)
    if _is_list(kind):
        return not issubclass(cls, str | Mapping | set | frozenset) and issubclass(cls, Iterable)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return cls is not bool and issubclass(cls, numbers.Real)
    if pa.types.is_temporal(kind):
        return issubclass(cls, date | time | timedelta) or cls.__name__ in _NUMPY_TIMES
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return issubclass(cls, str)
    if pa.types.is_binary(kind) or pa.types.is_large_binary(kind):
        return not issubclass(cls, str)
    return cls is not bool or not pa.types.is_decimal(kind)


def _survive(values: list[Any], classes: set[type], kind: pa.DataType) -> bool:
    """Whether the values come back as they went in. A float may round, but not overflow."""
    if pa.types.is_integer(kind):
        return classes <= {int} or all(value == int(value) for value in values)
    if pa.types.is_floating(kind) and kind.bit_width < 64:
        limit = _OVERFLOWS_AT[kind.bit_width]
        # The norm bounds every value, and is much quicker to find.
        return math.hypot(*values) < limit or not any(limit <= abs(v) < math.inf for v in values)
    if pa.types.is_temporal(kind):
        native = [value for value in values if isinstance(value, date | time | timedelta)]
        stored = pa.array(native, kind).to_pylist()
        return all(map(_same_time, native, stored))
    return True


_OVERFLOWS_AT = {16: 65520.0, 32: 2.0**128 - 2.0**103}


def _same_time(given: Any, stored: Any) -> bool:
    if isinstance(given, datetime) and isinstance(stored, datetime):
        # Across zones == is false in the hour that repeats, while a difference is exact.
        return (given.tzinfo is None) == (stored.tzinfo is None) and not given - stored
    return bool(given == stored)


def _suggestion(wanted: object, known: Iterable[str]) -> str:
    near = difflib.get_close_matches(str(wanted), known, n=1)
    return f" Did you mean '{near[0]}'?" if near else ""
