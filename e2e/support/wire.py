"""Raw gRPC, for what the SDK cannot send. The messages are compiled from the project's schemas."""

import functools
import tempfile
from importlib.resources import files
from pathlib import Path

import grpc
import pyarrow as pa
import pytest
from google.protobuf import descriptor_pb2, message_factory
from grpc_tools import protoc

from e2e.support.waiting import PATIENCE_SECONDS
from harness.process import ROOT

SERVICE = "/rerun.cloud.v1alpha1.RerunCloudService"
_EMPTY = "google.protobuf.Empty"

# The request and the reply of each call that the tests make.
_MESSAGES = {
    "AbortMultipartUpload": ("FinishUploadRequest", _EMPTY),
    "CancelTasks": ("TasksRequest", _EMPTY),
    "CompleteMultipartUpload": ("FinishUploadRequest", _EMPTY),
    "DeleteSegmentProperties": ("DeletePropertiesRequest", _EMPTY),
    "DoBandwidthTest": ("BandwidthRequest", "BandwidthReply"),
    "FetchChunks": ("FetchChunksRequest", _EMPTY),
    "FindChunks": ("FindChunksRequest", "BatchReply"),
    "FindEntries": ("FindEntriesRequest", "EntriesReply"),
    "GetMultipartUploadPartGrants": ("PartGrantsRequest", "PartGrantsReply"),
    "GetSegmentProperties": ("SegmentList", "PropertiesReply"),
    "GetWriteAccessGrant": ("GrantRequest", "GrantReply"),
    "QueryTasks": ("TasksRequest", "BatchReply"),
    "QueryTasksOnCompletion": ("TasksRequest", "BatchReply"),
    "RegisterWithDataset": ("RegisterRequest", "BatchReply"),
    "SetSegmentProperties": ("SegmentProperties", "RevisionReply"),
    "WatchEvents": (_EMPTY, "EntryNotice"),
    "WhoAmI": (_EMPTY, "WhoAmIReply"),
}


@functools.cache
def _classes():
    schemas = ROOT / "schemas/src/main/protobuf"
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "descriptors"
        includes = [f"-I{schemas}", f"-I{files('grpc_tools') / '_proto'}"]
        sources = [str(path) for path in schemas.glob("rerun/*.proto")]
        assert protoc.main(["protoc", *includes, "--include_imports", f"-o{output}", *sources]) == 0
        descriptors = descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes())
    classes = message_factory.GetMessages(descriptors.file)
    return {name.removeprefix("sediment.rerun."): cls for name, cls in classes.items()}


def message(name):
    return _classes()[name]


def to_batch(table):
    """The fields of an ArrowBatch message."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table.combine_chunks())
    ipc = sink.getvalue().to_pybytes()
    return {"encoder": 1, "ipc": ipc, "compression": 1, "uncompressed_bytes": len(ipc)}


def to_table(replies):
    """The rows of messages that each hold an ArrowBatch."""
    tables = []
    for batch in (reply.batch for reply in replies):
        compressed = batch.compression == 2
        ipc = pa.decompress(batch.ipc, batch.uncompressed_bytes, "lz4_raw") if compressed else None
        tables.append(pa.ipc.open_stream(ipc or batch.ipc).read_all())
    return pa.concat_tables(tables)


class Wire:
    def __init__(self, server):
        target = server.http.removeprefix("http://")
        options = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]
        self.channel = grpc.insecure_channel(target, options)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.channel.close()

    def stream(self, rpc, dataset=None, **fields):
        """Starts a call. On the wire a single reply is a stream of one."""
        request, reply = map(message, _MESSAGES[rpc])
        call = self.channel.unary_stream(
            f"{SERVICE}/{rpc}", request.SerializeToString, reply.FromString
        )
        metadata = [] if dataset is None else [("x-rerun-entry-id", str(dataset.id))]
        return call(request(**fields), metadata=metadata, timeout=PATIENCE_SECONDS)

    def call(self, rpc, dataset=None, **fields):
        [reply] = self.stream(rpc, dataset, **fields)
        return reply

    def table(self, rpc, dataset=None, **fields):
        return to_table(self.stream(rpc, dataset, **fields))

    def refusal(self, rpc, dataset=None, **fields):
        """Checks that the call fails with no reply, and returns the name of its status."""
        with pytest.raises(grpc.RpcError) as caught:
            next(self.stream(rpc, dataset, **fields))
        return caught.value.code().name

    def write_table(self, table, writes):
        """Starts a stream of (mode, batch) pairs, and returns its future."""
        request = message("WriteTableRequest")
        call = self.channel.stream_unary(f"{SERVICE}/WriteTable", request.SerializeToString)
        requests = (request(batch=to_batch(pa.table(batch)), mode=mode) for mode, batch in writes)
        metadata = [("x-rerun-entry-id", str(table.id))]
        return call.future(requests, metadata=metadata, timeout=PATIENCE_SECONDS)

    def chunks(self, dataset):
        """Describes every chunk of a dataset that has the timeline `frame`."""
        everything = {"timeline": "frame", "segments": {"all": {}}, "fill": "FILL_NONE"}
        options = {"contents": {"all": {}}, "direct_urls": "DIRECT_URLS_SIGNED"}
        return self.table("FindChunks", dataset, range=everything, **options)
