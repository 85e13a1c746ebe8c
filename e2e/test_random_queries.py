"""Seeded random datasets and queries, beside Rerun's server."""

import random

import numpy as np
import pyarrow as pa
import pytest
from datafusion import col

from e2e.support.recordings import clear, columns

ENTITIES = ["/a", "/a/b", "/c"]
SEGMENTS = ["s0", "s1", "s2"]
TIMELINES = ["frame", "tick"]
TIMES = range(-10, 40)
QUERIES = 25


def random_chunk(rng):
    """Unsorted times that repeat and overlap other chunks, with null and empty cells."""
    entity, kind = rng.choice(ENTITIES), rng.random()
    if kind < 0.05:
        return columns(entity, {}, fixed=[rng.random()])
    if kind < 0.15:
        return clear(entity, rng.choice(TIMES))
    rows = rng.randint(1, 6)
    start = rng.choice(TIMES)
    span = range(start, start + rng.choice([3, 10, 40]))
    indexes = {name: rng.choices(span, k=rows) for name in rng.sample(TIMELINES, rng.randint(1, 2))}

    def cells():
        # One real value at least: the servers differ, by design, on columns without any.
        sparse = [rng.choice([None, [], [rng.random()], [rng.random()]]) for _ in range(rows)]
        sparse[rng.randrange(rows)] = [rng.random()]
        return pa.array(sparse, pa.list_(pa.float64()))

    return columns(entity, indexes, **{c: cells() for c in rng.sample("xyz", rng.randint(1, 3))})


def random_query(rng):
    query = {
        "segments": rng.sample(SEGMENTS, rng.randint(1, 3)),
        "contents": rng.choice([["/**"], ["/a/**"], ["/a"], ["/a/b", "/c"]]),
        "index": rng.choice(TIMELINES),
        "fill": rng.random() < 0.6,
    }
    kind = rng.random()
    if kind < 0.55:
        start = rng.choice(TIMES)
        query["bounds"] = (start, start + rng.choice([0, 3, 15]))
    elif kind < 0.85:
        query["times"] = {s: np.array(sorted(rng.sample(TIMES, 4))) for s in query["segments"]}
    return query


def run(dataset, segments, contents, index, fill, bounds=None, times=None):
    view = dataset.filter_segments(segments).filter_contents(contents)
    frame = view.reader(index, fill_latest_at=fill, using_index_values=times)
    return frame.filter((col(index) >= bounds[0]) & (col(index) <= bounds[1])) if bounds else frame


@pytest.mark.parametrize("seed", range(8))
def test_random_queries_agree(datasets, folder, seed):
    rng = random.Random(seed)
    for segment in SEGMENTS:
        for layer in rng.sample(["base", "extra", "more"], rng.randint(1, 3)):
            chunks = [random_chunk(rng) for _ in range(rng.randint(4, 14))]
            path = folder.recording(segment, *chunks, file=f"{segment}-{layer}.rrd")
            datasets.register(path, layer_name=layer)
    assert datasets.same(lambda d: d.segment_table()).column("rerun_segment_id") == SEGMENTS

    rows = 0
    for _ in range(QUERIES):
        query = random_query(rng)
        print(query)  # pytest shows it on a failure.
        # Within bounds the SDK can drop static cells from later rows, with Rerun's server too.
        ignoring = [f"{entity}:fixed" for entity in ENTITIES] if "bounds" in query else []
        rows += len(datasets.same(lambda d, query=query: run(d, **query), ignoring=ignoring).rows)
    assert rows > QUERIES
