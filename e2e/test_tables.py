"""Writing and reading tables, through our own client."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import numpy as np
import pyarrow as pa
import pytest

import sediment as sd
from e2e.support.manual import run_examples
from e2e.support.tables import LABELS, ids, kinds, labels, stored_files, unchanged

WRITES = {
    "append": lambda table, **how: table.append(labels(7), **how),
    "overwrite": lambda table, **how: table.overwrite(labels(7), **how),
    "upsert": lambda table, **how: table.upsert(labels(7), **how),
    "update": lambda table, **how: table.update_rows([{"id": 1, "kind": "dog"}], **how),
    "delete where": lambda table, **how: table.delete_rows("id = 1", **how),
    "delete keys": lambda table, **how: table.delete_rows(keys=[1], **how),
    "add column": lambda table, **how: table.add_columns(pa.schema({"x": pa.int8()}), **how),
    "backfill": lambda table, **how: table.backfill([{"id": 1, "kind": "dog"}], **how),
    "rename column": lambda table, **how: table.rename_column("kind", "sort", **how),
    "drop column": lambda table, **how: table.drop_column("kind", **how),
}


class TestCreating:
    def test_from_a_schema_or_from_rows(self, client, name):
        empty = client.create_table(name, pa.schema({"a": pa.int8(), "b": pa.string()}), key="b")
        assert (empty.kind, empty.version, empty.read().num_rows) == ("table", 0, 0)
        assert empty.arrow_schema().field("b").metadata == {b"rerun:is_table_index": b"true"}

        filled = client.create_table(f"{name} [x.y]", [{"a": 1}, {"a": 2, "b": "x"}], key=["a"])
        assert filled.read().to_pylist() == [{"a": 1, "b": None}, {"a": 2, "b": "x"}]
        assert filled.version == 1
        assert {empty, filled} <= set(client.tables())

    def test_a_description(self, table, rest):
        info = table.info()
        assert (info.id, info.name, info.version, info.rows) == (table.id, table.name, 1, 3)
        assert (info.key, info.fragments) == (["id"], 1)
        assert [(c.name, c.key) for c in info.columns] == [
            ("id", True),
            ("kind", False),
            ("score", False),
        ]
        assert info.size_bytes > 0
        assert rest.entry(table.name)["rows"] == 3

    @pytest.mark.parametrize(
        ("rows", "key", "named"),
        [
            (pa.table({"id": [1]}), "di", "di"),
            (pa.table({"id": [4242, 4242]}), "id", "4242"),
            (pa.table({"id": [1, None]}), "id", "(?i)null"),
            (pa.table({"id": [[1]]}), "id", "id"),
            (pa.table([[1], [2]], ["twice", "twice"]), [], "twice"),
            (pa.table({"_rowid": [1]}), [], "_rowid"),
            (pa.table({"a.b": [1]}), [], r"a\.b"),
            (pa.schema([]), [], "column"),
        ],
    )
    def test_a_refusal_leaves_no_table(self, client, name, rows, key, named):
        with pytest.raises(sd.InvalidError, match=named):
            client.create_table(name, rows, key=key)
        assert name not in client.entry_names()

    def test_a_taken_name(self, client, table, name):
        client.create_dataset(name)
        for taken in (table.name, name):
            with unchanged(table), pytest.raises(sd.AlreadyExistsError, match=taken):
                client.create_table(taken, labels(9))

    def test_a_repeated_request_gets_the_same_table(self, client, name):
        first, again = (client.create_table(name, labels(1), request_id=name) for _ in range(2))
        assert (first, again.version, ids(again.read())) == (again, 1, [1])

    def test_a_write_creates_its_table_if_need_be(self, client, name):
        def write(number):
            return client.write_table(name, [{"id": number, "n": 1}], "upsert", key="id")

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(write, range(8)))
        table = client.get_table(name)
        assert ids(table.read()) == list(range(8))
        with unchanged(table), pytest.raises(sd.InvalidError, match="key"):
            client.write_table(name, [{"id": 9, "n": 2}], "upsert", key="n")

    def test_a_renamed_table_keeps_its_rows_and_a_deleted_one_frees_its_name(self, client, table):
        table.set_name(f"{table.name}.new")
        assert table.append(labels(4)) == 2
        table.delete()
        for call in (table.read, table.info, lambda: table.append(labels(5))):
            with pytest.raises(sd.NotFoundError):
                call()
        assert client.create_table(table.name, LABELS).read().num_rows == 0


class TestWriting:
    def test_each_write_is_a_version_that_stays_readable(self, table):
        assert table.append(labels(4)) == 2
        assert table.upsert(labels(4, 5, kind="dog")) == 3
        assert table.update_rows([{"id": 1, "kind": "owl"}, {"id": 99, "kind": "owl"}]) == 4
        assert table.delete_rows("\"kind\" = 'cat' AND score > 1") == 5
        assert table.delete_rows(keys=[5, 99]) == 6
        assert table.overwrite(labels(8)) == 7

        def spelled(version):
            return " ".join(f"{key}{kind[0]}" for key, kind in kinds(table.read(version=version)))

        assert [spelled(version) for version in range(8)] == [
            "",
            "1c 2c 3c",
            "1c 2c 3c 4c",
            "1c 2c 3c 4d 5d",
            "1o 2c 3c 4d 5d",
            "1o 2c 4d 5d",
            "1o 2c 4d",
            "8c",
        ]
        assert table.get([1], version=4).to_pylist() == [{"id": 1, "kind": "owl", "score": 0.5}]
        rows_by_version = {each.version: each.rows for each in table.versions()}
        assert [rows_by_version[version] for version in range(1, 8)] == [3, 4, 5, 5, 4, 3, 1]
        with pytest.raises(sd.NotFoundError, match="8"):
            table.read(version=8)

    def test_a_time_picks_the_version_that_was_current(self, table):
        table.append(labels(4))
        committed = table.versions()[-1].committed_at
        tick = timedelta(microseconds=1)
        assert ids(table.read(at=committed - tick)) == [1, 2, 3]
        assert ids(table.read(at=committed)) == [1, 2, 3, 4]
        assert table.info(at=datetime.now(UTC)).version == 2
        with pytest.raises(sd.NotFoundError):
            table.read(at=datetime(2001, 1, 1, tzinfo=UTC))
        with pytest.raises(sd.InvalidError):
            table.read(version=1, at=committed)

    @pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
    def test_a_write_may_expect_a_version_and_applies_once(self, client, table, name, write):
        for stale in (0, 2):
            with unchanged(table), pytest.raises(sd.PreconditionFailedError, match="1"):
                write(table, expected_version=stale)
        assert write(table, expected_version=1, request_id=name) == 2
        with unchanged(table):
            assert write(table, expected_version=1, request_id=name) == 2
        assert client.outcome(name).version == 2

    def test_an_outcome_counts_rows(self, client, table, name):
        table.append(labels(4, 5), request_id=f"{name}-1")
        table.delete_rows("id < 4", request_id=f"{name}-2")
        outcomes = [client.outcome(f"{name}-{number}") for number in (1, 2)]
        assert [(o.rows_written, o.rows_removed) for o in outcomes] == [(2, 0), (0, 3)]

    def test_a_repeated_id_gets_even_a_refusal_again(self, table, name):
        with pytest.raises(sd.AlreadyExistsError):
            table.append(labels(1), request_id=name)
        table.delete_rows(keys=[1])
        with unchanged(table), pytest.raises(sd.AlreadyExistsError):
            table.append(labels(1), request_id=name)

    @pytest.mark.parametrize("write", ["append", "overwrite", "upsert", "update_rows", "backfill"])
    def test_a_repeated_or_null_key_is_named(self, table, write):
        for rows, named in [
            (labels(4242, 7, 4242), "4242"),
            (iter([labels(4242), labels(7, 4242)]), "4242"),
            (labels(7, None), "(?i)null"),
            (labels(7).select(["kind"]), "id"),
        ]:
            with unchanged(table), pytest.raises(sd.InvalidError, match=named):
                getattr(table, write)(rows)

    def test_an_append_names_a_key_that_is_there(self, table):
        table.append(labels(4242))
        with unchanged(table), pytest.raises(sd.AlreadyExistsError, match="4242"):
            table.append(labels(7, 4242))

    def test_harmless_differences_are_accepted(self, table):
        table.append(pa.table({"score": pa.array([2], pa.float32()), "id": pa.array([4], "int8")}))
        table.append(pa.table({"id": [5], "kind": pa.array(["owl"]).dictionary_encode()}))
        table.append(pa.table({"id": [6], "kind": pa.array(["emu"], pa.string_view())}))
        assert table.get([4, 5, 6]).to_pydict() == {
            "id": [4, 5, 6],
            "kind": [None, "owl", "emu"],
            "score": [2.0, None, None],
        }

    @pytest.mark.parametrize(
        ("rows", "named"),
        [
            (pa.table({"id": [7], "score": ["high"]}), "(?i)score.*(utf8|string)"),
            (pa.table({"id": [7.5]}), "(?i)id.*int"),
            ([{"id": 7}, {"id": 8, "knid": "owl"}], "knid.*kind"),
            ([{"id": 7.5}], "id"),
        ],
    )
    def test_rows_that_do_not_fit_are_refused(self, table, rows, named):
        with unchanged(table), pytest.raises(sd.InvalidError, match=named):
            table.append(rows)

    def test_an_upsert_of_some_columns_never_clears_the_others(self, table):
        with unchanged(table), pytest.raises(sd.InvalidError, match="score"):
            table.upsert([{"id": 1, "kind": "dog"}, {"id": 2, "kind": "dog", "score": 9}])
        table.upsert([{"id": 1, "kind": "dog"}, {"id": 7, "kind": "dog"}])
        assert table.get([1, 7]).to_pydict() == {
            "id": [1, 7],
            "kind": ["dog", "dog"],
            "score": [0.5, None],
        }

    def test_no_rows_change_nothing_unless_they_overwrite(self, table):
        for write in (table.append, table.upsert, table.update_rows):
            write([])
        table.delete_rows(keys=[])
        table.delete_rows("id > 99")
        assert ids(table.read()) == [1, 2, 3]
        table.overwrite([])
        assert table.read().num_rows == 0

    @pytest.mark.parametrize("write", ["append", "overwrite"])
    def test_a_source_that_raises_writes_nothing(self, client, table, name, write):
        def batches():
            yield labels(*range(10, 200_000))
            raise OSError("The disk went away.")

        with pytest.raises(OSError, match="The disk went away"):
            getattr(table, write)(batches())
        with pytest.raises(OSError, match="The disk went away"):
            client.create_table(name, batches())
        assert table.append(labels(4)) == 2
        assert ids(table.read()) == [1, 2, 3, 4]
        assert name not in client.entry_names()

    def test_a_large_write_hears_why_its_first_batch_was_refused(self, table):
        batch = pa.record_batch({"id": np.arange(1_000_000), "colour": np.zeros(1_000_000)})
        with unchanged(table), pytest.raises(sd.InvalidError, match="colour"):
            table.append(itertools.repeat(batch, 8))

    def test_a_table_with_no_key_takes_repeats_but_no_call_by_key(self, client, name):
        table = client.create_table(name, {"n": [1, 1]})
        table.append({"n": [1]})
        assert table.read()["n"].to_pylist() == [1, 1, 1]
        one = pa.table({"n": [1]})
        for call in (table.upsert, table.update_rows, table.get):
            with unchanged(table), pytest.raises(sd.InvalidError, match="key"):
                call(one)

    def test_a_composite_key(self, client, name):
        rows = [{"run": run, "frame": n, "v": 0} for run in ("a", "a'\"b") for n in (1, 2)]
        table = client.create_table(name, rows, key=["run", "frame"])
        table.upsert([{"run": "a", "frame": 2, "v": 5}, {"run": "a", "frame": 3, "v": 6}])
        table.delete_rows(keys=[("a'\"b", 1)])
        found = table.get([("a", 3), ("a'\"b", 1), {"frame": 2, "run": "a'\"b"}, ("a", 2)])
        assert found["v"].to_pylist() == [6, 0, 5]
        with pytest.raises(sd.InvalidError, match="frame"):
            table.get(["a"])


class TestManyWriters:
    def race(self, write, writers=8):
        """Returns each writer's result, or else its error."""
        start = threading.Barrier(writers)

        def run(number):
            start.wait()
            try:
                return write(number)
            except sd.Error as error:
                return type(error)

        with ThreadPoolExecutor(writers) as pool:
            return list(pool.map(run, range(writers)))

    def test_upserts_of_the_same_new_keys_leave_one_row_each(self, table):
        for first in range(10, 110, 20):
            keys = range(first, first + 20)
            versions = self.race(lambda n, keys=keys: table.upsert(labels(*keys, kind=f"by {n}")))
            assert all(isinstance(version, int) for version in versions)
            assert len(set(table.get(keys)["kind"].to_pylist())) == 1
        assert ids(table.read(where="id >= 10")) == list(range(10, 110))

    def test_one_append_of_a_key_wins(self, table):
        results = self.race(lambda n: table.append(labels(7, 10 + n)))
        assert results.count(sd.AlreadyExistsError) == 7
        assert ids(table.read()) == [1, 2, 3, 7, 10 + results.index(2)]

    def test_one_write_that_expects_a_version_wins(self, table):
        results = self.race(lambda n: table.append(labels(10 + n), expected_version=1))
        assert results.count(sd.PreconditionFailedError) == 7
        assert ids(table.read()) == [1, 2, 3, 10 + results.index(2)]

    def test_one_request_sent_by_all_applies_once(self, table, name):
        assert self.race(lambda _: table.append(labels(7), request_id=name)) == [2] * 8
        assert ids(table.read()) == [1, 2, 3, 7]

    def test_a_bad_write_is_refused_alone(self, table):
        results = self.race(lambda n: table.append(labels(10 + n, *[1] * (n % 2))))
        assert results[1::2] == [sd.AlreadyExistsError] * 4
        assert ids(table.read()) == [1, 2, 3, 10, 12, 14, 16]

    def test_updates_of_different_columns_of_a_row_all_hold(self, client, name):
        columns = [f"c{n}" for n in range(8)]
        table = client.create_table(name, [dict.fromkeys(["id", *columns], 0)], key="id")
        self.race(lambda n: table.update_rows({"id": [0], columns[n]: [1]}))
        assert table.read(columns).to_pylist() == [dict.fromkeys(columns, 1)]


