"""What a table can hold, and who else can open it."""

import contextlib
import io
import json
import zipfile
from datetime import date, time
from decimal import Decimal

import lance
import numpy as np
import pyarrow as pa
import pytest

import sediment as sd
from e2e.support.recordings import random_bytes
from e2e.support.rest import problem
from e2e.support.settings import MIB
from e2e.support.tables import LABELS, ids, kinds, labels, stored_files
from e2e.support.waiting import until

POSE = pa.struct({"xyz": pa.list_(pa.float64(), 3), "frame": pa.string()})
SAMPLES = {
    "flag": (pa.bool_(), True),
    "tiny": (pa.int8(), -128),
    "huge": (pa.uint64(), 2**64 - 1),
    "half": (pa.float16(), np.float16(1.5)),
    "money": (pa.decimal128(20, 4), Decimal("-12345.6789")),
    "day": (pa.date32(), date(1969, 7, 20)),
    "clock": (pa.time64("us"), time(23, 59, 59, 999_999)),
    "at": (pa.timestamp("ns", "Europe/Berlin"), 1_700_000_000_123_456_789),
    "took": (pa.duration("ns"), -5),
    "text": (pa.large_string(), "größe\0日本"),
    "bytes": (pa.binary(), b"\0\xff"),
    "uuid": (pa.binary(16), bytes(range(16))),
    "vector": (pa.list_(pa.float32(), 4), [1, 2, 3, float("inf")]),
    "ragged": (pa.list_(pa.list_(pa.int16())), [[1, None], [], None]),
    "pose": (POSE, {"xyz": [1, 2, 3], "frame": None}),
    "path": (pa.large_list(POSE), [{"xyz": [4, 5, 6], "frame": "map"}, None]),
}


def test_every_type_survives_every_kind_of_write(client, name):
    def rows(keys, present):
        columns = {
            column: pa.array([value if there else None for there in present], kind)
            for column, (kind, value) in SAMPLES.items()
        }
        return pa.table({"id": keys, **columns})

    table = client.create_table(name, rows([1, 2, 3], [True, False, True]), key="id")
    table.upsert(rows([3, 4], [False, True]))
    table.update_rows({"id": [1], "flag": [True]})
    table.backfill(rows([2], [True]))
    for _ in range(2):
        assert table.read().sort_by("id") == rows([1, 2, 3, 4], [True, True, False, True])
        assert table.get([4, 3]) == rows([4, 3], [True, False])
        table.maintain()


@pytest.mark.parametrize("column", ["flag", "huge", "money", "day", "at", "text", "bytes", "uuid"])
def test_a_key_of_any_plain_type(client, name, column):
    kind, value = SAMPLES[column]
    key = pa.array([value], kind)
    table = client.create_table(name, {"key": key, "n": [1]}, key="key")
    for n in (2, 3):
        table.upsert({"key": key, "n": [n]})
        assert table.get(key)["n"].to_pylist() == table.read()["n"].to_pylist() == [n]
        table.maintain()


def test_metadata_and_extension_types_are_kept(client, name):
    images = pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(8, dtype="u1").reshape(2, 2, 2))
    fields = [pa.field("image", images.type), pa.field("n", pa.int8(), False, {"unit": "m"})]
    rows = pa.table([images, [1, 2]], schema=pa.schema(fields, {"owner": "vision"}))
    assert client.create_table(name, rows).read().equals(rows, check_metadata=True)


@pytest.mark.parametrize("field", [pa.field("clip", pa.large_binary()), sd.blob_field("clip")])
def test_rows_of_20_mb(client, catalog, identifier, field):
    clips = [random_bytes(20 * MIB + n) for n in range(4)]
    table = client.create_table(identifier, pa.schema([LABELS.field("id"), field]))
    table.append({"id": [0, 1, 2], "clip": clips[:3]})
    stock = catalog.get_table(identifier)
    stock.upsert(id=[1], clip=[clips[3]])

    expected = [clips[0], clips[3], clips[2]]
    assert table.get([0, 1, 2])["clip"].to_pylist() == expected
    assert pa.table(stock.reader()).sort_by("id")["clip"].to_pylist() == expected


