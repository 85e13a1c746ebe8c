"""Recordings and storage on a real S3 server."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import lance
import pyarrow as pa
import pytest
from rerun.catalog import CatalogClient, NotFoundError
from rerun.experimental import query_metrics

from e2e.support.grants import GrantContract
from e2e.support.reading import entities, series
from e2e.support.recordings import SPEED, sample
from e2e.support.rest import Rest, ok
from e2e.support.settings import QUICK
from e2e.support.tables import LABELS, ids, kinds, labels
from e2e.support.waiting import until
from e2e.support.wire import Wire
from harness.s3 import S3
from harness.servers import Sediment
from sediment import blob_field, connect


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with S3(tmp_path_factory.mktemp("s3") / "data") as store:
        yield store


@pytest.fixture(scope="module")
def server(s3, tmp_path_factory):
    """Keeps its own files on S3, and gives no direct URLs."""
    args = ["--storage", f"s3://{s3.bucket}/catalog"]
    with Sediment(tmp_path_factory.mktemp("on-s3") / "data", args, QUICK | s3.env()) as started:
        yield started


@pytest.fixture(scope="module")
def catalog(server):
    return CatalogClient(server.url)


@pytest.fixture(scope="module")
def client(server):
    with connect(server.http) as catalog:
        yield catalog


@pytest.fixture(scope="module")
def rest(server):
    with Rest(server) as client:
        yield client


def read_counting_direct_requests(dataset):
    with query_metrics() as metrics:
        values = series(dataset)
    assert metrics.queries
    return values, sum(query.fetch_direct_requests for query in metrics.queries)


class TestGrants(GrantContract):
    pass


def test_objects_and_prefixes_are_registered(s3, dataset, folder, name):
    single = s3.put(f"{name}/a.rrd", folder.episode("a", [1]))
    s3.put(f"{name}/in/b.RRD", folder.episode("b", [2]))
    s3.put(f"{name}/in/deeper/c.rrd", folder.footerless("c", [3]))
    s3.put(f"{name}/in/notes.txt", folder.file("notes.txt", b"no recording"))
    s3.put(f"{name}/in-other/d.rrd", folder.episode("d"))

    dataset.register([single]).wait()
    dataset.register_prefix(f"s3://{s3.bucket}/{name}/in/").wait()

    assert series(dataset) == {"a": [1], "b": [2], "c": [3]}


def test_dataframes_and_exports_read_objects(s3, dataset, client, folder, name):
    paths = [folder.footerless("a", [1, 2]), folder.episode("b", [3])]
    dataset.register([s3.put(f"{name}/{path.name}", path) for path in paths]).wait()
    drives, export = client.get_dataset(name), folder.file("export.rrd")

    drives.export("a", export)
    drives.register([s3.put(f"{name}/export.rrd", export)], on_duplicate="replace")

    assert drives.dataframe("frame")[SPEED].to_pylist() == [[1], [2], [3]]


def test_a_key_with_odd_characters(s3, dataset, folder, name):
    key = f"{name}/größe #1 100%+.rrd"
    s3.put(key, folder.episode("a"))

    dataset.register([f"s3://{s3.bucket}/{quote(key)}"]).wait()
    dataset.register_prefix(f"s3://{s3.bucket}/{name}/", "listed").wait()
    dataset.segment("a").delete_layer("base").wait()

    assert series(dataset) == {"a": [1, 2, 3]}


def test_an_old_releases_file(s3, dataset, name):
    dataset.register([s3.put(f"{name}/old.rrd", sample("0.23.4"))]).wait()

    assert series(dataset, "/arm/joints:Scalars:scalars") == {"sdk-0.23.4": list(range(20))}


def test_a_missing_object_is_named(s3, dataset, name):
    with pytest.raises(NotFoundError, match=rf"{name}/gone\.rrd"):
        dataset.register([f"s3://{s3.bucket}/{name}/gone.rrd"])


def test_a_replaced_object_fails_only_its_own_reads(s3, dataset, folder, name):
    dataset.register([s3.put(f"{name}/{s}.rrd", folder.episode(s)) for s in "ab"]).wait()

    s3.put(f"{name}/a.rrd", folder.episode("a", [4, 5, 6]))

    with pytest.raises(Exception, match=rf"{name}/a\.rrd"):
        series(dataset.filter_segments("a"))
    assert series(dataset.filter_segments("b")) == {"b": [1, 2, 3]}


def test_uploads_land_in_the_bucket(s3, dataset, rest, folder, name):
    content = folder.episode("b").read_bytes()

    written = dataset.write_segments(folder.episode("a")).wait().storage_url
    put = ok(rest.put(f"/uploads/{hashlib.sha256(content).hexdigest()}", content=content))["url"]
    ok(rest.register(name, put))

    objects = s3.client.list_objects(bucket_name=s3.bucket, prefix="catalog/", recursive=True)
    assert {written, put} <= {f"s3://{s3.bucket}/{found.object_name}" for found in objects}
    assert series(dataset) == {"a": [1, 2, 3], "b": [1, 2, 3]}


def test_a_prefix_is_watched(s3, rest, folder, name):
    s3.put(f"{name}/a.rrd", folder.episode("a"))
    watch = ok(rest.post(f"/datasets/{name}/watches", json={"url": f"s3://{s3.bucket}/{name}/"}))

    s3.put(f"{name}/b.rrd", folder.episode("b"))

    until(lambda: rest.segments(name) == ["a", "b"], "both objects")
    ok(rest.delete(f"/watches/{watch['id']}"), 204)


def test_without_a_public_endpoint_reads_go_through_the_server(s3, dataset, folder, name):
    dataset.register([s3.put(f"{name}/a.rrd", folder.episode("a"))]).wait()

    assert read_counting_direct_requests(dataset) == ({"a": [1, 2, 3]}, 0)


class TestWithAPublicEndpoint:
    @pytest.fixture(scope="class")
    @classmethod
    def public(cls, s3, tmp_path_factory):
        env = s3.env() | {"SEDIMENT_S3_PUBLIC_ENDPOINT": s3.endpoint}
        with Sediment(tmp_path_factory.mktemp("public") / "data", env=env) as started:
            yield started

    @pytest.fixture
    def catalog(self, public):
        return CatalogClient(public.url)

    def test_the_client_reads_from_the_store(self, s3, dataset, folder, name):
        dataset.register([s3.put(f"{name}/a.rrd", folder.episode("a", [1]))]).wait()
        dataset.register([s3.put(f"{name}/b.rrd", folder.footerless("b", [2, 3]))]).wait()

        values, direct_requests = read_counting_direct_requests(dataset)

        assert values == {"a": [1], "b": [2, 3]}
        assert direct_requests > 0
        assert entities(dataset.segment_store("a")) == {"/speed"}

    def test_one_query_mixes_local_files_and_objects(self, s3, dataset, folder, name):
        remote = s3.put(f"{name}/a.rrd", folder.episode("a", [1]))
        dataset.register([remote, folder.episode("b", [2]).as_uri()]).wait()

        assert series(dataset) == {"a": [1], "b": [2]}

    def test_a_recording_under_two_segment_ids_is_read_for_both(self, s3, dataset, folder, name):
        url = s3.put(f"{name}/a.rrd", folder.episode("a", [1]))
        dataset.register([url, url], segment_id=["one", "two"]).wait()

        assert series(dataset) == {"one": [1], "two": [1]}

    def test_a_direct_url_holds_no_secret(self, s3, public, dataset, folder, name):
        dataset.register([s3.put(f"{name}/a.rrd", folder.episode("a"))]).wait()

        with Wire(public) as wire:
            [url] = wire.chunks(dataset)["rerun_layer_direct_url"].to_pylist()

        assert url.startswith(f"{s3.endpoint}/")
        assert s3.secret_key not in url


def test_a_tables_life(s3, catalog, table):
    catalog.get_table(table.name).upsert(labels(3, 4, kind="dog"))
    table.delete_rows("id = 1")
    table.add_columns(pa.schema([blob_field("clip")]))
    table.update_rows([{"id": 4, "clip": b"0123456789"}])
    table.create_index("kind", "bitmap")
    assert table.maintain().fragments_after == 1

    assert table.storage_url.startswith(f"s3://{s3.bucket}/catalog/")
    theirs = lance.dataset(table.storage_url, storage_options=s3.lance_options())
    assert kinds(table.read()) == kinds(theirs.to_table()) == [(2, "cat"), (3, "dog"), (4, "dog")]
    assert ids(table.get([4, 1])) == [4]
    assert ids(table.read(version=1)) == [1, 2, 3]
    clip = table.open_blob("clip", key=4)
    assert (clip.seek(7), clip.read()) == (7, b"789")


def test_racing_upserts_leave_one_row_for_each_key(client, name):
    table = client.create_table(name, LABELS)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: table.upsert(labels(1, 2, n + 3)), range(8)))
    assert ids(table.read()) == list(range(1, 11))


def test_a_lance_table_is_adopted(s3, client, name):
    url = f"s3://{s3.bucket}/{name}"
    lance.write_dataset(pa.table(labels(1, 2)), url, storage_options=s3.lance_options())
    assert ids(client.register_table(name, url).read()) == [1, 2]
