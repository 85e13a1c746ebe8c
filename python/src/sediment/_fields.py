"""The marks that a table's schema carries in its fields' metadata."""

import pyarrow as pa


def blob_field(name: str, *, nullable: bool = True) -> pa.Field:
    """A column of large binary values, which `Table.open_blob` can read in part."""
    return pa.field(name, pa.large_binary(), nullable, {"lance-encoding:blob": "true"})


def zstd_field(name: str, type: pa.DataType, *, nullable: bool = True) -> pa.Field:
    """A column that is compressed in storage. Readers get the plain values."""
    return pa.field(name, type, nullable, {"lance-encoding:compression": "zstd"})