class TestBlobs:
    CONTENT = random_bytes(300_000)

    @pytest.fixture
    def clips(self, client, name):
        schema = pa.schema([("id", pa.string()), sd.blob_field("clip"), ("n", pa.int8())])
        table = client.create_table(name, schema, key="id")
        table.append({"id": ["a b&c", "empty", "null"], "clip": [self.CONTENT, b"", None]})
        return table

    def test_they_read_like_any_column_through_updates_and_compaction(self, clips):
        assert [column.blob for column in clips.info().columns] == [False, True, False]
        clips.append([{"id": "more", "clip": b"more"}])
        clips.update_rows([{"id": "a b&c", "n": 1}])
        expected = [self.CONTENT, b"", b"more", None]
        for _ in range(2):
            everything = clips.read()
            assert everything.sort_by("id")["clip"].to_pylist() == expected
            assert clips.get(["a b&c", "empty", "more", "null"])["clip"].to_pylist() == expected
            assert clips.take([3, 0]) == everything.take([3, 0])
            assert clips.read("clip", "id = 'more'").to_pylist() == [{"clip": b"more"}]
            clips.maintain()

    def test_one_is_a_file_that_stays_at_its_version(self, clips):
        blob = clips.open_blob("clip", key="a b&c")
        clips.upsert([{"id": "a b&c", "clip": b"new", "n": None}])
        assert (blob.size, blob.version, blob.read(5)) == (300_000, 1, self.CONTENT[:5])
        blob.seek(-10, io.SEEK_END)
        assert (blob.read(99), blob.read(1), blob.tell()) == (self.CONTENT[-10:], b"", 300_000)
        assert clips.open_blob("clip", position=0, version=1).read() == self.CONTENT
        assert clips.open_blob("clip", key="a b&c").read() == b"new"
        assert clips.open_blob("clip", key="empty").read() == b""

    def test_a_library_that_seeks_can_open_one(self, clips):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as writer:
            writer.writestr("note.txt", "hello")
        clips.append([{"id": "zip", "clip": archive.getvalue()}])
        assert zipfile.ZipFile(clips.open_blob("clip", key="zip")).read("note.txt") == b"hello"

    def test_ranges_over_http(self, clips, rest):
        def fetch(span=None):
            headers = {"Range": f"bytes={span}"} if span else {}
            return rest.get(f"/tables/{clips.name}/blobs/clip?position=0", headers=headers)

        assert (fetch().status_code, fetch().content) == (200, self.CONTENT)
        for span, start, end in [
            ("10-19", 10, 20),
            ("299990-", 299_990, 300_000),
            ("-7", 299_993, 300_000),
            ("299999-999999", 299_999, 300_000),
        ]:
            reply = fetch(span)
            assert (reply.status_code, reply.content) == (206, self.CONTENT[start:end])
            assert reply.headers["Content-Range"] == f"bytes {start}-{end - 1}/300000"
        assert fetch("300000-").status_code == 416
        for query in ("", "?position=0&key=empty"):
            problem(rest.get(f"/tables/{clips.name}/blobs/clip{query}"), 400, "INVALID")

    def test_what_is_no_blob_is_refused(self, clips):
        for column, row, refusal in [
            ("clip", {"key": "absent"}, sd.NotFoundError),
            ("clip", {"key": "null"}, sd.NotFoundError),
            ("clip", {"position": 3}, sd.InvalidError),
            ("n", {"position": 0}, sd.InvalidError),
        ]:
            with pytest.raises(refusal):
                clips.open_blob(column, **row)


def test_zstd_saves_room_and_readers_never_notice(client, name):
    texts = [json.dumps([{"joint": joint, "n": n} for joint in range(400)]) for n in range(500)]
    sizes = []
    for field in (pa.field("log", pa.string()), sd.zstd_field("log", pa.string())):
        table = client.create_table(f"{name}-{len(sizes)}", pa.schema([field]))
        table.append({"log": texts})
        assert table.read()["log"].to_pylist() == texts
        assert table.take([77])["log"].to_pylist() == [texts[77]]
        sizes.append(sum(stored_files(table).values()))
    assert table.info().columns[0].compression == "zstd"
    assert sizes[1] < sizes[0] / 2


