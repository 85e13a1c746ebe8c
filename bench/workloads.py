"""The dataset calls that are timed, all through the stock SDK, and their targets."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
from datafusion import col
from rerun.catalog import DatasetEntry, OnDuplicateSegmentLayer

from bench.episodes import CLIPS, SPARE_CLIPS, Episodes
from bench.run import Run
from bench.turns import Call, Side, Trial

SIGNAL = "/signal/0"
ONE_FILE_MS = 15


@dataclass(frozen=True)
class Workload:
    """`speedup` and `cpu_share` are relative to Rerun's server."""

    name: str
    trial: Trial
    speedup: float | None = None
    cpu_share: float | None = None
    most_ms: float | None = None


def reads(episodes: Episodes) -> list[Workload]:
    shape = episodes.shape
    middle = episodes.segment(shape.count // 2)
    sampled = [episodes.segment(n) for n in range(0, shape.count, max(1, shape.count // 64))][:64]
    # Between two rows of the camera, so that filling has work to do.
    samples = {segment: np.array([shape.signal_hz + 3], dtype=np.int64) for segment in sampled}
    tenth = [episodes.segment(n) for n in range(0, shape.count, 10)]

    def read(
        name: str,
        query: Callable[[DatasetEntry], object],
        speedup: float = 1,
        cpu_share: float | None = None,
    ) -> Workload:
        def trial(side: Side, _: int) -> nullcontext[Call]:
            return nullcontext(partial(query, side.dataset(episodes)))

        return Workload(name, trial, speedup, cpu_share)

    def frames(dataset: DatasetEntry, segments: list[str], count: int) -> pa.Table:
        selection = dataset.filter_contents(SIGNAL)
        if segments:
            selection = selection.filter_segments(segments)
        window = (col("frame") >= shape.signal_hz) & (col("frame") < shape.signal_hz + count)
        return selection.reader("frame").filter(window).to_arrow_table()

    return [
        read("`segment_table`", lambda d: d.segment_table().to_arrow_table(), 10),
        read("`segment_ids`", lambda d: d.segment_ids(), 10),
        read("`info`", lambda d: d.info(), 10),
        read("One segment: 1 s of one signal", lambda d: frames(d, [middle], shape.signal_hz)),
        read(
            "One segment: everything",
            lambda d: d.filter_segments(middle).reader("frame").to_arrow_table(),
        ),
        read(
            "One segment: `segment_store`",
            lambda d: [chunk.id for chunk in d.segment_store(middle).stream()],
        ),
        read(
            f"{len(sampled)} segments, one filled sample of each",
            lambda d: (
                d.filter_segments(sampled)
                .reader("frame", using_index_values=samples, fill_latest_at=True)
                .to_arrow_table()
            ),
        ),
        read(
            "One signal of every segment: `reader`",
            lambda d: d.filter_contents(SIGNAL).reader("frame").to_arrow_table(),
            1.3,
            0.5,
        ),
        read(
            "One signal of every segment: `read_arrow`",
            lambda d: d.filter_contents(SIGNAL).read_arrow("frame").read_all(),
            1.3,
            0.5,
        ),
        read("10 frames of one signal, in every segment", lambda d: frames(d, [], 10)),
        read(
            f"Every column filled, {len(tenth)} segments",
            lambda d: (
                d.filter_segments(tenth).reader("frame", fill_latest_at=True).to_arrow_table()
            ),
        ),
        read(
            "The camera of every segment",
            lambda d: d.filter_contents("/camera").reader("frame").to_arrow_table(),
        ),
    ]


def writes(episodes: Episodes) -> list[Workload]:
    count = episodes.shape.count

    @contextmanager
    def register_all(side: Side, _: int) -> Iterator[Call]:
        dataset = side.client.create_dataset("fresh")
        yield lambda: dataset.register_prefix(episodes.prefix).wait().segment_ids
        dataset.delete()

    @contextmanager
    def add_layer(side: Side, number: int) -> Iterator[Call]:
        dataset, url = side.dataset(episodes), episodes.url(number % count)
        yield lambda: dataset.register([url], layer_name="extra").wait().segment_ids
        _unregister_after_last(dataset, episodes, number, "extra")

    @contextmanager
    def replace(files: int, side: Side, _: int) -> Iterator[Call]:
        dataset, urls = side.dataset(episodes), episodes.urls(files)
        mode = OnDuplicateSegmentLayer.REPLACE
        yield lambda: dataset.register(urls, on_duplicate=mode).wait().segment_ids

    return [
        Workload(f"`register_prefix`, {count:,} files", register_all, speedup=2),
        Workload("Replace one layer", partial(replace, 1), most_ms=ONE_FILE_MS),
        Workload(f"Replace {count // 10} layers", partial(replace, count // 10), speedup=50),
        # Last, because it leaves more layers on the side that is quicker.
        Workload("One more layer, one file", add_layer, most_ms=ONE_FILE_MS),
    ]


def one_file(run: Run) -> list[Workload]:
    @contextmanager
    def add_segment(size: int, side: Side, number: int) -> Iterator[Call]:
        dataset, spares = side.dataset(run.episodes(CLIPS), size), run.episodes(SPARE_CLIPS)
        url = spares.url(number % SPARE_CLIPS.count)
        yield lambda: dataset.register([url]).wait().segment_ids
        _unregister_after_last(dataset, spares, number, "base")

    return [
        Workload(
            f"One file into {size:,} segments", partial(add_segment, size), most_ms=ONE_FILE_MS
        )
        for size in (10, CLIPS.count)
    ]


def _unregister_after_last(dataset: DatasetEntry, files: Episodes, number: int, layer: str) -> None:
    """Frees the files once all are used. A removal slows Rerun's next registration."""
    count = files.shape.count
    if number % count == count - 1:
        segments = [files.segment(each) for each in range(count)]
        dataset.unregister(segments_to_drop=segments, layers_to_drop=layer).wait()
