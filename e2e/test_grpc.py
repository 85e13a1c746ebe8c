"""The parts of Rerun's protocol that the SDK does not show, by raw gRPC."""

import queue
import uuid
from concurrent.futures import ThreadPoolExecutor

import grpc
import pyarrow as pa
import pytest

from e2e.support.recordings import urls
from e2e.support.settings import MIB
from e2e.support.waiting import PATIENCE_SECONDS, until
from e2e.support.wire import SERVICE, message, to_batch, to_table

SEGMENT = {"value": "a"}


def test_the_server_advertises_what_reruns_does(wire):
    reply = wire.call("WhoAmI")

    assert (reply.can_read, reply.can_write, reply.protocol_level) == (True, True, 3)
    assert set(reply.capabilities.values) >= {
        "dataset:find_chunks",
        "catalog:write:segment_id_override",
        "catalog:write:register:file",
        "catalog:write:staging",
    }


def test_the_bandwidth_test_sends_the_bytes_asked_for_up_to_a_limit(wire):
    replies = wire.stream("DoBandwidthTest", size_bytes=3 * MIB + 1)

    assert sum(len(reply.payload) for reply in replies) == 3 * MIB + 1
    assert wire.refusal("DoBandwidthTest", size_bytes=33 * MIB) == "INVALID_ARGUMENT"


@pytest.mark.parametrize("rpc", ["SearchDataset", "CreateIndex"])
def test_an_unserved_call_names_itself(wire, rpc):
    with pytest.raises(grpc.RpcError) as caught:
        wire.channel.unary_unary(f"{SERVICE}/{rpc}")(b"", timeout=PATIENCE_SECONDS)

    assert caught.value.code() == grpc.StatusCode.UNIMPLEMENTED
    assert rpc in caught.value.details()


def test_a_call_about_a_dataset_must_name_one(wire):
    assert wire.refusal("GetSegmentProperties", segments=[SEGMENT]) == "INVALID_ARGUMENT"


def test_watchers_hear_of_created_and_deleted_entries(wire, catalog, name):
    notices = queue.SimpleQueue()

    def listen(stream):
        for notice in stream:
            kind = "created" if notice.HasField("created") else "deleted"
            tuid = getattr(notice, kind).entry.id
            notices.put((kind, f"{tuid.nanos:016X}{tuid.counter:016x}"))

    def subscribed():
        catalog.create_dataset(f"{name}-{uuid.uuid4().hex}")
        return not notices.empty()

    stream = wire.stream("WatchEvents")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(listen, stream)
        try:
            until(subscribed, "the first notice")
            dataset = catalog.create_dataset(name)
            dataset.set_name(f"{name}-new")
            dataset.delete()
            heard = []
            while ("deleted", str(dataset.id)) not in heard:
                heard.append(notices.get(timeout=PATIENCE_SECONDS))
        finally:
            stream.cancel()

    since_creation = heard[heard.index(("created", str(dataset.id))) :]
    assert [kind for kind, _ in since_creation] == ["created", "deleted"]


@pytest.mark.parametrize("rpc", ["QueryTasks", "QueryTasksOnCompletion"])
def test_tasks_report_their_outcome(wire, dataset, folder, rpc):
    def register():
        source = {"url": path.as_uri(), "format": 1}
        rows = wire.table(
            "RegisterWithDataset", dataset, sources=[source], on_duplicate="DUPLICATE_ERROR"
        )
        return [{"value": task} for task in rows["rerun_task_id"].to_pylist()]

    path = folder.episode("a")
    first, duplicate = register(), register()
    wire.call("CancelTasks", tasks=first)

    [succeeded] = wire.table(rpc, tasks=first).to_pylist()
    [failed] = wire.table(rpc, tasks=duplicate).to_pylist()
    assert (succeeded["exec_status"], failed["exec_status"]) == ("success", "failed")
    assert "already exists" in failed["msgs"]


@pytest.mark.parametrize("rpc", ["QueryTasks", "QueryTasksOnCompletion"])
def test_an_unknown_task_is_no_success(wire, rpc):
    [task] = wire.table(rpc, tasks=[{"value": "task_nosuch"}]).to_pylist()

    assert (task["task_id"], task["exec_status"]) == ("task_nosuch", "failed")


