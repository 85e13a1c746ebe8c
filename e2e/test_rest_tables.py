"""Tables by plain HTTP: what the Python client never sends."""

import contextlib
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sediment as sd
from e2e.support.rest import ok, problem
from e2e.support.tables import MEDIA_TYPES, ids, ipc, kinds, labels, unchanged

ARROW = MEDIA_TYPES["arrow"]


def send(rest, path, content, media_type=ARROW, method="POST"):
    return rest.request(method, path, content=content, headers={"Content-Type": media_type})


@pytest.mark.parametrize(("format", "media_type"), MEDIA_TYPES.items())
def test_rows_go_out_and_in_again(client, rest, table, name, format, media_type):
    path = f"/tables/{table.name}/rows"
    reply = rest.get(path, params={"format": format})
    assert reply.headers["Content-Type"].startswith(media_type)
    assert reply.headers["Sediment-Version"] == "1"
    assert rest.get(path, headers={"Accept": media_type}).content == reply.content

    entry = ok(send(rest, f"/tables/{name}?key=id", reply.content, media_type, "PUT"), 201)
    assert (entry["name"], entry["kind"], entry["version"], entry["rows"]) == (name, "table", 1, 3)
    assert client.get_table(name).read().to_pylist() == table.read().to_pylist()

    outcome = ok(send(rest, f"{path}?mode=overwrite", reply.content, media_type))
    assert (outcome["version"], outcome["rows_written"], outcome["rows_removed"]) == (2, 3, 3)
    assert ok(rest.get(f"/requests/{outcome['request']}")) == outcome
    assert table.read() == table.read(version=1)


def test_json_lines_are_the_default_and_parquet_is_parquet(rest, table):
    lines = rest.get(f"/tables/{table.id}/rows?column=id&where=id>1").text.splitlines()
    assert [json.loads(line) for line in lines] == [{"id": 2}, {"id": 3}]
    parquet = rest.get(f"/tables/{table.id}/rows?format=parquet").content
    assert kinds(pq.read_table(io.BytesIO(parquet))) == kinds(table.read())


def test_text_is_read_as_the_tables_types(rest, table):
    path = f"/tables/{table.name}"
    ok(send(rest, f"{path}/rows?mode=upsert", b"id,kind,score\n1,007,2\n", "text/csv"))
    reply = send(rest, f"{path}/get", b'{"id": 1}\n', MEDIA_TYPES["jsonl"])
    assert (reply.json(), reply.headers["Sediment-Version"]) == (
        {"id": 1, "kind": "007", "score": 2.0},
        "2",
    )
    with unchanged(table):
        refused = send(rest, f"{path}/rows?mode=append", b"id\n7.5\n", "text/csv")
        assert "id" in problem(refused, 400, "INVALID")


def test_versions_come_in_pages(rest, table):
    for key in range(4, 8):
        table.append(labels(key))
    versions = rest.listing(f"/tables/{table.name}/versions", "versions", limit=2)
    assert [(each["version"], each["rows"]) for each in versions][-5:] == [
        (n, n + 2) for n in range(1, 6)
    ]
    assert len(versions) == len(table.versions())


@pytest.mark.parametrize(
    ("call", "content"),
    [
        ("rows?mode=replace", ipc(labels(7))),
        ("rows?mode=append&mode=overwrite", ipc(labels(7))),
        ("rows?mode=append&expected_verison=0", ipc(labels(7))),
        ("rows?mode=append&expected_version=one", ipc(labels(7))),
        ("rows?mode=update&create=true&key=id", ipc(labels(7))),
        ("rows?mode=overwrite", b""),
        ("rows?mode=overwrite", b"This is no Arrow."),
        ("rows?mode=overwrite", ipc(labels(*range(100)))[:-100]),
        ("rows?mode=delete", ipc(pa.table({"kind": ["cat"]}))),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_a_bad_write_changes_nothing(rest, table, call, content):
    with unchanged(table):
        problem(send(rest, f"/tables/{table.name}/{call}", content), 400, "INVALID")


@pytest.mark.parametrize(
    ("call", "body"),
    [
        ("delete", {}),
        ("delete", {"where": ""}),
        ("delete", {"where": "id = 1", "limit": 1}),
        ("take", {}),
        ("take", {"positions": [None]}),
        ("take", {"positions": [0.5]}),
    ],
)
def test_a_bad_json_body(rest, table, call, body):
    with unchanged(table):
        problem(rest.post(f"/tables/{table.name}/{call}", json=body), 400, "INVALID")


@pytest.mark.parametrize("query", ["colunm=id", "version=one", "at=noon", "format=xml", "offset=x"])
def test_a_bad_parameter_of_a_read(rest, table, query):
    problem(rest.get(f"/tables/{table.name}/rows?{query}"), 400, "INVALID")


def test_a_dataset_is_no_table_and_the_reverse(client, rest, table, name, folder):
    assert name in problem(rest.get(f"/tables/{name}/rows"), 404, "NOT_FOUND")
    problem(send(rest, f"/tables/{name}/rows?mode=append", ipc(labels(1))), 404, "NOT_FOUND")
    client.create_dataset(name)
    problem(rest.get(f"/tables/{name}/rows"), 404, "NOT_FOUND")
    problem(rest.get(f"/datasets/{table.name}/layers"), 404, "NOT_FOUND")
    with unchanged(table):
        assert rest.register(table.name, folder.episode("a")).is_client_error


def test_openapi_describes_every_call(rest, sediment):
    paths = rest.get(f"{sediment.http}/q/openapi?format=json").json()["paths"]
    described = {
        f"{method} {path.split('/')[5] if path.count('/') > 4 else ''}".strip()
        for path, methods in paths.items()
        for method in methods
        if path.startswith("/api/v1/tables")
    }
    assert described >= {
        *("get", "put", "post", "get rows", "post rows", "post delete", "post take", "post get"),
        *("post columns", "put columns", "patch columns", "delete columns", "get blobs"),
        *("put indexes", "delete indexes", "get versions", "post maintain"),
    }


def test_keys_and_predicates_stay_out_of_the_log_and_the_database(client, sediment, name):
    secret = f"planted-{name[::-1]}"
    table = client.create_table(name, [{"id": secret}], key="id")
    for refused in [
        lambda: table.append([{"id": secret}]),
        lambda: table.upsert([{"id": secret}] * 2),
        lambda: table.delete_rows(f"id = '{secret}' AND nonsense"),
        lambda: table.delete_rows(f"CAST('{secret}' AS INT) = 1"),
        lambda: table.delete_rows(f"id = '{secret}'", expected_version=0),
    ]:
        with pytest.raises(sd.Error):
            refused()
    table.delete_rows(f"id = '{secret}'")
    assert ids(table.read()) == []

    def holders(text):
        files = (path for path in sediment.data.rglob("*") if path.is_file())
        elsewhere = (f for f in files if not f.is_relative_to(sediment.data / "storage"))
        found = set()
        for path in [*elsewhere, sediment.log]:
            with contextlib.suppress(FileNotFoundError):
                if text.encode() in path.read_bytes():
                    found.add(path.relative_to(sediment.data.parent).parts[:2][-1])
        return found

    # The table's name shows that the search can see into these files.
    assert holders(name) >= {"kafka", "postgres"}
    assert holders(secret) == set()
