"""SQL over real tables and datasets. The engine's guards and limits have unit tests."""

import json
import random
import socket
import struct
import uuid
from datetime import date
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
import rerun as rr
from rerun.chunk import Chunk

import sediment as sd
from e2e.support.recordings import SPEED, Folder, columns, sample, scalars
from e2e.support.rest import problem
from e2e.support.tables import labels
from harness.process import HOST

NANOS = 1_700_000_000_123_456_789
NEGATIVE_NAN = struct.unpack("d", struct.pack("Q", 0xFFF8 << 48))[0]
ENDLESS = "FROM range(1000000000000000)"


def rows(result):
    return [tuple(row.values()) for row in result.to_pylist()]


@pytest.fixture(scope="module")
def drives(client, tmp_path_factory):
    """The name of a dataset whose segments a and b came in at versions 1 and 2."""
    folder = Folder(tmp_path_factory.mktemp("sql"))
    dataset = client.create_dataset(f"sql.{uuid.uuid4().hex}")
    turn, wheel = scalars("/turn", [1], [9]), columns("/robot", {}, wheels=[[4]])
    dataset.register([folder.recording("a", scalars("/speed", [0, 2, 4], [1, 2, 3]), turn, wheel)])
    dataset.register([folder.episode("b", (10, 20))])
    return dataset.name


def test_a_table_is_read_now_and_in_the_past(client, table):
    table.upsert(labels(3, 4, kind="dog"))
    first = next(version for version in table.versions() if version.version == 1)
    count = f"SELECT count(*), sum(id) FROM {table.name}"

    assert rows(client.sql(count)) == [(4, 10)]
    assert rows(client.sql(f"{count} AT (VERSION => ?)", [1])) == [(3, 6)]
    assert rows(client.sql(f"{count} AT (VERSION => 0)")) == [(0, None)]
    assert rows(client.sql(f"{count} AT (TIMESTAMP => now() + INTERVAL 1 DAY)")) == [(4, 10)]
    # Python's time is cut to a microsecond.
    just_after = "?::TIMESTAMPTZ + INTERVAL 1 MICROSECOND"
    at_first = client.sql(f"{count} AT (TIMESTAMP => {just_after})", [first.committed_at])
    assert rows(at_first) == [(3, 6)]
    with pytest.raises(sd.NotFoundError, match="no version 9"):
        client.sql(f"{count} AT (VERSION => 9)")
    with pytest.raises(sd.InvalidError, match="is NULL"):
        client.sql(f"{count} AT (VERSION => ?)", [None])


def test_an_exact_name_wins_and_a_lone_match_will_do(client, identifier):
    client.create_table(f"{identifier}.Day one", [{"n": 1}])
    assert rows(client.sql(f'FROM "{identifier}.DAY ONE"')) == [(1,)]

    client.create_table(f"{identifier}.day one", [{"n": 2}])

    both = f'FROM "{identifier}.Day one" AS a, "{identifier}.day one" AS b'
    assert client.sql(both).to_pylist() == [{"n": 1, "n_1": 2}]
    with pytest.raises(sd.NotFoundError, match=rf"Did you mean '{identifier}\..ay one' or"):
        client.sql(f'FROM "{identifier}.DAY ONE"')


def test_the_functions_equal_the_calls_of_the_same_name(client, drives):
    dataset = client.get_dataset(drives)
    contents = ["/**", "-/robot"]
    cases = {
        "segments($name)": dataset.segment_table(),
        "segments($name, version => 1)": dataset.segment_table(version=1),
        "logged($name, '/speed')": dataset.logged("/speed"),
        "dataframe($name, index => NULL)": dataset.dataframe(index=None),
        f"dataframe($name, 'frame', {contents}, fill_latest_at => true, version => 1)": (
            dataset.dataframe(index="frame", contents=contents, fill_latest_at=True, version=1)
        ),
        "dataframe($name, index => 'frame', segments => ['a'], index_values => range(1, 4))": (
            dataset.dataframe(index="frame", segments=["a"], using_index_values=[1, 2, 3])
        ),
    }
    for source, expected in cases.items():
        result = client.sql(f"FROM {source}", {"name": drives})
        assert result.num_rows > 0
        assert result.column_names == expected.column_names
        assert rows(result.cast(expected.schema)) == rows(expected), source


