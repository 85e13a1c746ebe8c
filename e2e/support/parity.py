"""Makes the same call on Sediment and on Rerun's server, and compares what comes back."""

from dataclasses import dataclass

import datafusion
import pyarrow as pa
import pytest
from rerun.catalog import Schema
from rerun.chunk import LazyStore

_CLOCK_COLUMNS = {"rerun_last_updated_at"}


@dataclass(frozen=True)
class Pair:
    """The same client object, such as a catalog or a dataset, on each server."""

    ours: object
    theirs: object

    def each(self, call):
        theirs = call(self.theirs)
        return Pair(call(self.ours), theirs)

    def same(self, call, *, ignoring=()):
        """Checks that both results are equal, and returns that result as plain Python values.

        The columns in `ignoring` must agree in their fields only.
        """
        results = self.each(lambda subject: _plain(call(subject), {*ignoring, *_CLOCK_COLUMNS}))
        if isinstance(results.theirs, Table):
            assert results.ours.fields == results.theirs.fields
            assert results.ours.rows == results.theirs.rows
        assert results.ours == results.theirs
        return results.ours

    def refuse(self, call, exception):
        """Checks that both raise exactly this type, and returns Sediment's message."""

        def raised(subject):
            with pytest.raises(exception) as caught:
                call(subject)
            assert caught.type is exception
            return str(caught.value)

        return self.each(raised).ours

    def register(self, *paths, **options):
        """Registers the files in both datasets, and returns the segment ids."""
        sources = [path.as_uri() for path in paths]
        return self.same(lambda dataset: dataset.register(sources, **options).wait().segment_ids)


@dataclass(frozen=True)
class Table:
    """An Arrow table less the order of its rows and columns, which the protocol leaves open."""

    fields: dict
    metadata: dict
    rows: list

    def column(self, name):
        return [row[name] for row in self.rows]


def _plain(value, ignoring):
    if isinstance(value, datafusion.DataFrame):
        # Not to_arrow_table, which can lose the schema of an empty result.
        batches = value.collect()
        return _table(value.schema(), [row for b in batches for row in b.to_pylist()], ignoring)
    if isinstance(value, pa.RecordBatchReader):
        return _table(value.schema, value.read_all().to_pylist(), ignoring)
    if isinstance(value, Schema):
        return _table(value.to_arrow(), [], ignoring)
    if isinstance(value, LazyStore):
        batches = {chunk.id: chunk.to_record_batch() for chunk in value.stream().to_chunks()}
        return {key: _table(b.schema, b.to_pylist(), ignoring) for key, b in batches.items()}
    return value


def _table(schema, rows, ignoring):
    fields = {field.name: (str(field.type), field.nullable, field.metadata) for field in schema}
    assert len(fields) == len(schema), f"A column repeats in {schema.names}."
    kept = [{name: row[name] for name in sorted(row) if name not in ignoring} for row in rows]
    kept.sort(key=lambda row: (row.get("rerun_segment_id", ""), row.get("frame") or 0, repr(row)))
    return Table(fields, schema.metadata or {}, kept)
