"""Tables to and from files of each format, over REST."""

import csv
import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from e2e.support.rest import ok, problem
from e2e.support.tables import MEDIA_TYPES, unchanged

VARIED = pa.table(
    {
        "id": [1, 2, 3],
        "text": ['=1+1; "é"\n', "", None],
        "code": ["007", "-5", " x "],
        "score": pa.array([-0.1, float("inf"), None], pa.float32()),
        "count": pa.array([2**64 - 1, 0, None], pa.uint64()),
        "price": pa.array([Decimal("-1.50"), Decimal(0), None], pa.decimal128(9, 2)),
        "day": [date(2024, 2, 29), date(1, 1, 1), None],
        "at": pa.array([1_700_000_000_123_456_789, -1, None], pa.timestamp("ns", "Europe/Oslo")),
        "took": pa.array([1, -(2**62), None], pa.duration("ns")),
        "image": pa.array([b"\x00\xff", b"", None], pa.large_binary()),
        "vector": pa.array([[0.5, -2], [0, 65504], [1, 1]], pa.list_(pa.float16(), 2)),
        "boxes": [[{"x": 1.5, "tags": ["a", None]}], [], None],
    }
)
CLEAN = "id,name,kg,day\n1,Zoë,1234.5,2024-01-02\n2,#7,-0.25,2024-03-25\n"
WEIGHTS = pa.table(
    {
        "id": [1, 2],
        "name": ["Zoë", "#7"],
        "kg": [1234.5, -0.25],
        "day": [date(2024, 1, 2), date(2024, 3, 25)],
    }
)
SAVED = {
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "german": "Gewichte;;;\r\n;;;\r\nid;name;kg;day\r\n"
    "1;Zoë;1234.5;02.01.2024\r\n;;;\r\n2;#7;-0.25;25.03.2024\r\n",
    "american": "Weights\n\nid,name,kg,day,\n1,Zoë,1234.5,1/2/2024,\n2,#7,-0.25,3/25/2024,\n",
    "typed": CLEAN.replace(",", ", ") + "\n\n",
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
}


def upload(rest, table, form, content, mode="overwrite"):
    return rest.post(
        f"/tables/{table}/rows",
        params={"mode": mode, "create": "true"},
        content=content,
        headers={"Content-Type": MEDIA_TYPES[form]},
    )


def download(rest, table, form):
    reply = rest.get(f"/tables/{table}/rows", headers={"Accept": MEDIA_TYPES[form]})
    assert reply.status_code == 200, reply.text
    assert reply.headers["content-type"].startswith(MEDIA_TYPES[form])
    return reply.content


def parquet(rows, **options):
    file = io.BytesIO()
    pq.write_table(rows, file, **options)
    return file.getvalue()


@pytest.mark.parametrize("form", MEDIA_TYPES)
def test_a_download_goes_back_unchanged(client, rest, name, form):
    table = client.create_table(name, VARIED, key=["id"])

    ok(upload(rest, name, form, download(rest, name, form)))

    assert table.version == 2
    assert table.read().equals(VARIED)


def test_other_programs_read_the_downloads(client, rest, name):
    client.create_table(name, VARIED)

    from_parquet = pq.read_table(io.BytesIO(download(rest, name, "parquet")))
    from_json = json.loads(download(rest, name, "jsonl").splitlines()[0])
    from_csv = next(csv.DictReader(io.StringIO(download(rest, name, "csv").decode())))

    assert from_parquet.drop_columns("vector").equals(VARIED.drop_columns("vector"))
    assert from_parquet["vector"].to_pylist() == VARIED["vector"].to_pylist()
    assert from_json["at"] == from_csv["at"] == "2023-11-14T22:13:20.123456789Z"
    assert from_json["image"] == from_csv["image"] == "AP8="
    assert from_json["boxes"] == json.loads(from_csv["boxes"]) == VARIED["boxes"][0].as_py()
    assert (from_csv["text"], from_csv["price"]) == ("'" + from_json["text"], "-1.50")


def test_a_table_made_from_parquet_has_its_arrow_types(client, rest, name):
    ok(upload(rest, name, "parquet", parquet(VARIED)))

    assert client.get_table(name).read().equals(VARIED)


def test_parquet_with_no_arrow_schema_takes_the_tables_types(client, rest, name):
    rows = pa.table({"at": pa.array([datetime(2024, 1, 2, tzinfo=UTC)], pa.timestamp("s", "UTC"))})
    table = client.create_table(name, rows.schema)

    ok(upload(rest, name, "parquet", parquet(rows, store_schema=False)))

    assert table.read().equals(rows)


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_csv_as_people_save_it_makes_and_fills_a_table(client, rest, name, saved):
    ok(upload(rest, name, "csv", saved))
    ok(upload(rest, name, "csv", saved, mode="append"))

    assert client.get_table(name).read().equals(pa.concat_tables([WEIGHTS, WEIGHTS]))


def test_files_from_pandas(client, rest, name):
    frame = pd.DataFrame({"n": [1, None], "ok": [True, False]})

    ok(upload(rest, name, "csv", frame.to_csv()))
    ok(upload(rest, name, "jsonl", frame.to_json(orient="records", indent=2), mode="append"))

    assert client.get_table(name).read().to_pydict() == {
        "column0": [0, 1, None, None],
        "n": [1, None, 1, None],
        "ok": [True, False, True, False],
    }


def test_a_bad_file_changes_nothing_and_is_explained(client, rest, name):
    table = client.create_table(name, WEIGHTS)
    late = "id\n" + "1\n" * 100_000 + "1.5\n"
    faults = [
        ("csv", "", "empty"),
        ("csv", CLEAN.encode("latin-1"), "Line 2 is not UTF-8"),
        ("csv", CLEAN + "3,Smith, Jo,1,2024-01-01\n", "Line 4 has a value in cell 5"),
        ("csv", "id,day\n1,01/02/2024\n", "Line 2 can be read in two ways"),
        ("csv", "id;kg\n1;1.234,5\n", "Line 2 does not fit column 'kg'"),
        ("csv", 'id,kg\n1,"1,234.5"\n', "Line 2 does not fit column 'kg'"),
        ("csv", late, "Line 100002 does not fit column 'id'"),
        ("csv", "id,nmae\n1,a\n", "'name'"),
        ("jsonl", '{"id": 1}\n{"id": 2, "kg": "heavy"}\n', "Line 2 does not fit column 'kg'"),
        ("jsonl", '{"id": 1}\n{"id": 2', "Line 2 is not valid JSON"),
        ("parquet", parquet(WEIGHTS)[:-20], "could not be read as Parquet"),
        ("parquet", parquet(pa.table({"id": pa.array([1], pa.decimal256(40, 0))})), "38 digits"),
    ]

    with unchanged(table):
        for form, content, cause in faults:
            refusal = upload(rest, name, form, content)
            assert refusal.is_client_error
            assert cause in refusal.json()["detail"]


def test_a_bad_file_creates_no_table(rest, name):
    problem(upload(rest, name, "csv", 'id,name\n1,"open\n2,b\n'), 400, "INVALID")

    assert rest.get(f"/entries/{name}").status_code == 404
