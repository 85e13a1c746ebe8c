"""What survives a crash, a restart and a move."""

import contextlib
import hashlib
import itertools
import shutil
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import httpx
from confluent_kafka.admin import AdminClient
from rerun.catalog import CatalogClient, ChunkIndexingPolicy, OnDuplicateSegmentLayer

from e2e.support.cli import Cli
from e2e.support.reading import entities, series
from e2e.support.recordings import urls
from e2e.support.rest import Rest, ok
from e2e.support.settings import QUICK
from e2e.support.tables import kinds, labels
from e2e.support.waiting import until
from harness.servers import Sediment
from sediment import connect

CRASHES = 3
WRITES_BEFORE_A_CRASH = 10


class Writer:
    """Registers two new files a request until the server dies, and remembers what it heard.

    Requests replace, so that one applied twice would succeed, and leave a version with no layer.
    """

    def __init__(self, label, dataset, folder):
        self.dataset = dataset
        self.acknowledged = []
        self.unknown = []
        self._folder = folder
        self._requests = (f"{label}-{number}" for number in itertools.count())

    def paths(self, request):
        return [self._folder.file(f"{request}.{half}.rrd") for half in "ab"]

    def run(self, server, crashed):
        for request in self._requests:
            for path in self.paths(request):
                self._folder.episode(path.stem)
            if crashed.is_set():
                return
            try:
                self.send(server, request)
            except self.LOST:
                if not crashed.is_set():
                    raise
                self.unknown.append(request)
                return
            self.acknowledged.append(request)


class RestWriter(Writer):
    LOST = httpx.TransportError

    def send(self, server, request):
        with Rest(server) as rest:
            paths = self.paths(request)
            outcome = ok(rest.register(self.dataset, *paths, key=request, on_duplicate="replace"))
        assert outcome["registered"] == 2


class SdkWriter(Writer):
    # The SDK has no one type for a connection that broke in the middle of a call.
    LOST = Exception

    def send(self, server, request, mode=OnDuplicateSegmentLayer.REPLACE):
        catalog = CatalogClient(server.url)
        dataset = catalog.get_dataset(self.dataset)
        dataset.register(urls(*self.paths(request)), on_duplicate=mode).wait()


def applied_requests(rest, dataset):
    """Checks that each version is one whole request, and returns those requests."""
    by_version = defaultdict(list)
    for layer in rest.layers(dataset):
        by_version[layer["version"]].append(layer["segment"].partition(".")[0])
    assert sorted(by_version) == list(range(1, len(by_version) + 1))
    assert all(halves == [halves[0]] * 2 for halves in by_version.values()), by_version
    return {halves[0] for halves in by_version.values()}


def crash_while_writing(server, writers):
    crashed = threading.Event()
    goals = [len(writer.acknowledged) + WRITES_BEFORE_A_CRASH for writer in writers]
    with ThreadPoolExecutor(len(writers)) as pool:
        running = [pool.submit(writer.run, server, crashed) for writer in writers]
        try:
            until(
                lambda: (
                    any(run.done() for run in running)
                    or all(
                        len(w.acknowledged) >= goal for w, goal in zip(writers, goals, strict=True)
                    )
                ),
                "the writers to get going",
            )
        finally:
            crashed.set()
            server.kill()
        server.start()
        for run in running:
            run.result()


