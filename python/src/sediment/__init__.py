"""The client of Sediment, a durable catalog for multimodal robotics data. Start with `connect`."""

from sediment._blob import Blob
from sediment._catalog import Catalog, connect
from sediment._dataset import Dataset
from sediment._entry import Entry
from sediment._errors import (
    AlreadyExistsError,
    ConflictError,
    Error,
    ForbiddenError,
    InternalError,
    InvalidError,
    NotFoundError,
    OutcomeUnknownError,
    PreconditionFailedError,
    SourceChangedError,
    TooLargeError,
    UnavailableError,
    UnsupportedError,
)
from sediment._fields import blob_field, zstd_field
from sediment._records import (
    DatasetColumn,
    Failure,
    Index,
    Layer,
    Maintenance,
    Outcome,
    Source,
    TableColumn,
    TableInfo,
    Version,
    Watch,
    WatchFailure,
)
from sediment._table import Table

__all__ = [
    "AlreadyExistsError",
    "Blob",
    "Catalog",
    "ConflictError",
    "Dataset",
    "DatasetColumn",
    "Entry",
    "Error",
    "Failure",
    "ForbiddenError",
    "Index",
    "InternalError",
    "InvalidError",
    "Layer",
    "Maintenance",
    "NotFoundError",
    "Outcome",
    "OutcomeUnknownError",
    "PreconditionFailedError",
    "Source",
    "SourceChangedError",
    "Table",
    "TableColumn",
    "TableInfo",
    "TooLargeError",
    "UnavailableError",
    "UnsupportedError",
    "Version",
    "Watch",
    "WatchFailure",
    "blob_field",
    "connect",
    "zstd_field",
]