class TestReading:
    def test_columns_conditions_and_pages(self, client, name):
        table = client.create_table(name, labels(*range(100)))
        table.delete_rows("id % 10 = 0")
        page = table.read(["score", "id"], "id >= 20", offset=8, limit=3)
        assert list(page.to_pydict().items()) == [("score", [14.5, 15.5, 16]), ("id", [29, 31, 32])]
        assert table.read("kind", "id > 1000").schema.names == ["kind"]
        assert table.read(stream=True).read_all() == table.read()
        listed = ", ".join(str(n) for n in range(95, 5000))
        assert ids(table.read(where=f"id IN ({listed})")) == [95, 96, 97, 98, 99]

    def test_take_and_get_keep_the_order_and_repeats(self, table):
        table.append(labels(4, 5))
        table.delete_rows(keys=[2])
        in_order = table.read()["id"].to_pylist()
        taken = table.take(np.array([3, 0, 3, 1]), ["id"])
        assert taken.to_pydict() == {"id": [in_order[n] for n in (3, 0, 3, 1)]}
        assert table.get([5, 2, 1, 99, 5], "score").to_pydict() == {"score": [2.5, 0.5, 2.5]}
        for keys in (np.array([3, 1]), pa.array([3, 1]), iter([3, 1]), pa.table({"id": [3, 1]})):
            assert table.get(keys)["id"].to_pylist() == [3, 1]
        assert table.take([]) == table.get([]) == LABELS.empty_table()

    @pytest.mark.parametrize(
        ("call", "named"),
        [
            (lambda table: table.read(["knid"]), "knid.*kind"),
            (lambda table: table.get([1], ["knid"]), "knid.*kind"),
            (lambda table: table.take([0], ["knid"]), "knid.*kind"),
            (lambda table: table.read(where="knid = 'cat'"), "knid"),
            (lambda table: table.read(where="\"knid\" = 'cat'"), "knid"),
            (lambda table: table.read(where="id >"), "."),
            (lambda table: table.read(where="id + 1"), "."),
            (lambda table: table.read(limit=-1), "limit"),
            (lambda table: table.take([3]), "3"),
            (lambda table: table.take([-1]), "-1"),
            (lambda table: table.get(pa.table({"id": ["a"]})), "id"),
            (lambda table: table.delete_rows("\"knid\" <> 'cat'"), "knid"),
            (lambda table: table.delete_rows("id = 1 nonsense id = 2"), "."),
        ],
    )
    def test_a_bad_argument_is_named(self, table, call, named):
        with unchanged(table), pytest.raises(sd.InvalidError, match=named):
            call(table)

    def test_a_stream_stays_at_its_version(self, client, name):
        table = client.create_table(name, {"id": np.arange(4_000_000)})
        reader = table.read(stream=True)
        first = reader.read_next_batch()
        table.overwrite({"id": [-1]})
        table.maintain()
        assert first.num_rows + reader.read_all().num_rows == 4_000_000

    def test_odd_names_and_values_stay_text(self, client, name):
        names = ["Id", "id", "a b", "frame:start", "x/y?&#%", "größe", 'say "hi"', "select"]
        keys = ["o'brien", "back\\slash", "' OR '1'='1", "", "a\0b", "日本"]
        table = client.create_table(name, dict.fromkeys(names, keys), key="a b")
        for column in names:
            quoted = column.replace('"', '""')
            found = table.read([column], f"\"{quoted}\" = 'o''brien'")
            assert found.to_pydict() == {column: ["o'brien"]}
        assert table.get(keys[::-1])["Id"].to_pylist() == keys[::-1]
        table.delete_rows(keys=[keys[2]])
        table.drop_column("x/y?&#%")
        assert table.read().shape == (5, 7)