def test_segment_properties_are_compared_and_set(wire, dataset):
    def setting(value, revision):
        batch = to_batch(pa.table({"property:note": [[value]]}))
        return {"segment": SEGMENT, "batch": batch, "revision": revision}

    def stored():
        replies = wire.stream("GetSegmentProperties", dataset, segments=[SEGMENT, {"value": "b"}])
        found = [segment for reply in replies for segment in reply.segments]
        return [(to_table([one])["property:note"].to_pylist(), one.revision) for one in found]

    def delete(revision):
        deletion = {"segment": SEGMENT, "expected_revision": revision}
        wire.call("DeleteSegmentProperties", dataset, deletions=[deletion])

    first = wire.call("SetSegmentProperties", dataset, **setting("one", 0)).revision
    second = wire.call("SetSegmentProperties", dataset, **setting("two", first)).revision
    for stale in (0, first):
        refusal = wire.refusal("SetSegmentProperties", dataset, **setting("three", stale))
        assert refusal == "FAILED_PRECONDITION"
    delete(first)
    assert stored() == [([["two"]], second)]

    delete(second)
    assert stored() == []


@pytest.mark.parametrize(
    "query",
    [
        {"timeline": "nosuch"},
        {"timeline": "frame", "start": 5, "end": 1},
        {"timeline": "frame", "fill": "FILL_LATEST_AT"},
    ],
)
def test_a_bad_range_is_refused(wire, dataset, folder, query):
    dataset.register(urls(folder.episode("a"))).wait()
    query = {"segments": {"all": {}}, "fill": "FILL_NONE", **query}

    refusal = wire.refusal("FindChunks", dataset, contents={"all": {}}, range=query)

    assert refusal == "INVALID_ARGUMENT"


def with_key(chunks, key):
    position = chunks.schema.get_field_index("chunk_key")
    column = pa.array([key], pa.binary())
    return [to_batch(chunks.set_column(position, chunks.field(position), column))]


def test_a_chunk_key_reaches_only_registered_chunks(wire, dataset, folder):
    registered, private = folder.episode("a"), folder.episode("private")
    dataset.register(urls(registered)).wait()
    chunks = wire.chunks(dataset)
    [key] = chunks["chunk_key"].to_pylist()
    [genuine] = wire.stream("FetchChunks", batches=with_key(chunks, key))
    assert genuine.ByteSize() > 0

    def direct_key(path, offset, length):
        span = {"url": path.as_uri(), "offset": offset, "length": length}
        fields = {"id": {"nanos": 1, "counter": 1}, "format": 1, "span": span}
        return message("DirectChunkKey")(**fields).SerializeToString()

    forgeries = [
        b"",
        b"\xff" * 40,
        key[: len(key) // 2],
        private.as_uri().encode(),
        direct_key(private, 0, private.stat().st_size),
        direct_key(registered, 0, 12),
    ]
    for forgery in forgeries:
        refusal = wire.refusal("FetchChunks", batches=with_key(chunks, forgery))
        assert refusal in {"INVALID_ARGUMENT", "NOT_FOUND"}, forgery


def test_an_altered_chunk_key_gives_the_same_chunk_or_nothing(wire, dataset, folder):
    dataset.register(urls(folder.episode("a"))).wait()
    chunks = wire.chunks(dataset)
    [key] = chunks["chunk_key"].to_pylist()
    [genuine] = wire.stream("FetchChunks", batches=with_key(chunks, key))

    def fetch(altered):
        try:
            [reply] = wire.stream("FetchChunks", batches=with_key(chunks, altered))
        except grpc.RpcError as error:
            return error.code().name
        # Not the bytes: a key may hold the segment id, which the reply repeats.
        return "same" if reply.ByteSize() == genuine.ByteSize() else "other bytes"

    results = {fetch(key[:i] + bytes([key[i] ^ 0x40]) + key[i + 1 :]) for i in range(len(key))}

    assert results <= {"INVALID_ARGUMENT", "NOT_FOUND", "same"}
    assert results != {"same"}
