"""Indexes and maintenance, which may change anything but a result."""

import random
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

import sediment as sd
from e2e.support.tables import LABELS, ids, kinds, labels

CONDITIONS = [
    "id = 17",
    "id BETWEEN 20 AND 90",
    "kind = 'b'",
    "kind <> 'b'",
    "NOT (kind = 'b')",
    "kind IS NULL",
    "kind NOT IN ('a', 'c')",
    "kind IN ('a', NULL)",
    "score >= 0",
    "score = 0",
    "score < 2 OR kind = 'c'",
    "NOT (score > 1 AND kind = 'a')",
    "score IS NOT NULL AND id < 100",
]


def test_an_index_never_changes_a_result(client, name):
    chance = random.Random(5)
    unmarked = pa.schema([field.remove_metadata() for field in LABELS])
    indexed, plain = client.create_table(name, LABELS), client.create_table(f"{name}-p", unmarked)

    def rows(count):
        scores = [None, -1.0, -0.0, 0.0, 1.5, 3.0, float("nan")]
        return [
            {"id": key, "kind": chance.choice([*"abc", None]), "score": chance.choice(scores)}
            for key in chance.sample(range(300), count)
        ]

    indexed.upsert(rows(200))
    indexed.create_index("kind", "bitmap")
    indexed.create_index("score")
    for change in [
        lambda: None,
        lambda: indexed.upsert(rows(40)),
        lambda: indexed.delete_rows("kind = 'a' AND score > 1"),
        indexed.maintain,
        lambda: indexed.backfill(rows(60)),
        lambda: indexed.update_rows(rows(40)),
        indexed.maintain,
        lambda: indexed.overwrite(rows(100)),
    ]:
        change()
        plain.overwrite(indexed.read())
        for where in CONDITIONS:
            assert ids(indexed.read("id", where)) == ids(plain.read("id", where)), where
        assert ids(indexed.get(range(300))) == ids(plain.read())


def test_indexes_are_listed_refreshed_and_dropped_without_a_version(table):
    def indexes():
        return {index.column: (index.kind, index.rows_indexed) for index in table.info().indexes}

    table.create_index("kind", "bitmap")
    assert indexes()["kind"] == ("bitmap", 3)
    table.append(labels(4, 5))
    table.maintain()
    assert indexes() == {"id": ("btree", 5), "kind": ("bitmap", 5)}
    table.drop_index("kind")
    assert (list(indexes()), table.version) == (["id"], 2)


def test_an_indexed_column_can_be_renamed_and_dropped(table):
    table.create_index("kind", "bitmap")
    table.rename_column("kind", "sort")
    assert ids(table.read(where="sort = 'cat'")) == [1, 2, 3]
    table.drop_column("sort")
    table.maintain()
    assert [index.column for index in table.info().indexes] == ["id"]


def test_a_bad_index_is_refused(client, name):
    table = client.create_table(name, [{"id": 1, "pose": {"x": [1.0]}}], key="id")
    for call, named in [
        (lambda: table.create_index("psoe"), "psoe.*pose"),
        (lambda: table.create_index("pose"), "pose"),
        (lambda: table.create_index("id", "hash"), "btree"),
        (lambda: table.drop_index("pose"), "pose"),
    ]:
        with pytest.raises((sd.InvalidError, sd.NotFoundError), match=named):
            call()


def test_maintenance_reports_truly_and_keeps_every_version(table):
    for key in range(4, 10):
        table.append(labels(key))
    table.delete_rows("id = 2")
    before = table.info()
    history = [kinds(table.read(version=version)) for version in range(before.version + 1)]

    report = table.maintain()

    assert (report.name, report.fragments_before) == (table.name, before.fragments)
    assert report.fragments_after == table.info().fragments == 1
    assert (report.rows_rewritten, table.version) == (8, before.version)
    assert report.bytes_written > 0
    assert [kinds(table.read(version=v)) for v in range(before.version + 1)] == history
    assert (table.maintain().rows_rewritten, table.maintain().bytes_written) == (0, 0)


def test_all_tables_are_maintained_by_either_client(client, catalog, table):
    for maintain in (catalog.do_global_maintenance, client.maintain):
        table.upsert(labels(1))
        table.upsert(labels(2))
        reports = maintain()
        assert table.info().fragments == 1
    assert table.name in [report.name for report in reports]


def test_maintenance_among_writes_loses_none_and_revives_no_row(table):
    table.overwrite(labels())

    def write(writer):
        chance, mine = random.Random(writer), {}
        for step in range(30):
            keys = chance.sample(range(writer * 20, writer * 20 + 20), 4)
            if step % 3 == 2:
                table.delete_rows(keys=keys)
                mine = {key: kind for key, kind in mine.items() if key not in keys}
            else:
                table.upsert(labels(*keys, kind=str(step)))
                mine |= dict.fromkeys(keys, str(step))
            assert dict(kinds(table.get(range(writer * 20, writer * 20 + 20)))) == mine
        return mine.items()

    with ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(write, writer) for writer in range(3)]
        while not all(writer.done() for writer in writers):
            table.maintain()
    table.maintain()
    assert kinds(table.read()) == sorted(row for writer in writers for row in writer.result())
