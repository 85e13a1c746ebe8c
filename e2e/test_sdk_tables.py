"""Tables through Rerun's SDK and the Viewer's calls, beside Rerun's server where it is right."""

import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import lance
import numpy as np
import pyarrow as pa
import pytest
from datafusion import col
from rerun.catalog import AlreadyExistsError, CatalogClient, NotFoundError
from rerun.experimental.spans import Curation, SpanTable

from e2e.support.parity import Pair
from e2e.support.tables import LABELS, ids, kinds, labels, stored_files, unchanged
from e2e.support.waiting import until
from e2e.support.wire import Wire

APPEND, OVERWRITE, UPSERT, UPDATE = 1, 2, 3, 4
# The URL of a new table is deprecated, and so is adopting one, but both are in use.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture
def tables(catalogs, identifier):
    """An empty table of LABELS on each server."""
    return catalogs.each(lambda catalog: catalog.create_table(identifier, LABELS))


@pytest.fixture
def stock(catalog, table):
    """The fixture `table`, through Rerun's SDK."""
    return catalog.get_table(table.name)


def read(table):
    return table.reader()


def test_a_tables_life(catalogs, tables, identifier):
    assert tables.same(read).rows == []
    assert tables.ours.arrow_schema().field("id").metadata == LABELS.field("id").metadata
    assert catalogs.same(lambda c: identifier in c.table_names())
    assert not catalogs.same(lambda c: identifier in c.dataset_names())
    catalogs.refuse(lambda c: c.create_table(identifier, LABELS), AlreadyExistsError)
    catalogs.refuse(lambda c: c.create_dataset(identifier), AlreadyExistsError)

    tables.each(lambda t: t.append(labels(1)))
    tables.each(lambda t: t.set_name(f"{identifier}_new"))
    assert catalogs.same(lambda c: c.get_table(f"{identifier}_new").reader()).column("id") == [1]

    tables.each(lambda t: t.delete())
    assert not catalogs.same(lambda c: f"{identifier}_new" in c.table_names())
    with pytest.raises((NotFoundError, LookupError)):
        tables.ours.append(labels(2))
    assert catalogs.same(lambda c: c.create_table(identifier, LABELS).reader()).rows == []


def test_append_upsert_and_overwrite(tables):
    tables.each(lambda t: t.append([labels(1, 2), labels(3)]))
    tables.each(lambda t: t.append(id=4, kind="owl"))
    tables.each(lambda t: t.upsert(labels(2, 5, kind="dog")))
    assert tables.same(read).column("kind") == ["cat", "dog", "cat", "owl", "dog"]
    assert tables.same(lambda t: t.to_arrow_reader()).column("id") == [1, 2, 3, 4, 5]
    chosen = tables.same(lambda t: t.reader().filter(col("score") > 1).select("id"))
    assert chosen.column("id") == [3, 5]

    tables.each(lambda t: t.overwrite(labels(9)))
    assert tables.same(read).column("id") == [9]


def test_an_append_checks_no_key_and_an_upsert_replaces_every_row_of_one(stock, table):
    stock.append(labels(1, 1))
    assert ids(table.read()) == [1, 1, 1, 2, 3]
    stock.upsert(labels(1, kind="dog"))
    assert kinds(table.read()) == [(1, "dog"), (2, "cat"), (3, "cat")]


def test_sql_reads_and_inserts(catalogs, tables, identifier):
    def sql(query):
        return catalogs.each(lambda catalog: catalog.ctx.sql(query).collect())

    sql(f"INSERT INTO {identifier} VALUES (1, 'cat', 0.5), (2, 'dog', NULL)")
    sql(f"INSERT INTO {identifier} SELECT id + 10, kind, score FROM {identifier}")
    counts = catalogs.same(
        lambda c: c.ctx.sql(f"SELECT kind, count(*) AS n FROM {identifier} GROUP BY kind")
    )
    assert counts.rows == [{"kind": "cat", "n": 2}, {"kind": "dog", "n": 2}]

    sql(f"INSERT OVERWRITE {identifier} VALUES (7, 'owl', 1.0)")
    # Not the fields: Rerun's server loses the key here.
    assert tables.same(lambda table: kinds(table.reader())) == [(7, "owl")]


