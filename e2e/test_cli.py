"""The command line."""

import csv
import hashlib
import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from rerun.catalog import CatalogClient

from e2e.support.cli import Cli, launch
from e2e.support.reading import layers, series
from e2e.support.recordings import SPEED
from e2e.support.rest import ok
from e2e.support.waiting import until
from harness.process import HOST, free_port
from harness.servers import Sediment


def test_register_takes_relative_paths_and_folders(cli, catalog, folder, name):
    folder.episode("a", [1], file="take #1 100% größe.rrd")
    folder.episode("b", [2], file="in/deeper/b.RRD")

    cli.run("register", name, "take #1 100% größe.rrd", "in", "--layer", "raw", cwd=folder.path)

    dataset = catalog.get_dataset(name)
    assert layers(dataset) == {"a": ["raw"], "b": ["raw"]}
    assert series(dataset) == {"a": [1], "b": [2]}


def test_register_fails_when_any_source_does(cli, dataset, rest, folder, name):
    ok(rest.register(name, folder.episode("a", [1])))
    again = folder.episode("a", [2], file="again.rrd")

    error = cli.fail("register", name, again, folder.episode("b", [3]))

    assert "again.rrd" in error
    assert "already exists" in error
    assert series(dataset) == {"a": [1], "b": [3]}
    cli.run("register", name, again, "--on-duplicate", "replace")
    assert series(dataset) == {"a": [2], "b": [3]}


def test_a_truncated_file_needs_salvage(cli, dataset, folder, name):
    path = folder.truncated("cut")

    error = cli.fail("register", name, path)
    cli.run("register", name, path, "--salvage", "--segment", "rescued")

    assert "cut.rrd" in error
    assert "salvage" in error
    assert series(dataset) == {"rescued": [1, 2]}


def test_copying_again_uploads_only_what_is_missing(cli, dataset, rest, folder, name):
    def stored(segment):
        [layer] = [layer for layer in rest.layers(name) if layer["segment"] == segment]
        status = Path(unquote(urlsplit(layer["url"]).path)).stat()
        return layer, status.st_ino, status.st_mtime_ns

    original = folder.episode("a", [1])
    cli.run("register", name, folder.path, "--copy")
    before = stored("a")
    assert before[0]["sha256"] == hashlib.sha256(original.read_bytes()).hexdigest()
    added = folder.episode("b", [2])

    cli.run("register", name, folder.path, "--copy", "--on-duplicate", "skip")

    assert stored("a") == before
    folder.episode("a", [9, 9])
    added.unlink()
    assert series(dataset) == {"a": [1], "b": [2]}


def test_ls_in_each_format(cli, rest, dataset, name):
    assert name in cli.run("ls")
    assert rest.entry(name) in cli.json("ls")
    rows = csv.DictReader(cli.run("ls", "--hidden", "--format", "csv").splitlines())
    assert {name, f"__bp_{dataset.id}"} <= {row["name"] for row in rows}


def test_show(cli, rest, folder, name):
    ok(rest.register(name, folder.episode("a")))

    assert rest.entry(name)["id"] in cli.run("show", name)
    assert cli.json("show", name, "--layers") == rest.layers(name)
    assert SPEED in cli.run("show", name, "--columns")


def test_unregister_rename_and_rm(cli, rest, catalog, dataset, folder, name):
    ok(rest.register(name, *(folder.episode(segment) for segment in "abc")))

    with rest.unchanged(name):
        assert launch("unregister", name, "--url", catalog.url).returncode != 0
    cli.run("unregister", name, "--segment", "a", "--segment", "b", "--layer", "base")
    assert dataset.segment_ids() == ["c"]

    cli.run("rename", name, f"{name} new")
    assert catalog.get_dataset(f"{name} new").id == dataset.id

    cli.run("rm", f"{name} new")
    assert f"{name} new" in cli.fail("show", f"{name} new")


def test_watch_registers_files_and_lists_failures(cli, rest, folder, name):
    folder.episode("a")
    folder.file("bad.rrd", b"This is no recording, only some text.")

    cli.run("watch", name, folder.path)

    until(lambda: rest.segments(name) and rest.watches(name)[0]["failures"], "both files")
    assert "bad.rrd" in cli.run("watch")
    cli.run("watch", name, folder.path, "--stop")
    assert rest.watches(name) == []


def test_the_address_can_come_from_the_environment(sediment, dataset, name):
    result = launch("show", name, env={**os.environ, "SEDIMENT_URL": sediment.url})

    assert str(dataset.id) in result.stdout, result.stderr


def test_an_absent_server_is_named():
    address = f"{HOST}:{free_port()}"

    result = launch("ls", "--url", f"http://{address}")

    assert result.returncode == 1
    assert address in result.stderr
    assert "\tat " not in result.stderr


def test_the_demo_serves_readable_samples(tmp_path):
    demo = Sediment(tmp_path / "data")
    demo.command[demo.command.index("serve")] = "demo"

    with demo:
        catalog = CatalogClient(demo.url)
        [dataset, *_] = until(
            lambda: [found for found in catalog.datasets() if found.segment_ids()], "the samples"
        )
        index = dataset.schema().index_columns()[0].name
        assert dataset.reader(index).to_arrow_table().num_rows > 0
        until(lambda: demo.url in demo.log.read_text(), "the advice on what to try")
        [query] = re.findall(r'(?s)sediment sql "(.*?)"', demo.log.read_text())
        frames = {row["outcome"]: row["frames"] for row in Cli(demo).json("sql", query)}
        assert frames["placed"] == 3 * frames["slipped"] > 0
