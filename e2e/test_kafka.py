"""Requests from Kafka producers, with Confluent's stock Python client."""

import json
import uuid

import pytest
from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

from e2e.support.reading import layers, series
from e2e.support.recordings import urls
from e2e.support.rest import ok
from e2e.support.waiting import PATIENCE_SECONDS, until

REQUESTS = "sediment.requests"


class Topic:
    """Reads a topic's committed records from its start."""

    def __init__(self, server, name):
        self.name = name
        self._records = []
        self._consumer = Consumer(
            {
                "bootstrap.servers": server.kafka,
                "group.id": f"e2e-{uuid.uuid4().hex}",
                "isolation.level": "read_committed",
                "enable.auto.commit": False,
            }
        )
        partitions = self._consumer.list_topics(name, PATIENCE_SECONDS).topics[name].partitions
        self._consumer.assign([TopicPartition(name, p, OFFSET_BEGINNING) for p in partitions])

    def wait_for(self, matches, count=1):
        def found():
            for record in self._consumer.consume(10_000, 0.05):
                assert record.error() is None
                self._records.append(record)
            matching = [record for record in self._records if matches(record)]
            return matching if len(matching) >= count else None

        return until(found, f"a record on {self.name}")

    def close(self):
        self._consumer.close()


class Fleet:
    """A producer of requests that reads their outcomes."""

    def __init__(self, server):
        self.registry = SchemaRegistryClient({"url": f"{server.http}/schema-registry"})
        self.events = Topic(server, "sediment.events")
        self.dead_letters = Topic(server, "sediment.dead-letters")
        self._outcomes = Topic(server, "sediment.outcomes")
        self._producer = Producer({"bootstrap.servers": server.kafka, "enable.idempotence": True})
        self._deserializer = AvroDeserializer(self.registry)

    def send(self, *requests, key=None):
        """Sends bytes as they are and anything else as JSON, all to one partition."""
        reports = []
        for request in requests:
            value = request if isinstance(request, bytes) else json.dumps(request).encode()
            self._producer.produce(
                REQUESTS, value, key, partition=0, on_delivery=lambda *r: reports.append(r)
            )
        assert self._producer.flush(PATIENCE_SECONDS) == 0
        assert [error for error, _ in reports] == [None] * len(requests)
        return [record for _, record in reports]

    def decode(self, record):
        context = SerializationContext(record.topic(), MessageField.VALUE)
        return self._deserializer(record.value(), context)

    def outcomes(self, request, count):
        records = self._outcomes.wait_for(lambda record: record.key() == request.encode(), count)
        return [self.decode(record) for record in records]

    def outcome(self, request):
        return self.outcomes(request, 1)[0]

    def close(self):
        for topic in (self.events, self.dead_letters, self._outcomes):
            topic.close()


@pytest.fixture(scope="module")
def fleet(sediment):
    client = Fleet(sediment)
    yield client
    client.close()


def registration(request, dataset, *paths, **options):
    return {"id": request, "register": {"dataset": dataset, "urls": urls(*paths), **options}}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"auto.register.schemas": False},
        {"auto.register.schemas": False, "use.latest.version": True},
    ],
    ids=["registering the schema", "looking it up", "taking the latest"],
)
def test_avro_requests_create_register_and_unregister(fleet, catalog, folder, name, settings):
    schema = fleet.registry.get_latest_version(f"{REQUESTS}-value").schema.schema_str
    serializer = AvroSerializer(fleet.registry, schema, conf=settings)
    paths = folder.episode("a"), folder.episode("b")
    requests = [
        {"id": f"{name}-1", "create": {"dataset": name}},
        registration(f"{name}-2", name, *paths, layer="raw", on_duplicate="skip"),
        {"id": f"{name}-3", "unregister": {"dataset": name, "segments": ["a"]}},
    ]

    context = SerializationContext(REQUESTS, MessageField.VALUE)
    fleet.send(*(serializer(request, context) for request in requests))

    outcomes = [fleet.outcome(request["id"]) for request in requests]
    summary = [(o["error"], o["version"], o["registered"], o["removed"]) for o in outcomes]
    assert summary == [(None, 0, 0, 0), (None, 1, 2, 0), (None, 2, 0, 1)]
    dataset = catalog.get_dataset(name)
    assert {outcome["entry"] for outcome in outcomes} == {str(dataset.id)}
    assert layers(dataset) == {"b": ["raw"]}