def test_a_table_at_a_chosen_url(catalog, identifier, locations):
    place = f"{locations['archive'].url}{identifier}"
    table = catalog.create_table(identifier, LABELS, url=place)
    table.append(labels(1))
    assert table.storage_url.startswith(place)
    assert kinds(lance.dataset(table.storage_url).to_table()) == [(1, "cat")]


def test_no_table_is_created_where_the_server_may_not_write(catalog, identifier, locations):
    reference = locations["reference"]
    with pytest.raises(Exception, match=r"(?i)read-only|writ"):
        catalog.create_table(identifier, LABELS, url=f"{reference.url}{identifier}")
    assert not (reference.path / identifier).exists()
    assert identifier not in catalog.table_names()


def test_an_existing_lance_table_is_registered(catalogs, identifier, folder):
    lance.write_dataset(pa.table(labels(1, 2)), folder.path / "labels")
    url = f"{folder.url}labels"
    tables = catalogs.each(lambda catalog: catalog.register_table(identifier, url))
    assert tables.same(read).column("id") == [1, 2]
    catalogs.refuse(lambda catalog: catalog.register_table(identifier, url), AlreadyExistsError)


def test_many_batches_and_types_come_back(catalogs, identifier):
    count = 50_000
    rows = pa.table(
        {
            "id": pa.array(range(count), pa.int32()),
            "flag": [n % 3 == 0 for n in range(count)],
            "at": pa.array(range(count), pa.timestamp("ns", "UTC")),
            "tags": [[f"t{n % 7}"] * (n % 3) for n in range(count)],
            "pose": [{"x": n / 4, "name": str(n)} for n in range(count)],
            "vector": pa.array([[n, 1] for n in range(count)], pa.list_(pa.float32(), 2)),
        }
    )
    table = catalogs.ours.create_table(identifier, rows.schema)
    table.append(rows.to_reader(7_000))
    assert table.reader().to_arrow_table().sort_by("id") == rows


def test_one_batch_of_100_mb(catalogs, identifier):
    batch = pa.record_batch({"noise": np.random.default_rng(0).random(12_500_000)})
    tables = catalogs.each(lambda catalog: catalog.create_table(identifier, batch.schema))
    tables.each(lambda table: table.append(batch))
    assert tables.ours.reader().count() == batch.num_rows


def test_the_viewer_updates_one_column_of_the_rows_that_exist(tables, wire, rerun_server):
    tables.each(lambda t: t.append(labels(1, 2)))
    flags = labels(2, 9, kind="flagged").select(["id", "kind"])

    with Wire(rerun_server) as theirs:
        wires = Pair((wire, tables.ours), (theirs, tables.theirs))
        wires.each(lambda side: side[0].write_table(side[1], [(UPDATE, flags)]).result())

    assert tables.same(read).rows == [
        {"id": 1, "kind": "cat", "score": 0.5},
        {"id": 2, "kind": "flagged", "score": 1.0},
    ]


def test_a_table_has_blueprints(tables, folder):
    def default(table):
        return table.catalog.get_table(id=table.id).default_blueprint()

    url = folder.blueprint("cards.rbl").as_uri()
    assert tables.same(default) is None
    blueprint = tables.same(lambda t: t.register_blueprint(url, "cards"))
    assert tables.same(default) == blueprint
    assert tables.same(lambda t: t.blueprints()) == [blueprint]
    tables.each(lambda t: t.set_default_blueprint(None))
    assert tables.same(default) is None

    hidden = tables.ours.blueprint_dataset().name
    tables.ours.delete()
    assert hidden not in tables.ours.catalog.entry_names(include_hidden=True)


