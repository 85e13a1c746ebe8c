"""Recordings and Sediment's own storage on a real S3 server, with 20 ms added to each request."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from rerun.catalog import CatalogClient

from bench.episodes import CLIPS, Episodes
from bench.report import Table, note
from bench.run import Run
from bench.slow_link import SlowLink
from bench.timing import expect, seconds
from harness.s3 import S3
from harness.servers import Sediment

DELAY_SECONDS = 0.020
BATCH = 1_000
# More than two of the intervals at which the server merges packs.
QUIET_SECONDS = 12

REGISTER = "Register 1,000 files"
AT_ONCE = "First segment table after a restart: 10,000 registered at once"
ONE_BY_ONE = "First segment table after a restart: 10,000 registered one by one"

# The seconds that a call took, and the requests that it made.
Sample = tuple[float, int]


def measure(run: Run) -> None:
    if not run.wants(REGISTER, AT_ONCE, ONE_BY_ONE):
        return
    clips = run.episodes(CLIPS)
    batches = CLIPS.count // BATCH
    if not run.wants(AT_ONCE, ONE_BY_ONE):
        batches = min(batches, run.repeats + 1)
    table = Table("S3, 20 ms away", "Call", "Seconds", "S3 requests")
    with S3(run.scratch / "s3") as store, SlowLink(store.endpoint) as link:
        urls = _upload(store, clips, batches * BATCH)
        prefix = f"s3://{store.bucket}/clips/"
        env = {**store.env(), "SEDIMENT_S3_ENDPOINT": link.endpoint}
        storage = ["--storage", f"s3://{store.bucket}/sediment"]
        with Sediment(run.scratch / "sediment", storage, env) as server:
            if run.wants(REGISTER):
                samples = [
                    _register(server, link, f"batch_{number}", f"{prefix}{number % batches}/")
                    for number in range(run.repeats + 1)
                ]
                _report(table, f"{REGISTER}: the server's first", samples[:1])
                _report(table, f"{REGISTER}: warm", samples[1:], most_seconds=3)
            for row, name, requests in (
                (AT_ONCE, "at_once", [urls]),
                (ONE_BY_ONE, "one_by_one", [[url] for url in urls]),
            ):
                if run.wants(row):
                    _fill(server, link, name, requests)
                    samples = [_first_table(server, link, name) for _ in range(run.repeats)]
                    _report(table, row, samples, most_seconds=1)


def _upload(store: S3, clips: Episodes, count: int) -> list[str]:
    def put(number: int) -> str:
        path = clips.path(number)
        return store.put(f"clips/{number // BATCH}/{path.name}", path)

    note(f"Putting {count:,} files on S3")
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(put, range(count)))


def _register(server: Sediment, link: SlowLink, name: str, prefix: str) -> Sample:
    client = CatalogClient(server.url)
    dataset = client.create_dataset(name)
    sample = _sample(link, lambda: dataset.register_prefix(prefix).wait())
    expect("the number of segments", len(dataset.segment_ids()), BATCH)
    return sample


def _fill(server: Sediment, link: SlowLink, name: str, requests: list[list[str]]) -> None:
    """Sends each request after the last one's outcome, so that no two of them share a pack."""
    note(f"Registering {name}, then waiting for maintenance to finish")
    link.delay_seconds.value = 0
    client = CatalogClient(server.url)
    dataset = client.create_dataset(name)
    for urls in requests:
        dataset.register(urls).wait()
    for _ in range(10):
        before = link.requests.value
        time.sleep(QUIET_SECONDS)
        if link.requests.value == before:
            return
    note("The server is still using S3. Measuring anyway.")


def _first_table(server: Sediment, link: SlowLink, name: str) -> Sample:
    server.stop()
    link.delay_seconds.value = DELAY_SECONDS
    server.start()
    client = CatalogClient(server.url)
    dataset = client.get_dataset(name)

    def read() -> None:
        rows = dataset.segment_table().to_arrow_table().num_rows
        expect("the number of segments", rows, CLIPS.count)

    return _sample(link, read)


def _sample(link: SlowLink, call: Callable[[], object]) -> Sample:
    link.delay_seconds.value = DELAY_SECONDS
    before = link.requests.value
    return seconds(call), link.requests.value - before


def _report(table: Table, row: str, samples: list[Sample], most_seconds: int | None = None) -> None:
    elapsed = median(sample[0] for sample in samples)
    table.row(
        row,
        f"{elapsed:.2f}",
        f"{median(sample[1] for sample in samples):,.0f}",
        target="" if most_seconds is None else f"under {most_seconds} s",
        met=most_seconds is None or elapsed < most_seconds,
    )