def test_a_crash_loses_no_acknowledged_write_and_applies_none_twice(tmp_path, folder):
    by_rest = [RestWriter(f"rest{number}", "by-rest", folder) for number in range(3)]
    by_sdk = [SdkWriter(f"sdk{number}", "by-sdk", folder) for number in range(2)]
    groups = {"by-rest": by_rest, "by-sdk": by_sdk}

    with Sediment(tmp_path / "data", env=QUICK) as server, Rest(server) as rest:
        ids = {name: ok(rest.post("/datasets", json={"name": name}), 201)["id"] for name in groups}
        for _ in range(CRASHES):
            crash_while_writing(server, by_rest + by_sdk)

            for name, writers in groups.items():
                acknowledged = {request for writer in writers for request in writer.acknowledged}
                unknown = {request for writer in writers for request in writer.unknown}
                assert acknowledged <= applied_requests(rest, name) <= acknowledged | unknown
                assert rest.entry(name)["id"] == ids[name]
            # With its key, any request is safe to send again, whatever became of it.
            for writer in by_rest:
                for request in [writer.acknowledged[-1], *writer.unknown]:
                    writer.send(server, request)

        # The SDK has no key, so its safe retry is to skip what is there.
        for writer in by_sdk:
            for request in writer.unknown:
                writer.send(server, request, OnDuplicateSegmentLayer.SKIP)

        catalog = CatalogClient(server.url)
        for name, writers in groups.items():
            sent = {request for w in writers for request in w.acknowledged + w.unknown}
            assert applied_requests(rest, name) == sent
            assert rest.entry(name)["version"] == len(sent)
            expected = {f"{request}.{half}": [1, 2, 3] for request in sent for half in "ab"}
            assert series(catalog.get_dataset(name)) == expected


def fill(server, folder):
    """Makes one of everything that the server keeps, and deletes a dataset and a table."""
    catalog = CatalogClient(server.url)
    catalog.create_dataset("deleted").delete()
    dataset = catalog.create_dataset("renamed")
    dataset.set_name("drives")
    dataset.register(urls(folder.episode("in-place", [1]), folder.episode("dropped"))).wait()
    dataset.unregister(segments_to_drop=["dropped"], layers_to_drop=[]).wait()
    dataset.write_segments(folder.episode("uploaded", [2])).wait()
    dataset.write_blueprint(folder.blueprint("b.rbl"), name="overview", set_default=True).wait()
    dataset.write_asset(folder.asset("mesh"), "mesh", mode="opt_in", segments=["uploaded"]).wait()
    dataset.set_chunk_indexing_policy(ChunkIndexingPolicy("all", ["frame", "elapsed"])).wait()
    content = folder.episode("copied", [3]).read_bytes()
    with Rest(server) as rest:
        upload = ok(rest.put(f"/uploads/{hashlib.sha256(content).hexdigest()}", content=content))
        ok(rest.register("drives", upload["url"], key="copying"))
    with connect(server.http) as client:
        client.create_table("gone", labels(1)).delete()
        table = client.create_table("labels", labels(1, 2))
        table.upsert(labels(2, 3, kind="dog"), request_id="relabelling")
        table.create_index("kind", "bitmap")
        table.delete_rows("id = 1")
        table.maintain()


def observe_table(server):
    with connect(server.http) as client:
        table = client.get_table("labels")
        return {
            "versions": {
                each: kinds(table.read(version=each.version)) for each in table.versions()
            },
            "dogs": kinds(table.read(where="kind = 'dog'")),
            "retry": table.upsert(labels(2, 3, kind="dog"), request_id="relabelling"),
        }


def check_table_takes_writes(server):
    with connect(server.http) as client:
        table = client.get_table("labels")
        version = table.version
        assert table.upsert(labels(3, 4, kind="owl"), expected_version=version) == version + 1
        assert kinds(table.read()) == [(2, "dog"), (3, "owl"), (4, "owl")]


def observe(server):
    catalog = CatalogClient(server.url)
    dataset = catalog.get_dataset("drives")
    blueprint = dataset.default_blueprint()
    table = dataset.segment_table().to_arrow_table().sort_by("rerun_segment_id")
    with Rest(server) as rest:
        return {
            "entries": rest.listing("/entries", "entries", hidden="true"),
            "outcome": ok(rest.get("/requests/copying"))["version"],
            "table": table.drop_columns("rerun_storage_urls").to_pylist(),
            "series": series(dataset),
            "blueprint": (
                blueprint,
                entities(dataset.blueprint_dataset().segment_store(blueprint.id)),
            ),
            "assets": {s: entities(dataset.segment_store(s)) for s in ("in-place", "uploaded")},
            "policy": dataset.chunk_indexing_policy,
            "labels": observe_table(server),
        }