@pytest.mark.parametrize(
    ("index", "where", "speeds"),
    [
        ("frame", "frame > 0 AND frame < 4", [2, 20]),
        ("frame", "frame BETWEEN 1 AND 2 AND rerun_segment_id = 'a'", [2]),
        ("frame", "frame IN (0, 4) AND rerun_segment_id IN ('a', 'nowhere')", [1, 3]),
        ("frame", "frame >= 1.5e0 OR rerun_segment_id = 'b'", [2, 3, 10, 20]),
        ("frame", "frame > 9223372036854775807", []),
        ("frame", "elapsed = 100000000", [20]),
        ("elapsed", "elapsed >= 0.2e9", [2, 3]),
    ],
)
def test_a_dataframe_is_narrowed_by_segment_and_index(client, drives, index, where, speeds):
    query = f"""SELECT "{SPEED}"[1] FROM dataframe(?, ?, '/speed') WHERE {where} ORDER BY 1"""

    assert client.sql(query, [drives, index]).column(0).to_pylist() == speeds


def test_a_filter_keeps_the_values_that_fill_brings_from_before_it(client, drives):
    query = f"""
        SELECT frame, "{SPEED}"[1] FROM dataframe(?, 'frame', fill_latest_at => true)
        WHERE frame = 1 AND rerun_segment_id = 'a'"""

    assert rows(client.sql(query, [drives])) == [(1, 1)]


def test_a_segment_that_is_filtered_out_is_not_read(client, name, folder):
    kept, lost = folder.episode("kept"), folder.episode("lost")
    client.create_dataset(name).register([kept, lost])
    lost.unlink()
    total = f"""SELECT sum("{SPEED}"[1]) FROM dataframe('{name}', 'frame')"""

    assert rows(client.sql(f"{total} WHERE rerun_segment_id = ?", ["kept"])) == [(6,)]
    with pytest.raises(sd.Error, match=r"lost\.rrd"):
        client.sql(total)


def test_reruns_types_come_through(client, name, folder):
    frames = [rr.TimeColumn("frame", sequence=[0, 1])]
    points = rr.Points3D.columns(positions=[[1, 2, 3], [4, 5, 6]], colors=[0xFF0000FF] * 2)
    tensors = rr.Tensor.columns(data=[rr.TensorData(array=np.ones(2, "f2"))])
    chunks = [
        Chunk.from_columns("/points", frames, points),
        Chunk.from_columns("/tensor", [rr.TimeColumn("frame", sequence=[1])], tensors),
    ]
    dataset = client.create_dataset(name)
    dataset.register([folder.recording("own", *chunks), sample("0.47.0")])
    expected = dataset.dataframe(index="frame")

    result = client.sql("FROM dataframe(?, 'frame')", [name])

    tensor = "/tensor:Tensor:data"
    assert "1.0" in str(result[tensor].drop_null()[0])
    result, expected = result.drop_columns(tensor), expected.drop_columns(tensor)
    assert rows(result.cast(expected.schema)) == rows(expected)


