"""A backlog of single-file JSON requests from a Kafka producer, worked off without a pause."""

import json
import time
from itertools import pairwise

from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition
from rerun.catalog import CatalogClient

from bench.episodes import CLIPS, Episodes
from bench.report import Table, figure
from bench.run import Run
from bench.timing import expect
from bench.usage import Usage
from harness.servers import Sediment

TARGET_PER_SECOND = 1_000
PATIENCE_SECONDS = 60
OUTCOMES = "sediment.outcomes"

SUSTAINED = "Sustained, from a cold start"
SLOWEST = "The slowest 10,000 in a row"


def measure(run: Run) -> None:
    if not run.wants(SUSTAINED, SLOWEST):
        return
    clips = run.episodes(CLIPS)
    datasets = [f"fleet_{number}" for number in range(run.repeats)]
    total = len(datasets) * CLIPS.count
    with Sediment(run.scratch / "sediment") as server:
        usage = Usage(server)
        cpu_before = usage.cpu_seconds()
        marks = _register(server, clips, datasets)
        cpu_ms = (usage.cpu_seconds() - cpu_before) * 1000
        client = CatalogClient(server.url)
        for name in datasets:
            expect(f"the size of {name}", len(client.get_dataset(name).segment_ids()), CLIPS.count)

    table = Table("Kafka producers", "Requests", "Registered a second", "Server CPU ms for each")
    rate = total / (marks[-1] - marks[0])
    table.row(
        f"{SUSTAINED}: {total:,}",
        figure(rate),
        figure(cpu_ms / total),
        target=f"{TARGET_PER_SECOND:,}",
        met=rate >= TARGET_PER_SECOND,
    )
    table.row(SLOWEST, figure(CLIPS.count / max(b - a for a, b in pairwise(marks))), "")


def _register(server: Sediment, clips: Episodes, datasets: list[str]) -> list[float]:
    """Returns the time of the first request, and of each 10,000th outcome."""
    requests = [
        json.dumps({"id": f"{name}-{number}", "register": {"dataset": name, "urls": [url]}})
        for name in datasets
        for number, url in enumerate(clips.urls(CLIPS.count))
    ]
    common = {"bootstrap.servers": server.kafka, "enable.metrics.push": False}
    producer = Producer(
        {**common, "enable.idempotence": True, "queue.buffering.max.messages": len(requests)}
    )
    consumer = Consumer(
        {
            **common,
            "group.id": "bench",
            "enable.auto.commit": False,
            "isolation.level": "read_committed",
        }
    )
    try:
        partitions = consumer.list_topics(OUTCOMES, PATIENCE_SECONDS).topics[OUTCOMES].partitions
        consumer.assign([TopicPartition(OUTCOMES, each, OFFSET_BEGINNING) for each in partitions])
        producer.list_topics("sediment.requests", PATIENCE_SECONDS)
        start = time.perf_counter()
        for request in requests:
            producer.produce("sediment.requests", request.encode())
        marks = [start, *_await_outcomes(consumer, len(requests))]
        expect("the number of unsent requests", producer.flush(PATIENCE_SECONDS), 0)
        return marks
    finally:
        consumer.close()


def _await_outcomes(consumer: Consumer, total: int) -> list[float]:
    answered: set[object] = set()
    marks: list[float] = []
    while len(answered) < total:
        outcome = consumer.poll(PATIENCE_SECONDS)
        if outcome is None or outcome.error():
            cause = "no more came" if outcome is None else outcome.error()
            raise RuntimeError(f"After {len(answered):,} of {total:,} outcomes: {cause}.")
        answered.add(outcome.key())
        if len(answered) == (len(marks) + 1) * CLIPS.count:
            marks.append(time.perf_counter())
    return marks
