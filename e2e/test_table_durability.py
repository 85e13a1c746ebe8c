"""Each write to a table is applied once, whenever the server or its storage fails.

The tables have no key, so that a write applied twice would show.
"""

import itertools
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import lance
import pyarrow as pa
import pytest

from e2e.support.rest import Rest, ok
from e2e.support.s3_proxy import S3Proxy
from e2e.support.settings import QUICK
from e2e.support.tables import MEDIA_TYPES, ipc
from e2e.support.waiting import PATIENCE_SECONDS, until
from harness.s3 import S3
from harness.servers import Sediment
from sediment import connect

SCHEMA = pa.schema({"request": pa.string(), "padding": pa.binary()})
ROWS = 3
CRASHES = 2
WRITES_BEFORE_A_CRASH = 8


def append(server, table, request, row_bytes=1):
    """Sends rows that name their request, once, and returns the version that they made."""
    rows = pa.table([[request] * ROWS, [bytes(row_bytes)] * ROWS], schema=SCHEMA)
    headers = {"Idempotency-Key": request, "Content-Type": MEDIA_TYPES["arrow"]}
    with Rest(server) as rest:
        outcome = ok(rest.post(f"/tables/{table}/rows", content=ipc(rows), headers=headers))
    assert outcome["rows_written"] == ROWS
    return outcome["version"]


def applied(table, version=None):
    """Checks that each request is there whole and once, and returns them in order."""
    counts = Counter(table.read(columns=["request"], version=version)["request"].to_pylist())
    assert all(count == ROWS for count in counts.values()), counts
    return list(counts)


class TestOnS3:
    @pytest.fixture(scope="class")
    @classmethod
    def s3(cls, tmp_path_factory):
        with S3(tmp_path_factory.mktemp("s3") / "data") as started:
            yield started

    @pytest.fixture(scope="class")
    @classmethod
    def proxy(cls, s3):
        with S3Proxy(s3) as started:
            yield started

    @pytest.fixture(scope="class")
    @classmethod
    def server(cls, s3, proxy, tmp_path_factory):
        args = ["--storage", f"s3://{s3.bucket}/catalog"]
        with Sediment(tmp_path_factory.mktemp("held") / "data", args, QUICK | proxy.env) as started:
            yield started

    def test_a_kill_before_between_or_after_the_commit_and_its_report(self, s3, proxy, server):
        with connect(server.http) as catalog, ThreadPoolExecutor() as pool:
            tables = {n: catalog.create_table(n, SCHEMA) for n in ("before", "between", "after")}
            before = proxy.hold_commit(tables["before"], stored=False)
            between = proxy.hold_commit(tables["between"], stored=True)
            lost = [pool.submit(append, server, name, name) for name in ("before", "between")]
            assert before.reached.wait(PATIENCE_SECONDS)
            assert between.reached.wait(PATIENCE_SECONDS)
            assert between.status == 200
            assert applied(tables["before"]) == applied(tables["between"]) == []
            assert append(server, "after", "after") == 1

            server.kill()
            assert all(isinstance(each.exception(), httpx.TransportError) for each in lost)
            server.start()

            # The log holds the requests, so they need no client to be carried out.
            until(lambda: all(map(applied, tables.values())), "the writes from before the kill")
            before.released.set()
            assert until(lambda: before.status, "the dead server's commit to arrive") == 412
            for name, table in tables.items():
                assert append(server, name, f"{name}-next") == 2
                assert append(server, name, name) == 1
                assert applied(table) == [name, f"{name}-next"]
                stored = lance.dataset(table.storage_url, storage_options=s3.lance_options())
                assert stored.count_rows() == 2 * ROWS

    def test_writes_wait_while_s3_is_away(self, proxy, server):
        requests = [f"waiting-{number}" for number in range(4)]
        with connect(server.http) as catalog, ThreadPoolExecutor() as pool:
            table = catalog.create_table("outage", SCHEMA)
            commit = proxy.hold_commit(table, stored=False)
            waiting = [pool.submit(append, server, "outage", request) for request in requests]
            assert commit.reached.wait(PATIENCE_SECONDS)

            proxy.down = True
            try:
                commit.released.set()
                until(lambda: proxy.dropped >= 5, "the server to try again")
            finally:
                proxy.down = False

            for request, write in zip(requests, waiting, strict=True):
                assert request in applied(table, write.result())
            assert sorted(applied(table)) == requests


class Writer:
    """Appends until the server dies, and remembers what it heard."""

    def __init__(self, label, row_bytes):
        self.versions = {}
        self.unknown = []
        self._row_bytes = row_bytes
        self._requests = (f"{label}-{number}" for number in itertools.count())

    def send(self, server, request):
        version = append(server, "events", request, self._row_bytes)
        assert self.versions.setdefault(request, version) == version

    def run(self, server, crashed):
        while not crashed.is_set():
            request = next(self._requests)
            try:
                self.send(server, request)
            except httpx.TransportError:
                if not crashed.is_set():
                    raise
                self.unknown.append(request)


def crash_while_writing(server, table, writers, delay_seconds):
    """Returns what some versions held just before the crash."""
    crashed = threading.Event()
    goals = {writer: len(writer.versions) + WRITES_BEFORE_A_CRASH for writer in writers}
    with ThreadPoolExecutor(len(writers)) as pool:
        running = [pool.submit(writer.run, server, crashed) for writer in writers]
        try:
            until(
                lambda: (
                    any(run.done() for run in running)
                    or all(len(writer.versions) >= goal for writer, goal in goals.items())
                ),
                "the writers to get going",
            )
            past = {version: applied(table, version) for version in range(table.version + 1)[-10:]}
            time.sleep(delay_seconds)
        finally:
            crashed.set()
            server.kill()
        for run in running:
            run.result()
    server.start()
    return past


def test_kills_at_random_moments_lose_nothing_and_repeat_nothing(tmp_path):
    moments = random.Random(1)
    # Rows travel in the log, in a stored ticket or in the table's own files, by their size.
    writers = [Writer(f"w{n}", size) for n, size in enumerate([1, 1, 1, 50_000, 2_000_000])]
    with Sediment(tmp_path / "data", env=QUICK) as server, connect(server.http) as catalog:
        table = catalog.create_table("events", SCHEMA)
        past = {}
        for _ in range(CRASHES):
            past |= crash_while_writing(server, table, writers, moments.uniform(0, 0.2))

            acknowledged = {request for writer in writers for request in writer.versions}
            unknown = {request for writer in writers for request in writer.unknown}
            assert acknowledged <= set(applied(table)) <= acknowledged | unknown
            for writer in writers:
                for request in [*list(writer.versions)[-1:], *writer.unknown]:
                    writer.send(server, request)

        table.maintain()
        assert {version: applied(table, version) for version in past} == past
        heard = {request: at for writer in writers for request, at in writer.versions.items()}
        assert {each.version: each.rows for each in table.versions()} == {
            version: ROWS * sum(at <= version for at in heard.values())
            for version in range(max(heard.values()) + 1)
        }
        assert sorted(applied(table)) == sorted(heard)
