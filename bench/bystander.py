"""Another client, which keeps making a small read while the benchmark loads the server."""

import multiprocessing
import time
from multiprocessing.connection import Connection
from typing import Self

from rerun.catalog import CatalogClient

from bench.timing import seconds


class Bystander:
    """A process of its own, so that its `latencies_ms` owe nothing to the interpreter lock."""

    def __init__(self, url: str, dataset: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.latencies_ms: list[float] = []
        self._pipe, self._far_end = context.Pipe()
        self._process = context.Process(
            target=_keep_reading, args=(url, dataset, self._far_end), daemon=True
        )

    def __enter__(self) -> Self:
        self._process.start()
        # With this copy closed, a reader that fails is an EOFError here instead of a hang.
        self._far_end.close()
        self._pipe.recv()
        return self

    def __exit__(self, *_: object) -> None:
        self._pipe.send("stop")
        self.latencies_ms = self._pipe.recv()
        self._process.join()


def _keep_reading(url: str, name: str, pipe: Connection) -> None:
    client = CatalogClient(url)
    dataset = client.get_dataset(name)

    def read() -> None:
        dataset.filter_contents("/signal/0").reader("frame").to_arrow_table()

    read()
    pipe.send("ready")
    latencies_ms = [seconds(read) * 1000]
    while not pipe.poll():
        time.sleep(0.1)
        latencies_ms.append(seconds(read) * 1000)
    pipe.send(latencies_ms)