def test_spans_and_curations(datasets, folder):
    datasets.register(folder.episode("a", range(10)), folder.episode("b", range(10)))
    notes = pa.schema({"note": pa.string()})
    spans = datasets.each(lambda dataset: SpanTable.create(dataset, "frame", schema=notes))
    for start, note in [(1, "first"), (2, "second")]:
        span = {"segment_id": "a", "start": start, "end": 4, "data": {"note": note}}
        spans.each(lambda table, span=span: table.upsert(span_id="grasp", **span))
    spans.each(lambda table: table.append(segment_id="b", start=0, end=7))

    found = datasets.same(lambda d: SpanTable.open(d).reader().drop("rerun_span_id"))
    assert (found.column("frame:start"), found.column("note")) == ([2, 0], ["second", None])

    def curate(dataset):
        kept = Curation.from_source(dataset, index="frame").exclude_spans(SpanTable.open(dataset))
        Curation.save(dataset, kept.to_arrow(), tag="train")
        return Curation.open(dataset, tag="train").to_arrow().to_pydict()

    assert datasets.same(curate) == {
        "segment_id": ["a", "a", "b"],
        "start": [0, 5, 8],
        "end": [1, 9, 9],
    }


def test_eight_clients_upserting_the_same_new_keys_leave_one_row_each(sediment, table):
    start = threading.Barrier(8)

    def upsert(number):
        catalog = CatalogClient(sediment.url)
        mine = catalog.get_table(table.name)
        start.wait()
        for first in range(10, 50, 10):
            mine.upsert(labels(*range(first, first + 10), kind=f"by {number}"))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(upsert, range(8)))
    assert ids(table.read(where="id >= 10")) == list(range(10, 50))


class TestWhereRerunsServerIsWrong:
    def test_an_overwrite_keeps_all_its_batches_as_one_version(self, stock, table):
        stock.overwrite([labels(7), labels(8), labels(9)])
        assert (table.version, ids(table.read())) == (2, [7, 8, 9])

    def test_an_overwrite_with_another_schema_is_refused(self, stock, table):
        with unchanged(table), pytest.raises(Exception, match="colour"):
            stock.overwrite(pa.record_batch({"id": [1], "colour": ["red"]}))
        assert table.info().key == ["id"]

    def test_a_bad_later_batch_undoes_the_earlier_ones(self, stock, table, wire):
        bad = pa.record_batch({"id": [8], "score": ["high"]})
        with unchanged(table), pytest.raises(grpc.RpcError) as caught:
            wire.write_table(stock, [(APPEND, labels(7)), (APPEND, bad)]).result()
        assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT
        assert "score" in caught.value.details()

    @pytest.mark.parametrize(
        ("batches", "named"),
        [
            ([labels(7, 4242, 4242)], "4242"),
            ([labels(4242), labels(7, 4242)], "4242"),
            ([labels(7, None)], "(?i)null"),
        ],
    )
    def test_an_upsert_with_a_repeated_or_null_key_is_refused(self, stock, table, batches, named):
        with unchanged(table), pytest.raises(Exception, match=named):
            stock.upsert(batches)

    def test_one_row_appends_are_compacted_unasked_and_take_little_room(self, stock, table):
        """Rerun's server takes 180 kB for each of 4,500. The benchmark has the long run."""
        appends = 200
        for key in range(10, 10 + appends):
            stock.append(labels(key))
        until(lambda: table.info().fragments < 100, "a compaction")
        assert table.read().num_rows == 3 + appends
        assert sum(stored_files(table).values()) / appends < 18_000


@pytest.mark.parametrize("mode", [APPEND, OVERWRITE, UPSERT])
def test_a_cancelled_stream_writes_nothing(stock, table, wire, mode):
    sent, cancelled = threading.Event(), threading.Event()

    def writes():
        # More than the transport buffers, so the server has begun to read.
        for first in range(10, 1_000_000, 100_000):
            yield mode, labels(*range(first, first + 100_000))
        sent.set()
        cancelled.wait()

    call = wire.write_table(stock, writes())
    assert sent.wait(60)
    call.cancel()
    cancelled.set()

    assert table.append(labels(4)) == 2
    assert ids(table.read()) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "writes", [[(OVERWRITE, labels(7)), (UPSERT, labels(8))], [(9, labels(7))]]
)
def test_a_stream_of_mixed_or_unknown_modes_is_refused(stock, table, wire, writes):
    with unchanged(table):
        assert wire.write_table(stock, writes).code() == grpc.StatusCode.INVALID_ARGUMENT


def test_an_upsert_needs_a_key(catalog, identifier):
    table = catalog.create_table(identifier, pa.schema({"id": pa.int64()}))
    with pytest.raises(Exception, match="key"):
        table.upsert(id=[1])
