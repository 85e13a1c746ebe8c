"""Big files: what their size costs to register, and the server's memory while they stream."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from statistics import median

from bench.bystander import Bystander
from bench.episodes import SPARE_CLIPS, Episodes, Shape
from bench.report import Table, figure
from bench.run import Run
from bench.timing import expect, seconds
from bench.turns import Call, Side, take_turns
from bench.usage import MEMORY_TARGET_MB, Peak
from harness.servers import LAUNCHER, Sediment

# The same 1,000 images at three sizes, so that the files differ only in their payload.
SMALL = Shape("video", 1, seconds=1_000, signals=0, signal_hz=1, camera_hz=1)
HUGE = replace(SMALL, image_bytes=5_000_000)
PAYLOADS = {"1 MB": SMALL, "100 MB": replace(SMALL, image_bytes=100_000), "5 GB": HUGE}

SAME_TIME_FACTOR = 1.5
STILL_SERVED_MS = 1_000


def measure(run: Run) -> None:
    with Sediment(run.scratch / "sediment") as server:
        side = Side(server)
        if run.wants("Register a file by payload size"):
            _measure_registration(run, side)
        _measure_streams(run, side)


def _measure_registration(run: Run, side: Side) -> None:
    table = Table("Register a file by payload size", "Payload", "ms", "Server CPU ms")
    videos = {payload: run.episodes(shape) for payload, shape in PAYLOADS.items()}
    smallest_ms = None
    for payload, video in videos.items():

        @contextmanager
        def register(side: Side, _: int, url: str = video.url(0)) -> Iterator[Call]:
            dataset = side.client.create_dataset("fresh")
            yield lambda: dataset.register([url]).wait().segment_ids
            dataset.delete()

        (timings,), _ = take_turns(register, [side], run.repeats)
        table.row(
            payload,
            figure(timings.median_ms),
            figure(timings.cpu_ms),
            target="" if smallest_ms is None else f"within {SAME_TIME_FACTOR}x of the first",
            met=smallest_ms is None or timings.median_ms <= smallest_ms * SAME_TIME_FACTOR,
        )
        smallest_ms = smallest_ms or timings.median_ms


def _measure_streams(run: Run, side: Side) -> None:
    table = Table(
        "Streaming 5 GB",
        "Call",
        "MB a second",
        "Server's peak MB",
        "Another client: median ms",
        "Slowest ms",
    )
    streams: dict[str, Callable[[Side, Episodes], None]] = {
        "Upload with the SDK's `stage`": _stage,
        "Upload with `register --copy`": _copy,
        "Fetch with `segment_store`": _fetch,
    }
    if not run.wants(*streams):
        return
    video = run.episodes(HUGE)
    size_mb = video.path(0).stat().st_size / 1e6
    side.dataset(video)
    other_dataset = side.dataset(run.episodes(SPARE_CLIPS), 1).name

    with Peak(side.server) as peak, Bystander(side.server.url, other_dataset) as other:
        time.sleep(3)
    table.row("Nothing", "", *_cells(peak, other))
    for row, stream in streams.items():
        if not run.wants(row):
            continue
        with Peak(side.server) as peak, Bystander(side.server.url, other_dataset) as other:
            elapsed = seconds(partial(stream, side, video))
        table.row(
            row,
            figure(size_mb / elapsed),
            *_cells(peak, other),
            target=f"under {MEMORY_TARGET_MB:,} MB and {STILL_SERVED_MS:,} ms",
            met=peak.memory_mb < MEMORY_TARGET_MB and max(other.latencies_ms) < STILL_SERVED_MS,
        )


def _cells(peak: Peak, other: Bystander) -> list[str]:
    return [
        figure(x) for x in (peak.memory_mb, median(other.latencies_ms), max(other.latencies_ms))
    ]


def _stage(side: Side, video: Episodes) -> None:
    side.client.stage(video.path(0), key="video.rrd")


def _copy(side: Side, video: Episodes) -> None:
    arguments = ["register", "copied", str(video.path(0)), "--copy", "--url", side.server.http]
    subprocess.run([str(LAUNCHER), *arguments], check=True, stdout=subprocess.DEVNULL)


def _fetch(side: Side, video: Episodes) -> None:
    chunks = side.dataset(video).segment_store(video.segment(0)).stream()
    images = sum(chunk.num_rows for chunk in chunks if chunk.entity_path == "/camera")
    expect("the number of images", images, HUGE.seconds)