def test_every_type_of_a_table_comes_through_without_loss(client, identifier):
    same = [
        (pa.bool_(), True),
        (pa.int8(), -128),
        (pa.uint64(), 2**64 - 1),
        (pa.float32(), 0.5),
        (pa.decimal128(30, 4), Decimal("12345678901234567890.1234")),
        (pa.string(), "a\0🤖"),
        (pa.binary(), b"\xff"),
        (pa.date32(), 1),
        (pa.time64("ns"), 1),
        (pa.timestamp("s"), -1),
        (pa.timestamp("ns"), NANOS),
        (pa.timestamp("ns", "UTC"), NANOS),
        (pa.list_(pa.float32(), 2), [1, 2]),
        (pa.list_(pa.list_(pa.int32())), [[1], None, []]),
        (pa.struct([("a b", pa.int32()), ("select", pa.list_(pa.string()))]), (1, ["x"])),
    ]
    changed = [
        (pa.timestamp("ms", "Europe/Paris"), 1, pa.timestamp("us", "UTC")),
        (pa.duration("ns"), NANOS, pa.int64()),
        (pa.time32("s"), 1, pa.time64("us")),
        (pa.date64(), 86_400_000, pa.date32()),
        (pa.float16(), np.float16(0.1), pa.float32()),
        (pa.list_(pa.float16(), 1), [np.float16(0.1)], pa.list_(pa.float32(), 1)),
        (pa.binary(2), b"ab", pa.binary()),
        (pa.large_string(), "a", pa.string()),
        (pa.large_list(pa.int8()), [1], pa.list_(pa.int8())),
        (pa.decimal256(50, 1), Decimal("9" * 49 + ".5"), pa.string()),
    ]
    cases = [(kind, value, kind) for kind, value in same] + changed
    stored = pa.table({f"c{i}": pa.array([None, v, v], t) for i, (t, v, _) in enumerate(cases)})
    client.create_table(identifier, stored)

    result = client.sql(f"FROM {identifier}")

    for before, after, (_, _, kind) in zip(stored.columns, result.columns, cases, strict=True):
        assert after.equals(before.cast(kind)), (before.type, after)
    assert rows(client.sql(f"SELECT c1 FROM {identifier} LIMIT 1 OFFSET 1")) == [(-128,)]


def test_struct_fields_that_differ_only_in_case_are_read(client, identifier):
    client.create_table(identifier, [{"id": 1, "pose": {"x": 1, "X": 2}}])

    [(pose,)] = rows(client.sql(f"SELECT pose FROM {identifier}"))

    assert list(pose.values()) == [1, 2]


# Each column's type, its values, and the constants that a query compares it with.
FILTERED = {
    "i": (pa.int8(), [-128, 0, 1, 127], ["-128", "1", "0.5e0", "300e0", "-300"]),
    "u": (pa.uint64(), [0, 2**63, 2**64 - 1], ["0", "-1e0", f"{2**63 - 1}", f"{2**63}"]),
    "b": (pa.int64(), [-(2**63), -1, 2**63 - 1], [f"{-(2**63)}", "-1", f"{2**63 - 1}"]),
    "d": (
        pa.float64(),
        [np.nan, NEGATIVE_NAN, -np.inf, -0.0, 0.0, 1e-300, 0.1, np.inf],
        ["0", "-0e0", "1e-300", "0.1", "-1e300", "'nan'", "'inf'"],
    ),
    "f": (pa.float32(), [np.nan, NEGATIVE_NAN, -0.0, 0.0, 0.1], ["0", "0.1", "0.1e0", "1e-60"]),
    "m": (
        pa.decimal128(5, 2),
        [Decimal("-1.5"), Decimal("1.25")],
        ["-1.5", "1.25", "1.251", "9999"],
    ),
    'odd "name"': (
        pa.string(),
        ["", "a", "A", "a'b", "a\\", "a\0b", "\uff5a", "🤖"],
        ["''", "'a'", "'a''b'", "'a\\'", "('a' || chr(0) || 'b')", "'🤖'", "'\"i\"'"],
    ),
    "o": (pa.bool_(), [True, False], ["true", "false"]),
    "y": (pa.date32(), [date(1969, 12, 31), date(2020, 1, 1)], ["'1969-12-31'", "'infinity'"]),
    "n": (
        pa.timestamp("ns"),
        [-1, 0, 1],
        ["'1970-01-01'", "'1970-01-01 00:00:00.000000001'", "'1969-12-31 23:59:59.999999999'"],
    ),
    "z": (
        pa.timestamp("ms", "Europe/Paris"),
        [-3_600_000, 0, 1, 3_600_000],
        ["'1970-01-01'", "'1970-01-01 00:00:00.0005'", "'1970-01-01 00:00:00+01'"],
    ),
    "e": (pa.duration("ns"), [-1, 0, 1_001], ["-1", "1001", "1e3"]),
}


def random_filter(rng):
    name = rng.choice(list(FILTERED))
    column = '"' + name.replace('"', '""') + '"'
    one, other = rng.choices(FILTERED[name][2], k=2)
    tests = [f"{operator} {one}" for operator in ("=", "<>", "<", "<=", ">", ">=")]
    tests += [f"IN ({one}, {other})", f"BETWEEN {one} AND {other}", "IS NULL", "IS NOT NULL"]
    return f"{column} {rng.choice(tests)}"


