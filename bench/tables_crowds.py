"""Many processes making small writes to one table at once."""

import itertools
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from threading import Barrier
from typing import Self

import pyarrow.compute as pc

from bench.tables_clients import Client
from bench.tables_shapes import SMALL_WRITE_ROWS, Shape
from bench.timing import expect

_SECONDS = 3.0
_MARK = -1.0
# Made before the clock starts, so that the cores go to writing. A faster client makes more later.
_PREPARED_WRITES = 300


@dataclass(frozen=True)
class _Share:
    """What one process wrote, and when, by a clock that all processes share."""

    started: float
    ended: float
    writes: int
    numbers: set[int]


class Crowd:
    def __init__(self, size: int) -> None:
        self._size = size
        context = multiprocessing.get_context("spawn")
        self._manager = context.Manager()
        self._pool = ProcessPoolExecutor(size, context)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._manager.shutdown()

    def rate(self, client: Client, shape: Shape, mode: str) -> float:
        """Returns the writes a second, after checking that the table holds every one."""
        start = self._manager.Barrier(self._size, timeout=120)
        place = (type(client), client.address, client.name)
        futures = [
            self._pool.submit(_write, *place, shape, mode, member, start)
            for member in range(self._size)
        ]
        shares = [future.result() for future in futures]
        written = len(set().union(*(share.numbers for share in shares)))

        client.open()
        scores = client.scan()["score"]
        expect("the written rows", pc.sum(pc.equal(scores, _MARK)).as_py(), written)
        expect("the rows", len(scores), shape.count + (written if mode == "append" else 0))
        elapsed = max(share.ended for share in shares) - min(share.started for share in shares)
        return sum(share.writes for share in shares) / elapsed


def _write(
    kind: type[Client], address: str, name: str, shape: Shape, mode: str, me: int, start: Barrier
) -> _Share:
    client = kind(address, name)
    client.open()
    write = getattr(client, mode)
    size = start.parties
    picks = (
        list(shape.new_numbers(turn * size + me))
        if mode == "append"
        else shape.some_numbers(SMALL_WRITE_ROWS, me, turn).tolist()
        for turn in itertools.count()
    )
    batches = ((numbers, shape.rows(numbers, _MARK)) for numbers in picks)
    prepared = list(itertools.islice(batches, _PREPARED_WRITES))
    written = []

    start.wait()
    started = time.monotonic()
    for numbers, rows in itertools.chain(prepared, batches):
        write(rows)
        written.append(numbers)
        if time.monotonic() > started + _SECONDS:
            break
    return _Share(started, time.monotonic(), len(written), set().union(*written))