def test_a_json_registration_creates_its_dataset(fleet, catalog, rest, folder, name):
    fleet.send(registration(name, name, folder.episode("a")))

    outcome = fleet.outcome(name)

    assert (outcome["request"], outcome["error"], outcome["registered"]) == (name, None, 1)
    assert ok(rest.get(f"/requests/{name}"))["registered"] == 1
    assert layers(catalog.get_dataset(name)) == {"a": ["base"]}


def test_requests_for_a_dataset_apply_in_order(fleet, dataset, folder, name):
    requests = []
    for turn in range(10):
        # Files that must be scanned take longer to inspect, and must still keep their place.
        slow = folder.footerless(f"slow{turn}", range(100))
        quick = folder.episode(f"slow{turn}", [turn], file=f"quick{turn}.rrd")
        requests += [
            registration(f"{name}-{turn}a", name, slow),
            {"id": f"{name}-{turn}b", "unregister": {"dataset": name, "segments": [slow.stem]}},
            registration(f"{name}-{turn}c", name, quick),
        ]

    fleet.send(*requests)

    assert [fleet.outcome(request["id"])["version"] for request in requests] == list(range(1, 31))
    assert series(dataset) == {f"slow{turn}": [turn] for turn in range(10)}


def test_a_redelivered_request_gets_its_first_outcome(fleet, rest, folder, name):
    request = registration(name, name, folder.episode("a"), on_duplicate="replace")
    fleet.send(request, request)
    fleet.outcome(name)

    fleet.send(request)

    first, *others = fleet.outcomes(name, 3)
    assert others == [first, first]
    assert rest.entry(name)["version"] == 1


def test_failures_are_reported(fleet, rest, folder, name):
    path = folder.episode("a")

    fleet.send(
        registration(f"{name}-1", name, path),
        registration(f"{name}-2", name, path, folder.episode("b")),
        registration(f"{name}-3", name, folder.episode("c"), folder.file("gone.rrd")),
    )

    [duplicate] = fleet.outcome(f"{name}-2")["failures"]
    assert (duplicate["segment"], duplicate["error"]["code"]) == ("a", "ALREADY_EXISTS")
    missing = fleet.outcome(f"{name}-3")["error"]
    assert missing["code"] == "NOT_FOUND"
    assert "gone.rrd" in missing["message"]
    assert rest.segments(name) == ["a", "b"]


MALFORMED = {
    "no action": lambda name: {"id": name},
    "two actions": lambda name: {
        "id": name,
        "create": {"dataset": name},
        "unregister": {"dataset": name, "layers": ["base"]},
    },
    "a wrong type": lambda name: {"id": name, "register": {"dataset": name, "urls": 7}},
    "no id": lambda name: {"create": {"dataset": name}},
    "not JSON": lambda name: f"{{{name}".encode(),
    "not text": lambda name: b"\xff\xfe" + name.encode(),
    "an unknown schema": lambda name: b"\x00\x7f\xff\xff\xff" + name.encode(),
}


@pytest.mark.parametrize("case", MALFORMED)
def test_a_malformed_request_is_rejected_and_the_next_goes_through(fleet, name, case):
    request = MALFORMED[case](name)
    has_id = isinstance(request, dict) and "id" in request

    good = {"id": f"{name}-good", "create": {"dataset": name}}
    bad, _ = fleet.send(request, good, key=name)

    named = name if has_id else f"{REQUESTS}-{bad.partition()}-{bad.offset()}"
    assert fleet.outcome(named)["error"]["code"] == "INVALID"
    assert fleet.outcome(good["id"])["error"] is None
    assert len(fleet.dead_letters.wait_for(lambda record: record.value() == bad.value())) == 1


def test_events_can_be_followed(fleet, rest, folder, name):
    ok(rest.register(name, folder.episode(f"{name}-segment"), key=f"{name}-request"))

    [record, *_] = fleet.events.wait_for(lambda r: f"{name}-segment".encode() in r.value())

    assert fleet.decode(record)["origin"]["request"] == f"{name}-request"