@pytest.mark.parametrize("indexed", [False, True])
def test_a_pushed_filter_keeps_the_rows_that_duckdb_would(client, identifier, indexed):
    rng = random.Random(indexed)
    cells = {
        name: pa.array(rng.choices([*values, None], k=100), kind)
        for name, (kind, values, _) in FILTERED.items()
    }
    table = client.create_table(identifier, {"id": range(100), **cells})
    if indexed:
        for name in ("i", "d", "f", "z", 'odd "name"'):
            table.create_index(name, "bitmap" if name == "i" else "btree")

    for _ in range(120):
        where = " AND ".join(random_filter(rng) for _ in range(rng.choice([1, 1, 2])))
        # A filter of an aggregate cannot reach the scan.
        query = f"""
            SELECT (SELECT list(id ORDER BY id) FROM {identifier} WHERE {where}),
                list(id ORDER BY id) FILTER ({where}) FROM {identifier}"""
        [(pushed, unpushed)] = rows(client.sql(query))
        assert pushed == unpushed, where


def test_long_lists_and_many_conditions_are_pushed_or_left(client, table):
    many = " AND ".join(f"score <> {value}.25" for value in range(150))
    query = f"SELECT id FROM {table.name} WHERE id IN $ids AND {many} ORDER BY id"

    assert rows(client.sql(query, {"ids": list(range(-10_000, 10_000, 2))})) == [(2,)]


@pytest.mark.parametrize(
    ("source", "status", "expected"),
    [
        ("{table}x", 404, "Did you mean '{table}'"),
        ("(SELECT knd FROM {table})", 400, 'The nearest names are "kind"'),
        ('"{drives}"', 400, "is a dataset. Read it with segments("),
        ("segments('{table}')", 400, "is a table"),
        ("segments('{drives}x')", 404, "Did you mean '{drives}'"),
        ("segments('{drives}', version => 9)", 404, "version 9"),
        ("dataframe('{drives}')", 400, "needs index"),
        ("dataframe('{drives}', 'frames')", 400, "Did you mean 'frame'"),
        ("dataframe('{drives}', 'frame', ['/sped'])", 400, "Did you mean '/speed'"),
        ("logged('{drives}', '/sped')", 400, "Did you mean '/speed'"),
        ("read_csv('labels.csv')", 400, "no table function 'read_csv'"),
    ],
)
def test_an_unknown_name_gets_the_nearest(rest, table, drives, source, status, expected):
    names = {"table": table.name, "drives": drives}

    response = rest.post("/sql", json={"query": "FROM " + source.format(**names)})

    code = {400: "INVALID", 404: "NOT_FOUND"}[status]
    assert expected.format(**names) in problem(response, status, code)


def test_rest_answers_in_the_format_asked_for(rest):
    body = {"query": "SELECT sum(1) AS n, $s AS s", "parameters": {"s": "a,b"}}

    assert rest.post("/sql", json=body).json() == {"n": 1, "s": "a,b"}
    assert rest.post("/sql?format=csv", json=body).text.splitlines() == ["n,s", '1,"a,b"']
    assert "'query'" in problem(rest.post("/sql", json={}), 400, "INVALID")


def test_a_failure_in_mid_stream_is_not_the_end(client):
    query = f"SELECT CASE WHEN range = 9000000 THEN error('late') ELSE range END {ENDLESS}"
    reader = client.sql(query, stream=True)
    assert reader.read_next_batch().num_rows > 0

    with pytest.raises(sd.Error):
        reader.read_all()


@pytest.mark.parametrize("query", [ENDLESS, f"SELECT max(hash(range)) {ENDLESS}"])
def test_a_dropped_connection_frees_its_turn(sediment, client, query):
    body = json.dumps({"query": query})
    request = f"POST /api/v1/sql HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {len(body)}\r\n\r\n"
    # More than may run at once.
    for _ in range(9):
        with socket.create_connection((HOST, sediment.port)) as connection:
            connection.sendall((request + body).encode())
            assert rows(client.sql("SELECT 1")) == [(1,)]
