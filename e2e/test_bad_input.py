"""Files that cannot be registered: the error names the file and the cause, and nothing changes."""

import re
import struct

import pyarrow as pa
import pytest
from rerun.catalog import NotFoundError

from e2e.support.reading import series
from e2e.support.recordings import columns, urls
from e2e.support.rest import ok, problem

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 4096\n" % (
    b"0" * 64
)
# How SDK 0.22.1 starts a file: the magic, its version, LZ4, MessagePack, then a first message.
RELEASE_0_22 = b"RRF2\x00\x16\x01\x00\x01\x01\x00\x00" + struct.pack("<II", 246, 249) + bytes(246)
FILE_HEADER_BYTES = 12


def with_a_huge_length(folder):
    header = folder.footerless("bad").read_bytes()[:FILE_HEADER_BYTES]
    return folder.file("bad.rrd", header + struct.pack("<QQ", 2, 1 << 60) + bytes(64))


def with_a_damaged_footer(folder):
    content = bytearray(folder.episode("bad").read_bytes())
    content[-100] ^= 0xFF
    return folder.file("bad.rrd", content)


def with_a_changing_type(folder):
    number = columns("/x", {"frame": [0]}, reading=pa.array([1], pa.int32()))
    return folder.recording("bad", number, columns("/x", {"frame": [1]}, reading=["one"]))


# How to make each file, and a pattern for its cause.
BAD_FILES = {
    "empty": (lambda folder: folder.file("bad.rrd", b""), r"empty"),
    "foreign": (lambda folder: folder.file("bad.rrd", b"\x89PNG\r\n" + bytes(90)), r"not an? "),
    "Git LFS pointer": (lambda folder: folder.file("bad.rrd", LFS_POINTER), r"LFS"),
    "before 0.23": (lambda folder: folder.file("bad.rrd", RELEASE_0_22), r"0\.22\.1"),
    "truncated": (lambda folder: folder.truncated("bad"), r"salvage"),
    "huge length": (with_a_huge_length, r"truncated|cut |damaged|corrupt"),
    "damaged footer": (with_a_damaged_footer, r"footer"),
    "changing type": (with_a_changing_type, r"/x:reading"),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_bad_file_refuses_the_whole_request(dataset, rest, folder, name, case):
    make, cause = BAD_FILES[case]
    dataset.register(urls(folder.episode("a"))).wait()
    sources = [folder.episode("b"), make(folder)]

    with rest.unchanged(name):
        detail = problem(rest.register(name, *sources), 400, "INVALID")
        with pytest.raises(ValueError, match=r"bad\.rrd") as caught:
            dataset.register(urls(*sources)).wait()

    assert "bad.rrd" in detail
    assert re.search(cause, detail), detail
    assert re.search(cause, str(caught.value))


def test_a_missing_file(dataset, rest, folder, name):
    sources = [folder.episode("a"), folder.file("gone.rrd")]

    with rest.unchanged(name):
        assert "gone.rrd" in problem(rest.register(name, *sources), 404, "NOT_FOUND")
        with pytest.raises(NotFoundError, match=r"gone\.rrd"):
            dataset.register(urls(*sources))


def test_a_refused_request_creates_no_dataset(rest, folder, name):
    problem(rest.register(name, folder.file("bad.rrd", b"")), 400, "INVALID")

    problem(rest.get(f"/entries/{name}"), 404, "NOT_FOUND")


def test_a_schema_conflict_names_the_file_and_the_column(dataset, rest, folder, name):
    dataset.register(urls(folder.recording("a", columns("/x", {}, reading=[1])))).wait()
    other = folder.recording("b", columns("/x", {}, reading=["one"]), file="other.rrd")

    with rest.unchanged(name):
        [source] = ok(rest.register(name, other))["sources"]
        with pytest.raises(ValueError, match="/x:reading") as caught:
            dataset.register(urls(other)).wait()

    assert "other.rrd" in str(caught.value)
    assert (source["status"], source["error"]["code"]) == ("failed", "CONFLICT")
    assert "/x:reading" in source["error"]["detail"]


def test_salvage_takes_the_whole_messages_and_says_so(dataset, rest, folder, name):
    ok(rest.register(name, folder.truncated("cut"), folder.footerless("whole"), salvage=True))

    assert series(dataset) == {"cut": [1, 2], "whole": [1, 2, 3]}
    incomplete = {layer["segment"]: layer["incomplete"] for layer in rest.layers(name)}
    assert incomplete == {"cut": True, "whole": False}


@pytest.mark.parametrize("change", ["regenerated", "deleted"])
def test_a_changed_file_fails_only_its_own_reads(dataset, rest, folder, name, change):
    path = folder.episode("a", file="changing.rrd")
    dataset.register(urls(path, folder.episode("b"))).wait()
    assert len(series(dataset)) == 2

    path.unlink()
    if change == "regenerated":
        folder.episode("a", range(50), file=path.name)

    with pytest.raises(Exception, match=r"changing\.rrd"):
        series(dataset.filter_segments("a"))
    assert series(dataset.filter_segments("b")) == {"b": [1, 2, 3]}
    assert dataset.segment_table().count() == 2
    ok(rest.register(name, folder.episode("a", [7], file=path.name), on_duplicate="replace"))
    assert series(dataset) == {"a": [7], "b": [1, 2, 3]}


@pytest.mark.parametrize("bad", ["a/b", "größe", "x" * 181])
def test_a_bad_name_is_quoted(rest, bad):
    assert bad[:40] in problem(rest.post("/datasets", json={"name": bad}), 400, "INVALID")
