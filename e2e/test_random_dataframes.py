"""Seeded random datasets and queries: our dataframes, beside the stock SDK on Rerun's server."""

import random

import numpy as np
import pyarrow as pa
import pytest
import rerun as rr
from rerun.chunk import Chunk

from e2e.support.recordings import columns

ENTITIES = ["/a", "/a/b", "/a/b/c", "/d"]
SEGMENTS = ["s0", "s1", "s2"]
TIMELINES = ["frame", "tick", "step"]
TIMES = range(-10, 40)
SEGMENT_ID = "rerun_segment_id"
QUERIES = 25

VALUES = {
    "x": (pa.float64(), lambda rng: rng.random()),
    "name": (pa.string(), lambda rng: rng.choice(["", "é", "arm", "x" * 40])),
    "ok": (pa.bool_(), lambda rng: rng.choice([True, False, None])),
    "at": (pa.list_(pa.float32(), 2), lambda rng: [rng.randint(0, 9), rng.randint(0, 9)]),
    "box": (pa.struct({"id": pa.int32(), "tags": pa.list_(pa.uint8())}), lambda rng: box(rng)),
}


def box(rng):
    return {
        "id": rng.choice([None, rng.randint(0, 99)]),
        "tags": list(rng.randbytes(rng.randint(0, 3))),
    }


def random_indexes(rng, rows, timelines):
    """Times that overlap other chunks': regular, or unsorted and repeating."""
    start = rng.choice(TIMES)
    span = range(start, start + rng.choice([3, 10, 40]))
    regular = list(range(start, start + rows))
    return {
        name: regular if rng.random() < 0.3 else rng.choices(span, k=rows) for name in timelines
    }


def random_cells(rng, component, rows):
    kind, value = VALUES[component]
    cells = [rng.choice([None, [], [value(rng)], [value(rng), value(rng)]]) for _ in range(rows)]
    # One real value at least: the two differ, by design, on a column without any in a segment.
    cells[rng.randrange(rows)] = [value(rng)]
    return pa.array(cells, pa.list_(kind))


def random_chunk(rng, recursive):
    entity, kind = rng.choice(ENTITIES), rng.random()
    timelines = [] if kind < 0.08 else rng.sample(TIMELINES, rng.randint(1, 3))
    rows = rng.randint(1, 6) if timelines else 1
    indexes = random_indexes(rng, rows, timelines)
    if rng.random() < 0.2:
        flags = [recursive and rng.random() < 0.5 for _ in range(rows)]
        times = [rr.TimeColumn(name, sequence=values) for name, values in indexes.items()]
        return Chunk.from_columns(entity, times, rr.Clear.columns(is_recursive=flags))
    components = rng.sample(sorted(VALUES), rng.randint(1, 3))
    return columns(entity, indexes, **{name: random_cells(rng, name, rows) for name in components})


def anchors():
    """Give each segment static data and a chunk that spans all times.

    Where the SDK fetches no chunk it drops the rows that were asked for, and where it fetches only
    a static clear, whether there is a row of nulls depends on the other segments.
    """
    span = {name: [-50, 150] for name in TIMELINES}
    return [columns("/anchor", span, x=[[0.0], [1.0]]), columns("/anchor", {}, fixed=[[2.0]])]


def random_query(rng, entities, recursive):
    rules = [f"{rng.choice('++-')}{path}{rng.choice(['', '/**'])}" for path in entities]
    query = {
        "index": rng.choice([*TIMELINES, *TIMELINES, None]),
        "contents": [*rng.sample(["/**", *rules], rng.randint(1, 3)), "/anchor"],
        "segments": rng.sample(SEGMENTS, rng.randint(1, 3)),
        # The two differ, by design, on a recursive clear under fill.
        "fill_latest_at": not recursive and rng.random() < 0.7,
    }
    kind = rng.random()
    if query["index"] and kind < 0.3:
        start = rng.choice(TIMES)
        query |= {"start": start, "end": start + rng.choice([0, 3, 15])}
    elif query["index"] and kind < 0.45:
        query["using_index_values"] = rng.sample([*TIMES, 1000], 6)
    elif query["index"] and kind < 0.6:
        query["using_index_values"] = {s: rng.sample(TIMES, 6) for s in query["segments"][:2]}
    return query


def by_the_sdk(
    dataset,
    index,
    contents,
    segments,
    fill_latest_at,
    start=None,
    end=None,
    using_index_values=None,
):
    view = dataset.filter_segments(segments).filter_contents(contents)

    def read(**options):
        frame = view.reader(index, fill_latest_at=fill_latest_at, **options)
        rows = [row for batch in frame.collect() for row in batch.to_pylist()]
        by_key = {(row[SEGMENT_ID], row.get(index)): row for row in rows}
        assert len(by_key) == len(rows)
        return frame.schema(), by_key

    # For a part of the rows the SDK fetches fewer chunks, and can then lose static cells and the
    # times of clears. So the rows that the whole dataframe has are taken from that.
    schema, whole = read()
    rows = whole
    if isinstance(using_index_values, dict):
        _, rows = read(using_index_values={s: np.array(v) for s, v in using_index_values.items()})
    elif using_index_values:
        _, rows = read(using_index_values=np.array(using_index_values))
    keys = [key for key in sorted(rows) if start is None or start <= key[1] <= end]
    return schema, [whole.get(key, rows[key]) for key in keys]


def fields(schema):
    return {field.name: (field.type, field.nullable, field.metadata or {}) for field in schema}


@pytest.mark.parametrize("seed", range(6))
def test_dataframes_equal_the_sdks(datasets, client, name, folder, seed):
    rng, recursive = random.Random(seed), seed % 3 == 0
    entities = set()
    for segment in SEGMENTS:
        for layer in rng.sample(["base", "extra", "more"], rng.randint(1, 3)):
            chunks = [random_chunk(rng, recursive) for _ in range(rng.randint(4, 14))]
            entities |= {chunk.entity_path for chunk in chunks}
            rng.shuffle(chunks)  # So that row ids do not follow the order of the file.
            path = folder.recording(segment, *anchors(), *chunks, file=f"{segment}-{layer}.rrd")
            datasets.register(path, layer_name=layer)
    ours, rows = client.get_dataset(name), 0

    for _ in range(QUERIES):
        query = random_query(rng, sorted(entities), recursive)
        schema, expected = by_the_sdk(datasets.theirs, **query)

        table = ours.dataframe(**query)

        table.validate(full=True)
        assert fields(table.schema) == fields(schema), query
        assert table.to_pylist() == expected, query
        rows += len(expected)
    assert rows > QUERIES
