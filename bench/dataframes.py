"""Dataframes and SQL on Sediment's server, beside the stock SDK on Rerun's.

Each is timed from the call to the last row in Python. The SDK has two ways to read, and the faster
one counts.
"""

import copy
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from datafusion import col
from datafusion import functions as f
from rerun.catalog import DatasetEntry

import sediment
from bench.episodes import DRIVES, EPISODES, Episodes
from bench.large import HUGE
from bench.report import Table, figure
from bench.run import Run
from bench.timing import expect, seconds
from bench.turns import Call, Side, take_turns
from bench.usage import MEMORY_TARGET_MB, Peak
from bench.workloads import SIGNAL
from harness.servers import Rerun, Sediment

HEADINGS = ("Call", "Sediment ms", "`reader` ms", "`read_arrow` ms", "Speed-up", "Sediment CPU ms")
VALUES = f"{SIGNAL}:Scalars:scalars"


@dataclass(frozen=True)
class Question:
    name: str
    speedup: float
    ours: Callable[[sediment.Dataset], object]
    reader: Callable[[DatasetEntry], object]
    read_arrow: Callable[[DatasetEntry], object]


def measure(run: Run) -> None:
    shapes = {"2,000 episodes of 10 s": EPISODES, "40 drives of 60 s": DRIVES}
    with Sediment(run.scratch / "sediment") as server, Rerun(run.scratch / "rerun") as rerun:
        ours, theirs, catalog = Side(server), Side(rerun), sediment.connect(server.http)
        for title, shape in shapes.items():
            episodes, table = run.episodes(shape), Table(f"Dataframes: {title}", *HEADINGS)
            for question in _questions(episodes, catalog):
                if run.wants(f"{title}: {question.name}"):
                    dataset = catalog.get_dataset(ours.dataset(episodes).name)
                    peer = theirs.dataset(episodes)
                    calls: dict[Side, Call] = {
                        ours: partial(question.ours, dataset),
                        theirs: partial(question.reader, peer),
                        copy.copy(theirs): partial(question.read_arrow, peer),
                    }
                    _compare(table, question, calls, run.repeats)
        _measure_streams(run, ours, catalog)


def _compare(table: Table, question: Question, calls: dict[Side, Call], repeats: int) -> None:
    timings, agree = take_turns(lambda side, _: nullcontext(calls[side]), list(calls), repeats)
    expect(f"the agreement of the answers to '{question.name}'", agree, True)
    ours, *theirs = timings
    speedup = min(each.median_ms for each in theirs) / ours.median_ms
    table.row(
        question.name,
        *(figure(each.median_ms) for each in timings),
        f"{speedup:.2f}x",
        figure(ours.cpu_ms),
        target=f"{question.speedup:g}x",
        met=speedup >= question.speedup,
    )


def _questions(episodes: Episodes, catalog: sediment.Catalog) -> list[Question]:
    shape = episodes.shape
    every = [episodes.segment(number) for number in range(shape.count)]
    tenth = every[::10]

    def window(name: str, segments: list[str] | None, count: int) -> Question:
        first, last = shape.signal_hz, shape.signal_hz + count - 1
        within = (col("frame") >= first) & (col("frame") <= last)
        # read_arrow takes no range, so it is given the frames.
        frames = dict.fromkeys(segments or every, np.arange(first, last + 1))

        def reader(dataset: DatasetEntry) -> pa.Table:
            view = dataset.filter_contents(SIGNAL)
            view = view.filter_segments(segments) if segments else view
            return view.reader("frame").filter(within).to_arrow_table()

        return Question(
            name,
            3,
            lambda d: d.dataframe("frame", SIGNAL, segments, start=first, end=last),
            reader,
            lambda d: (
                d.filter_contents(SIGNAL).read_arrow("frame", using_index_values=frames).read_all()
            ),
        )

    return [
        Question(
            "One signal of every segment",
            2,
            lambda d: d.dataframe("frame", SIGNAL),
            lambda d: d.filter_contents(SIGNAL).reader("frame").to_arrow_table(),
            lambda d: d.filter_contents(SIGNAL).read_arrow("frame").read_all(),
        ),
        Question(
            f"Every column filled, {len(tenth)} segments",
            2,
            lambda d: d.dataframe("frame", segments=tenth, fill_latest_at=True),
            lambda d: (
                d.filter_segments(tenth).reader("frame", fill_latest_at=True).to_arrow_table()
            ),
            lambda d: d.filter_segments(tenth).read_arrow("frame", fill_latest_at=True).read_all(),
        ),
        window("One segment: 1 s of one signal", [every[shape.count // 2]], shape.signal_hz),
        window("10 frames of one signal, in every segment", None, 10),
        Question(
            "A joint's statistics, in SQL",
            3,
            partial(_statistics_in_sql, catalog),
            _statistics_by_reader,
            _statistics_by_read_arrow,
        ),
    ]


def _statistics_in_sql(catalog: sediment.Catalog, dataset: sediment.Dataset) -> list[float]:
    query = f"""
        SELECT count(joint), min(joint), max(joint), avg(joint) FROM (
          SELECT "{VALUES}"[1] AS joint
          FROM dataframe('{dataset.name}', index => 'frame', contents => ['{SIGNAL}']))"""
    return _rounded(catalog.sql(query).to_pylist()[0])


def _statistics_by_reader(dataset: DatasetEntry) -> list[float]:
    joint = col(f'"{VALUES}"')[0]
    statistics = [each(joint) for each in (f.count, f.min, f.max, f.avg)]
    frame = dataset.filter_contents(SIGNAL).reader("frame")
    return _rounded(frame.aggregate([], statistics).to_pylist()[0])


def _statistics_by_read_arrow(dataset: DatasetEntry) -> list[float]:
    table = dataset.filter_contents(SIGNAL).read_arrow("frame").read_all()
    joint = pc.list_element(table[VALUES], 0)
    names = ("count", "min", "max", "mean")
    return _rounded({name: pc.call_function(name, [joint]).as_py() for name in names})


def _rounded(statistics: dict[str, float]) -> list[float]:
    """The last digits of a mean depend on the order of the sum."""
    return [round(value, 9) for value in statistics.values()]


def _measure_streams(run: Run, side: Side, catalog: sediment.Catalog) -> None:
    table = Table("Dataframes larger than memory", "Call", "MB", "MB a second", "Server's peak MB")
    streams = {"Stream one segment of 5 GB": HUGE, "Stream 40 drives, filled": DRIVES}
    for row, shape in streams.items():
        if run.wants(row):
            dataset = catalog.get_dataset(side.dataset(run.episodes(shape)).name)
            sizes: list[tuple[int, int]] = []
            with Peak(side.server) as peak:
                elapsed = seconds(partial(_stream, dataset, sizes))
            rows, size_bytes = map(sum, zip(*sizes, strict=True))
            expect("the number of rows", rows, shape.count * shape.seconds * shape.signal_hz)
            table.row(
                row,
                *map(figure, (size_bytes / 1e6, size_bytes / 1e6 / elapsed, peak.memory_mb)),
                target=f"under {MEMORY_TARGET_MB:,} MB",
                met=peak.memory_mb < MEMORY_TARGET_MB,
            )


def _stream(dataset: sediment.Dataset, sizes: list[tuple[int, int]]) -> None:
    batches = dataset.dataframe("frame", fill_latest_at=True, stream=True)
    sizes.extend((batch.num_rows, batch.nbytes) for batch in batches)
