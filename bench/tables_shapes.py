"""Seeded rows of two shapes: many narrow ones, and fewer wide ones with string keys."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Numbers = Sequence[int] | NDArray[np.int64]

SMALL_WRITE_ROWS = 10
_BATCH_BYTES = 10_000_000
_KINDS = pa.array([f"kind-{number}" for number in range(1_000)])


@dataclass(frozen=True)
class Shape:
    """Rows are numbered from 0. Each has the key `id`, a `kind`, a `score` and a payload."""

    title: str
    count: int
    keys: Callable[[Numbers], pa.Array]
    payload: Callable[[np.random.Generator, int], dict[str, pa.Array]]

    def rows(self, numbers: Numbers, score: float | None = None) -> pa.RecordBatch:
        random, count = np.random.default_rng(numbers[0]), len(numbers)
        batch = pa.record_batch(
            {
                "id": self.keys(numbers),
                "kind": _KINDS.take(random.integers(len(_KINDS), size=count)),
                "score": random.random(count) if score is None else np.full(count, score),
                **self.payload(random, count),
            }
        )
        key = batch.schema.field("id").with_metadata({"rerun:is_table_index": "true"})
        return pa.record_batch(batch.columns, schema=batch.schema.set(0, key))

    def some_numbers(self, count: int, *seed: int) -> NDArray[np.int64]:
        """Distinct rows of the loaded table, at random."""
        return np.random.default_rng(seed).choice(self.count, count, replace=False)

    def new_numbers(self, write: int) -> range:
        """The rows of a small write that no other has, and the loaded table lacks."""
        first = self.count + write * SMALL_WRITE_ROWS
        return range(first, first + SMALL_WRITE_ROWS)

    def batches(self, count: int) -> Iterator[pa.RecordBatch]:
        step = _BATCH_BYTES // self.row_bytes
        for first in range(0, count, step):
            yield self.rows(np.arange(first, min(first + step, count)))

    @functools.cached_property
    def row_bytes(self) -> int:
        return int(self.rows(range(100)).nbytes // 100)


@functools.cache
def loaded(shape: Shape) -> pa.Table:
    """The table that every job starts from."""
    return pa.Table.from_batches(shape.batches(shape.count))


def _integers(numbers: Numbers) -> pa.Array:
    return pa.array(np.asarray(numbers, np.int64))


def _scattered_strings(numbers: Numbers) -> pa.Array:
    """As unordered as UUIDs. Multiplying by an odd number keeps them distinct."""
    scattered = np.asarray(numbers, np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return pa.array([f"clip/{number:016x}" for number in scattered.tolist()])


def _vectors(random: np.random.Generator, count: int, width: int) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(random.random(count * width, np.float32), width)


def _narrow(random: np.random.Generator, count: int) -> dict[str, pa.Array]:
    return {"vector": _vectors(random, count, 32)}


def _wide(random: np.random.Generator, count: int) -> dict[str, pa.Array]:
    offsets = np.concatenate([[0], random.integers(200, 1_800, count).cumsum()]).astype(np.int32)
    letters = random.integers(ord("a"), ord("z"), offsets[-1], np.uint8)
    return {
        "caption": pa.StringArray.from_buffers(count, pa.py_buffer(offsets), pa.py_buffer(letters)),
        "vector": _vectors(random, count, 256),
        **{f"metric_{number}": pa.array(random.random(count)) for number in range(40)},
    }


NARROW = Shape("a million narrow rows", 1_000_000, _integers, _narrow)
WIDE = Shape("100,000 wide rows with string keys", 100_000, _scattered_strings, _wide)
