"""The command line on tables, SQL and exports."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from e2e.support.cli import launch
from e2e.support.reading import series
from e2e.support.rest import ok
from e2e.support.tables import kinds, labels, unchanged
from harness.process import HOST
from harness.servers import LAUNCHER


@pytest.fixture
def table(client, name):
    return client.create_table(name, labels(1, 2, 3))


@pytest.fixture
def breaking_server():
    """The address of a server that hangs up in the middle of its rows."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            self.send_response(200)
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
            self.wfile.write(b'9\r\n{"id":1}\n\r\n')
            self.close_connection = True

    with HTTPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{HOST}:{server.server_port}"
        server.shutdown()


def test_write_creates_a_table_and_takes_every_format_and_mode(cli, client, name, tmp_path):
    (tmp_path / "a.TSV").write_text("id\tkind\tscore\n1\tcat\t0.5\n2\tcat\t1\n")
    pq.write_table(pa.table(labels(2, 3, kind="dog")), tmp_path / "b.parquet")
    with pa.ipc.new_file(tmp_path / "c.feather", labels().schema) as file:
        file.write(labels(4))
    (tmp_path / "d.json").write_text('[{"id": 1, "kind": "owl"}]')

    created = cli.run("write", name, "a.TSV", "--key", "id", cwd=tmp_path)
    cli.run("write", name, tmp_path / "b.parquet", "--mode", "upsert")
    cli.run("write", name, tmp_path / "c.feather")
    cli.run("write", name, tmp_path / "d.json", "--mode", "update")
    deleted = cli.run("write", name, "-", "--from", "csv", "--mode", "delete", input="id\n3\n")

    assert f"Wrote 2 rows. '{name}' is at version 1." in created
    assert "id (int64)" in created
    assert deleted == f"Deleted 1 row. '{name}' is at version 5.\n"
    assert kinds(client.get_table(name).read()) == [(1, "owl"), (2, "dog"), (4, "cat")]


def test_a_write_can_be_conditional_and_repeated(cli, table, name, tmp_path):
    file = tmp_path / "rows.ndjson"
    file.write_text('{"id": 4}\n')

    first = cli.json("write", name, file, "--request-id", name)
    again = cli.json("write", name, file, "--request-id", name)

    assert first["version"] == again["version"] == table.version == 2
    assert "version" in cli.fail("write", name, file, "--mode", "upsert", "--expected-version", "1")


def test_write_explains_what_it_cannot_take(cli, table, name, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(b"PK")
    (tmp_path / "bad.csv").write_text("id\n4\nfive\n")

    with unchanged(table):
        assert "--from" in cli.fail("write", name, tmp_path / "book.xlsx")
        assert "does not exist" in cli.fail("write", name, tmp_path / "missing.csv")
        assert "Line 3" in cli.fail("write", name, tmp_path / "bad.csv")


def test_read_selects_rows_and_prints_them(cli, table, name):
    table.overwrite(labels(10, kind="\x1b[2J"))

    past = cli.json("read", name, "--version", "1", "--column", "id", "--where", "id > 1")

    assert past == [{"id": 2}, {"id": 3}]
    assert cli.run("read", name) == "id  kind       score\n10  \\u001b[2J    5.0\n"
    assert cli.run("read", name, "--limit", "0") == "No rows.\n"
    assert "--version" in cli.run("read", "--help")


def test_the_output_files_name_chooses_its_format(cli, table, name, tmp_path):
    cli.run("read", name, "-o", tmp_path / "rows.PARQUET")
    cli.run("read", name, "-o", tmp_path / "rows.csv")

    assert pq.read_table(tmp_path / "rows.PARQUET").equals(table.read())
    assert (tmp_path / "rows.csv").read_text().startswith("id,kind,score\n1,cat,0.5\n")
    assert "--format" in cli.fail("read", name, "-o", tmp_path / "rows.xlsx")
    assert "folder" in cli.fail("read", name, "-o", tmp_path / "missing" / "rows.csv")


def test_a_reply_that_breaks_off_fails_and_leaves_no_file(breaking_server, tmp_path):
    kept = tmp_path / "rows.jsonl"
    kept.write_text("earlier")

    saved = launch("read", "t", "-o", kept, "--url", breaking_server)
    printed = launch("read", "t", "--format", "json", "--url", breaking_server)

    assert (saved.returncode, printed.returncode) == (1, 1)
    assert "incomplete" in saved.stderr
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(kept, "earlier")]
    with pytest.raises(json.JSONDecodeError):
        json.loads(printed.stdout)


def test_read_ends_quietly_when_its_reader_does(client, sediment, name):
    client.create_table(name, labels(*range(50_000)))
    command = [LAUNCHER, "read", name, "--url", sediment.http]

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as read:
        assert read.stdout.readline().split() == [b"id", b"kind", b"score"]
        read.stdout.close()
        assert (read.stderr.read(), read.wait()) == (b"", 141)


def test_sql_takes_parameters_and_standard_input(cli, table, name):
    named = f'SELECT id FROM "{name}" WHERE kind = $kind AND id > $least'

    by_name = cli.json("sql", "-", "--param", "kind=cat", "--param", "least=2", input=named)
    by_place = cli.json("sql", "SELECT ? AS a, ? AS b", "--param", "007", "--param", "7")

    assert by_name == [{"id": 3}]
    assert by_place == [{"a": "007", "b": 7}]
    assert "score" in cli.fail("sql", f'SELECT scoer FROM "{name}"')


def test_an_exported_segment_registers_again(cli, catalog, rest, folder, name, tmp_path):
    ok(rest.register(name, folder.episode("a", [1, 2]), folder.episode("b", [3])))

    cli.run("export", name, "a", "-o", tmp_path / "a.rrd")
    assert "nope" in cli.fail("export", name, "nope", "-o", tmp_path / "nope.rrd")

    assert [file.name for file in tmp_path.iterdir()] == ["a.rrd"]
    ok(rest.register(f"{name}-copy", tmp_path / "a.rrd"))
    assert series(catalog.get_dataset(f"{name}-copy")) == {"a": [1, 2]}


def test_the_catalogs_commands_know_tables(cli, table, name):
    table.append(labels(4))

    [report] = cli.json("maintain", name)
    [listed] = [line for line in cli.run("ls").splitlines() if line.startswith(name)]
    shown = [line.split() for line in cli.run("show", name).splitlines()]

    assert (report["name"], report["fragments_after"]) == (name, 1)
    assert listed.split()[:4] == [name, "table", "2", "4"]
    assert ["ROWS", "4"] in shown
    assert ["id", "int64", "yes"] in [line[:3] for line in shown]
    assert cli.run("rm", name) == f"Deleted '{name}', which had 4 rows.\n"