def test_2000_columns(client, name):
    features = [f"feature_number_{n}" for n in range(1999)]
    rows = pa.table(
        {"id": np.arange(50), **{f: np.arange(50.0) + n for n, f in enumerate(features)}}
    )
    table = client.create_table(name, rows, key="id")
    assert table.read(features[::-1]) == rows.select(features[::-1])
    table.update_rows([{"id": 7, features[1000]: -1}])
    table.add_columns([{"id": 7, "label": "cat"}])
    [row] = table.get([7]).to_pylist()
    assert (len(row), row[features[1000]], row[features[5]], row["label"]) == (2001, -1, 12, "cat")


class TestPylance:
    def test_it_opens_our_tables(self, table):
        table.create_index("kind", "bitmap")
        table.upsert(labels(3, 4, kind="dog"))
        table.delete_rows(keys=[1])
        table.add_columns([{"id": 4, "good": True}])
        for _ in range(2):
            theirs = lance.dataset(table.storage_url)
            assert theirs.to_table().sort_by("id") == table.read().sort_by("id")
            assert ids(theirs.to_table(filter="kind = 'dog' AND id > 3")) == [4]
            table.maintain()

    def test_we_open_its_table_and_both_can_write(self, client, name, locations):
        path = locations["archive"].path / name
        lance.write_dataset(pa.table(labels(1, 2, 3)), path).delete("id = 2")
        lance.dataset(path).create_scalar_index("id", "BTREE")
        table = client.register_table(name, path)
        adopted = table.version
        assert (ids(table.read()), ids(table.get([3, 2])), table.info().key) == (
            [1, 3],
            [3],
            ["id"],
        )

        lance.write_dataset(pa.table(labels(4)), path, mode="append")
        until(lambda: ids(table.read()) == [1, 3, 4], "the other program's commit")
        assert (table.version, ids(table.read(version=adopted))) == (adopted + 1, [1, 3])

        lance.write_dataset(pa.table(labels(5)), path, mode="append")
        table.upsert(labels(5, kind="dog"))
        expected = [(1, "cat"), (3, "cat"), (4, "cat"), (5, "dog")]
        assert kinds(table.read()) == kinds(lance.dataset(path).to_table()) == expected

        table.delete()
        assert kinds(lance.dataset(path).to_table()) == expected

    def test_a_table_in_a_read_only_place_is_only_read(self, client, name, locations):
        path = locations["reference"].path / name
        lance.write_dataset(pa.table(labels(1)), path)
        table = client.register_table(name, path)
        before = stored_files(table)
        with pytest.raises(sd.ForbiddenError):
            table.append(labels(2))
        with contextlib.suppress(sd.ForbiddenError):
            table.maintain()
        assert (ids(table.get([1])), stored_files(table)) == ([1], before)

    def test_what_is_no_lance_table_is_refused(self, client, name, folder):
        for path in (folder.path / "absent", folder.file("notes.txt", b"hello").parent):
            with pytest.raises((sd.NotFoundError, sd.InvalidError), match=path.name):
                client.register_table(name, path)
        assert name not in client.entry_names()


@pytest.mark.parametrize(
    "column",
    [
        pa.array(["a"]).dictionary_encode(),
        pa.array([1], pa.timestamp("s", "+05:30")),
        pa.array(["{}"], pa.json_()),
    ],
    ids=["dictionary", "offset zone", "json"],
)
def test_a_table_that_lance_would_misread_is_not_adopted(client, name, tmp_path, column):
    lance.write_dataset(pa.table({"odd": column}), tmp_path / "table")

    with pytest.raises(sd.Error, match=r"'odd'.*cannot use in place"):
        client.register_table(name, (tmp_path / "table").as_uri())

    assert name not in client.entry_names()
