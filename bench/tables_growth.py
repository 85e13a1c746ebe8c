"""What grows with a table's history, and what must not grow with its size."""

import contextlib
import shutil
from dataclasses import dataclass
from functools import partial
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bench.report import Table, figure
from bench.run import Run
from bench.tables_clients import Client, Own, Stock, folder_of
from bench.tables_shapes import NARROW, SMALL_WRITE_ROWS, WIDE, Shape, loaded
from bench.timing import expect, seconds
from bench.usage import Peak, Usage, settle
from harness.servers import Sediment

COMMITS = 10_000
WARM_UP_COMMITS = 2_000
APPENDS = 4_500
# A tenth of what Rerun's server takes.
APPENDS_MOST_MB = 81
STREAM_BYTES = 5_000_000_000


def measure(run: Run) -> None:
    if run.wants("10,000 commits"):
        with Sediment(run.scratch / "commits") as server:
            _measure_commits(server)
    if run.wants("4,500 one-row appends"):
        with Sediment(run.scratch / "appends") as server:
            _measure_appends(server)
    _measure_streams(run)


@dataclass(frozen=True)
class _Size:
    lengths_mb: float
    allocated_mb: float

    @staticmethod
    def of(client: Own, server: Sediment) -> "_Size":
        settle([Usage(server)])
        lengths = allocated = 0
        for path in folder_of(client.table.storage_url).rglob("*"):
            with contextlib.suppress(FileNotFoundError):
                status = path.stat()
                lengths += 0 if path.is_dir() else status.st_size
                allocated += status.st_blocks * 512
        return _Size(lengths / 1e6, allocated / 1e6)


def _measure_commits(server: Sediment) -> None:
    # On a table of its own, or commit 100 would be slow for want of compiled code.
    _upsert(_fresh(server, "warm_up"), WARM_UP_COMMITS)
    client = _fresh(server, "history")
    before = _Size.of(client, server)
    ms = _upsert(client, COMMITS)
    after = _Size.of(client, server)
    for commits in (0, COMMITS // 2, COMMITS):
        scores = client.table.read("score", version=1 + commits)["score"]
        touched = {row for n in range(commits) for row in NARROW.some_numbers(SMALL_WRITE_ROWS, n)}
        changed = pc.sum(pc.less(scores, 0)).as_py()
        expect("the rows, and the changed", (len(scores), changed), (NARROW.count, len(touched)))

    table = Table(
        "Tables: 10,000 commits of small upserts", "Figure", "Early", "At the end", "Ratio"
    )
    for name, early, late, most in [
        (
            "A commit: median ms around the 100th, and the last",
            median(ms[50:150]),
            median(ms[-100:]),
            2,
        ),
        ("MB on disk, as file lengths", before.lengths_mb, after.lengths_mb, 3),
        ("MB on disk, as allocated blocks", before.allocated_mb, after.allocated_mb, 3),
    ]:
        cells = [figure(early), figure(late), f"{late / early:.2f}x"]
        table.row(name, *cells, target=f"within {most}x", met=late <= most * early)
    table.row(
        "The slowest ms: up to commit 150, and after",
        figure(max(ms[:150])),
        figure(max(ms[150:])),
        "",
    )


def _fresh(server: Sediment, name: str) -> Own:
    client = Own(server.http, name)
    client.create(loaded(NARROW).to_reader())
    client.index()
    return client


def _upsert(client: Own, commits: int) -> list[float]:
    writes = (NARROW.rows(NARROW.some_numbers(SMALL_WRITE_ROWS, n), -1.0) for n in range(commits))
    return [seconds(partial(client.upsert, rows)) * 1000 for rows in writes]


def _measure_appends(server: Sediment) -> None:
    client = Own(server.http, "appended")
    client.create(pa.table(NARROW.rows([0])).to_reader())
    for number in range(1, APPENDS):
        client.append(NARROW.rows([number]))
    expect("the rows", client.scan().num_rows, APPENDS)
    size = _Size.of(client, server)
    table = Table("Tables: 4,500 one-row appends", "MB on disk", "As allocated blocks")
    cells = [figure(size.lengths_mb), figure(size.allocated_mb)]
    table.row(*cells, target=f"{APPENDS_MOST_MB} MB", met=size.lengths_mb <= APPENDS_MOST_MB)


def _measure_streams(run: Run) -> None:
    headings = ("Rows", "Client", "Call", "MB a second", "Server's peak MB")
    table = Table("Tables: 5 GB in one call", *headings)
    for shape, rows in ((NARROW, "narrow"), (WIDE, "wide")):
        for kind, client_name in ((Own, "ours"), (Stock, "stock SDK")):
            if not run.wants(f"5 GB, {rows}, {client_name}"):
                continue
            data = run.scratch / "streams"
            with Sediment(data, env={"SEDIMENT_JAVA_OPTS": "-Xmx1g"}) as server:
                client = kind(server.url, "large")
                for call, stream in (("Write", _write_stream), ("Scan", _scan_stream)):
                    with Peak(server) as peak:
                        elapsed = seconds(partial(stream, client, shape))
                    cells = [figure(STREAM_BYTES / 1e6 / elapsed), figure(peak.memory_mb)]
                    table.row(rows, client_name, call, *cells, target="a heap of 1 GB")
            shutil.rmtree(data)


def _write_stream(client: Client, shape: Shape) -> None:
    """One batch again and again with new keys, since random numbers take longer than the write."""
    count = STREAM_BYTES // shape.row_bytes
    batch = next(shape.batches(count))
    key = batch.schema.field("id")
    spans = (np.arange(at, min(at + len(batch), count)) for at in range(0, count, len(batch)))
    batches = (batch[: len(span)].set_column(0, key, shape.keys(span)) for span in spans)
    client.create(pa.RecordBatchReader.from_batches(batch.schema, batches))


def _scan_stream(client: Client, shape: Shape) -> None:
    expect("the rows", sum(map(len, client.stream())), STREAM_BYTES // shape.row_bytes)