def test_everything_survives_a_crash_and_then_a_move_of_the_data_folder(tmp_path, folder):
    with Sediment(tmp_path / "data", env=QUICK) as server:
        fill(server, folder)
        before = observe(server)
        assert before["series"] == {"in-place": [1], "uploaded": [2], "copied": [3]}

        server.kill()
        server.start()

        assert observe(server) == before
        [postmaster] = server.postmasters()
        server.terminate()
        assert not postmaster.is_running() or postmaster.status() == "zombie"

    moved = (tmp_path / "data").rename(tmp_path / "moved elsewhere")

    with Sediment(moved, env=QUICK) as server:
        assert observe(server) == before
        check_table_takes_writes(server)


def test_the_events_alone_rebuild_the_database_and_the_registry(tmp_path, folder):
    with Sediment(tmp_path / "data", env=QUICK) as server:
        fill(server, folder)
        before = observe(server)
        admin = AdminClient({"bootstrap.servers": server.kafka})
        [deleted] = admin.delete_topics(["sediment.registry-catalog-changelog"]).values()
        deleted.result()
        del admin
        server.kill()
        server.stop()
        shutil.rmtree(server.data / "streams")
        shutil.rmtree(server.data / "postgres/cluster")

        server.start()

        assert observe(server) == before
        check_table_takes_writes(server)
        with Rest(server) as rest:
            version = rest.entry("drives")["version"]
            again = urls(folder.path / "in-place.rrd", folder.episode("later"))
            outcome = ok(rest.register("drives", *again))
        assert [source["status"] for source in outcome["sources"]] == ["failed", "registered"]
        assert outcome["version"] == version + 1


def test_merged_packs_stand_in_for_the_small_ones(tmp_path, folder):
    expected = {f"s{number}": [number] for number in range(16)}
    with Sediment(tmp_path / "data", env=QUICK) as server:
        packs = server.data / "storage/packs"
        dataset = CatalogClient(server.url).create_dataset("drives")
        for segment, speeds in expected.items():
            dataset.register(urls(folder.episode(segment, speeds))).wait()
        until(lambda: len(list(packs.glob("*.pack"))) > len(expected), "the merge")
        *small, _ = sorted(packs.glob("*.pack"), key=lambda pack: pack.stat().st_size)
        for pack in small:
            pack.unlink()

        # Nothing was read before, so no cache can answer. The merge's event follows its file.
        def readable():
            with contextlib.suppress(Exception):
                return series(dataset)

        assert until(readable, "the merge's event") == expected
        assert dataset.segment_table().count() == len(expected)


def test_a_watch_carries_on_after_a_crash(tmp_path, folder):
    with Sediment(tmp_path / "data", env=QUICK) as server, Rest(server) as rest:
        folder.episode("before")
        folder.file("bad.rrd", b"This is no recording, only some text.")
        Cli(server).run("watch", "drives", folder.path, "--on-duplicate", "replace")
        until(lambda: rest.segments("drives"), "the first file")

        server.kill()
        folder.episode("meanwhile")
        server.start()
        until(lambda: "meanwhile" in rest.segments("drives"), "the file written meanwhile")
        folder.episode("after")
        until(lambda: "after" in rest.segments("drives"), "the file written afterwards")

        versions = {layer["segment"]: layer["version"] for layer in rest.layers("drives")}
        assert versions == {"before": 1, "meanwhile": 2, "after": 3}
        [failure] = until(lambda: rest.watches("drives")[0]["failures"], "the failure")
        assert failure["url"].endswith("bad.rrd")
