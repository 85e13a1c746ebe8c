"""How soon the server is ready, and what it holds with 10,000 segments."""

from collections.abc import Callable
from statistics import median

from rerun.catalog import CatalogClient, OnDuplicateSegmentLayer

from bench.episodes import CLIPS, Episodes
from bench.report import Table, figure
from bench.run import Run
from bench.timing import expect, seconds
from bench.usage import MEMORY_TARGET_MB, Peak, Server
from harness.servers import Rerun, Sediment

READY_SECONDS = 15
FEWER_SEGMENTS = 2_000

FIRST_START = "Seconds to ready: an empty folder"
CLEAN_START = "Seconds to ready: after a clean stop, 10,000 segments"
CRASH_START = "Seconds to ready: after `kill -9`, 10,000 segments"
MEMORY = "Peak memory in MB (PSS, with PostgreSQL): registering and reading 10,000 segments"
OPEN_FILES = "Peak open files"


def measure(run: Run) -> None:
    table = Table("Footprint", "Measure", "Sediment", "Rerun")
    if run.wants(FIRST_START):
        _report_ready(table, FIRST_START, [_first_start(run, n) for n in range(run.repeats)])
    if not run.wants(MEMORY, OPEN_FILES, CLEAN_START, CRASH_START):
        return
    clips = run.episodes(CLIPS)
    with Sediment(run.scratch / "sediment") as server:
        ours = [_load(server, clips, count) for count in (FEWER_SEGMENTS, CLIPS.count)]
        if run.wants(MEMORY, OPEN_FILES):
            with Rerun(run.scratch / "rerun") as peer:
                theirs = [_load(peer, clips, count) for count in (FEWER_SEGMENTS, CLIPS.count)]
            _report_peaks(table, ours, theirs)
        for row, end in ((CLEAN_START, server.stop), (CRASH_START, server.kill)):
            if run.wants(row):
                _report_ready(table, row, [_restart(server, end) for _ in range(run.repeats)])


def _first_start(run: Run, number: int) -> float:
    server = Sediment(run.scratch / f"first-{number}")
    try:
        return seconds(server.start)
    finally:
        server.stop()


def _restart(server: Sediment, end: Callable[[], None]) -> float:
    end()
    elapsed = seconds(server.start)
    client = CatalogClient(server.url)
    expect("the number of segments", len(client.get_dataset("clips").segment_ids()), CLIPS.count)
    return elapsed


def _load(server: Server, clips: Episodes, count: int) -> Peak:
    """Grows the dataset to `count` segments, and reads from every one of its files."""
    client = CatalogClient(server.url)
    with Peak(server) as peak:
        dataset = client.create_dataset("clips", exist_ok=True)
        dataset.register(clips.urls(count), on_duplicate=OnDuplicateSegmentLayer.SKIP).wait()
        expect("the number of segments", dataset.segment_table().to_arrow_table().num_rows, count)
        rows = dataset.filter_contents("/signal/0").reader("frame").to_arrow_table().num_rows
        expect("the number of rows", rows, count * CLIPS.seconds * CLIPS.signal_hz)
    return peak


def _report_ready(table: Table, row: str, times: list[float]) -> None:
    cell = f"{median(times):.1f} (slowest {max(times):.1f})"
    table.row(row, cell, "", target=f"{READY_SECONDS} s", met=max(times) <= READY_SECONDS)


def _report_peaks(table: Table, ours: list[Peak], theirs: list[Peak]) -> None:
    fewer, full = ours
    table.row(
        MEMORY,
        figure(full.memory_mb),
        figure(theirs[1].memory_mb),
        target=f"under {MEMORY_TARGET_MB:,} MB",
        met=full.memory_mb < MEMORY_TARGET_MB,
    )
    table.row(
        f"{OPEN_FILES}: {FEWER_SEGMENTS:,} segments",
        f"{fewer.open_files:,}",
        f"{theirs[0].open_files:,}",
    )
    table.row(
        f"{OPEN_FILES}: {CLIPS.count:,} segments",
        f"{full.open_files:,}",
        f"{theirs[1].open_files:,}",
        target="within 25% of the row above",
        met=full.open_files <= fewer.open_files * 1.25,
    )