class TestColumns:
    def test_changes_leave_old_versions_and_the_other_columns_files_alone(self, client, name):
        noise = np.random.default_rng(0).random(100_000)
        table = client.create_table(name, {"id": np.arange(100_000), "noise": noise}, key="id")

        def data_bytes():
            return sum(
                size for path, size in stored_files(table).items() if "data" in path.parts[-2]
            )

        before = data_bytes()
        assert table.add_columns(pa.schema({"note": pa.string()})) == 2
        assert table.add_columns([{"id": 7, "ok": True}, {"id": 2, "ok": False}]) == 3
        assert table.backfill([{"id": 2, "ok": True}, {"id": 3, "ok": False}]) == 4
        assert table.rename_column("ok", "good") == 5
        assert table.drop_column("note") == 6

        assert data_bytes() - before < noise.nbytes / 4
        assert table.get([1, 2, 3, 7], ["good"])["good"].to_pylist() == [None, True, False, True]
        assert table.read("noise")["noise"].to_numpy().tolist() == noise.tolist()
        assert table.get([2], version=3).to_pylist() == [
            {"id": 2, "noise": noise[2], "note": None, "ok": False}
        ]
        assert table.arrow_schema(version=1).names == ["id", "noise"]

    def test_a_column_that_is_dropped_and_added_again_starts_empty(self, table):
        table.drop_column("score")
        table.add_columns(pa.schema({"score": pa.string()}))
        table.append([{"id": 4, "score": "high"}])
        assert table.get([1, 4])["score"].to_pylist() == [None, "high"]

    def test_a_renamed_key_is_still_the_key(self, client, table):
        assert ids(table.get([1])) == [1]
        client.get_table(table.name).rename_column("id", "number")
        table.upsert([{"number": 1, "kind": "dog", "score": None}])
        assert table.get([1]).to_pylist() == [{"number": 1, "kind": "dog", "score": None}]
        assert ids(table.get([1], version=1)) == [1]

    @pytest.mark.parametrize(
        ("call", "named"),
        [
            (lambda table: table.add_columns(pa.schema({"kind": pa.string()})), "kind"),
            (lambda table: table.add_columns([{"new": 1}]), "id"),
            (lambda table: table.add_columns([{"id": 4242, "new": 1}] * 2), "4242"),
            (lambda table: table.backfill([{"id": 1, "new": 1}]), "new"),
            (lambda table: table.rename_column("kind", "score"), "score"),
            (lambda table: table.rename_column("kind", ""), "name"),
            (lambda table: table.rename_column("knid", "sort"), "knid.*kind"),
            (lambda table: table.drop_column("knid"), "knid.*kind"),
            (lambda table: table.drop_column("id"), "key"),
        ],
    )
    def test_a_bad_change_is_named(self, table, call, named):
        refusals = (sd.InvalidError, sd.AlreadyExistsError, sd.NotFoundError)
        with unchanged(table), pytest.raises(refusals, match=named):
            call(table)


def test_the_manuals_examples(sediment, monkeypatch):
    monkeypatch.setenv("SEDIMENT_URL", sediment.http)
    made = {}
    run_examples("tables.md", made)
    assert made["labels"].info().rows == 4
    for table in (made["labels"], made["clips"]):
        table.delete()
