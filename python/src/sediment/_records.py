"""What the server reports, as immutable values."""

import functools
import re
from dataclasses import dataclass, is_dataclass
from datetime import datetime, timedelta
from types import UnionType
from typing import Any, Literal, TypeVar, cast, get_args, get_origin, get_type_hints

_Record = TypeVar("_Record")


@dataclass(frozen=True)
class Failure:
    code: str
    detail: str


@dataclass(frozen=True)
class Source:
    """What became of one recording in a registration."""

    url: str
    segment: str
    layer: str
    status: Literal["registered", "skipped", "failed"]
    error: Failure | None


@dataclass(frozen=True)
class Outcome:
    """What came of a write."""

    request: str
    error: Failure | None
    entry: str | None
    version: int
    registered: int
    skipped: int
    failed: int
    removed: int
    sources: list[Source]
    rows_written: int = 0
    rows_removed: int = 0


@dataclass(frozen=True)
class Layer:
    """One recording in a segment. `version` is the dataset's version that added it."""

    segment: str
    layer: str
    url: str
    size_bytes: int
    chunks: int
    version: int
    registered_at: datetime
    incomplete: bool
    sha256: str | None


@dataclass(frozen=True)
class DatasetColumn:
    name: str
    kind: Literal["index", "component"]
    type: str
    static: bool


@dataclass(frozen=True)
class WatchFailure:
    url: str
    detail: str


@dataclass(frozen=True)
class Watch:
    """A folder or prefix whose recordings are registered as they arrive."""

    id: str
    dataset: str
    url: str
    layer: str
    on_duplicate: str
    registered: int
    failures: list[WatchFailure]


@dataclass(frozen=True)
class TableColumn:
    name: str
    type: str
    nullable: bool
    key: bool
    blob: bool
    compression: str | None


@dataclass(frozen=True)
class Index:
    column: str
    kind: Literal["btree", "bitmap"]
    rows_indexed: int


@dataclass(frozen=True)
class TableInfo:
    """One version of a table."""

    id: str
    name: str
    version: int
    rows: int
    size_bytes: int
    url: str
    key: list[str]
    columns: list[TableColumn]
    indexes: list[Index]
    fragments: int


@dataclass(frozen=True)
class Version:
    version: int
    rows: int
    committed_at: datetime


@dataclass(frozen=True)
class Maintenance:
    """What maintenance did to one table."""

    name: str
    fragments_before: int
    fragments_after: int
    rows_rewritten: int
    bytes_written: int
    rows_indexed: int


def parse(kind: type[_Record], json: Any) -> _Record:
    """Builds a record from its JSON, less the fields that a newer server has added."""
    return cast(_Record, _parse(kind, json))


_hints = functools.cache(get_type_hints)


def _parse(kind: Any, json: Any) -> Any:
    if json is None:
        return None
    if kind is datetime:
        return _time(json)
    if isinstance(kind, UnionType):
        return _parse(get_args(kind)[0], json)
    if get_origin(kind) is list:
        return [_parse(get_args(kind)[0], item) for item in json]
    if isinstance(kind, type) and is_dataclass(kind):
        hints = _hints(kind)
        return kind(**{name: _parse(hints[name], json[name]) for name in hints if name in json})
    return json


def _time(text: str) -> datetime:
    """Rounds nanoseconds up, so that a read `at` a commit's time sees that commit."""
    is_finer = re.search(r"\.\d{6}0*[1-9]", text) is not None
    return datetime.fromisoformat(text) + timedelta(microseconds=is_finer)
