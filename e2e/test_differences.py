"""Where Sediment means to differ from Rerun's server."""

import pyarrow as pa
import pytest
from datafusion import col, lit
from datafusion.functions import in_list
from rerun.catalog import OnDuplicateSegmentLayer

from e2e.support.reading import entities, series
from e2e.support.recordings import SPEED, columns, scalars, urls
from e2e.support.rest import ok

ODD_FILES = ["with space.rrd", "take#2.rrd", "100%.rrd", "a%20b.rrd", "a+b.rrd", "größe 日本/x.rrd"]


@pytest.mark.parametrize("file", [*ODD_FILES, "LOUD.RRD"])
def test_an_odd_path_works_by_itself_and_under_a_prefix(dataset, folder, file):
    path = folder.episode("a", file=file)

    assert dataset.register(urls(path)).wait().segment_ids == ["a"]
    assert dataset.register_prefix(folder.url, "listed").wait().segment_ids == ["a"]

    for remaining in ("base", "listed"):
        assert series(dataset) == {"a": [1, 2, 3]}
        dataset.segment("a").delete_layer(remaining).wait()


def test_concatenated_files_are_read(dataset, folder):
    first = folder.episode("a", [1, 2])
    second = folder.recording("a", scalars("/speed", [2], [3]), file="second.rrd")
    joined = folder.file("joined.rrd", first.read_bytes() + second.read_bytes())

    dataset.register(urls(joined)).wait()

    assert series(dataset) == {"a": [1, 2, 3]}


@pytest.mark.parametrize("joining", ["concatenated", "merged"])
def test_our_own_api_takes_every_recording_of_a_file(dataset, rest, folder, name, joining):
    parts = folder.episode("a", [1]), folder.episode("b", [2])
    if joining == "merged":
        both = folder.merged("both.rrd", *parts)
    else:
        both = folder.file("both.rrd", b"".join(part.read_bytes() for part in parts))

    assert ok(rest.register(name, both))["registered"] == 2

    assert series(dataset) == {"a": [1], "b": [2]}


def test_the_sdk_takes_the_first_recording_of_a_concatenated_file(dataset, folder):
    both = folder.episode("z").read_bytes() + folder.episode("a").read_bytes()

    assert dataset.register(urls(folder.file("both.rrd", both))).wait().segment_ids == ["z"]


def test_the_only_layer_can_be_replaced_with_other_types(dataset, folder):
    number = folder.recording("a", columns("/x", {"frame": [0]}, reading=[1]))
    text = folder.recording("a", columns("/x", {"frame": [0]}, reading=["one"]), file="text.rrd")
    dataset.register(urls(number)).wait()

    dataset.register(urls(text), on_duplicate=OnDuplicateSegmentLayer.REPLACE).wait()

    assert series(dataset, "/x:reading") == {"a": ["one"]}


def test_one_recording_is_read_under_each_of_its_segment_ids(dataset, folder):
    path = folder.episode("a")
    copy = folder.file("copy.rrd", path.read_bytes())
    dataset.register(urls(path)).wait()
    dataset.register(urls(path, copy), segment_id=["again", "copied"]).wait()
    dataset.write_segments(path, segment_id="uploaded", optimize=False).wait()
    segments = ["a", "again", "copied", "uploaded"]

    assert series(dataset) == {segment: [1, 2, 3] for segment in segments}
    assert dataset.filter_contents("/speed").read_arrow("frame").read_all().num_rows == 12
    assert all(entities(dataset.segment_store(segment)) == {"/speed"} for segment in segments)

    dataset.unregister(segments_to_drop=segments[:3], layers_to_drop=[]).wait()
    assert series(dataset) == {"uploaded": [1, 2, 3]}


@pytest.mark.parametrize("split", [False, True])
def test_a_static_chunk_that_long_recordings_share_is_read_in_each(dataset, folder, split):
    model = columns("/robot", {}, model=[["arm"]])
    for segment in "abc":
        moves = [scalars("/speed", [frame], [frame]) for frame in range(200)]
        dataset.register(urls(folder.recording(segment, model, *moves))).wait()

    frame = dataset.reader(None)
    if split:
        # The client asks for each of these segments by itself, then pools the chunks by id.
        frame = frame.filter(in_list(col("rerun_segment_id"), [lit(segment) for segment in "abc"]))

    assert frame.to_arrow_table()["/robot:model"].to_pylist() == [["arm"]] * 3


def test_a_column_is_hidden_only_while_it_is_empty_in_every_layer(dataset, folder):
    def recording(segment, cell):
        notes = columns("/x", {"frame": [0]}, note=pa.array([cell], pa.list_(pa.string())))
        return folder.recording(segment, scalars("/speed", [0], [1]), notes)

    def shown(**options):
        return {SPEED, "/x:note"} & set(dataset.reader("frame", **options).schema().names)

    dataset.register(urls(recording("blank", []))).wait()
    assert shown() == {SPEED}
    assert shown(include_semantically_empty_columns=True) == {SPEED, "/x:note"}

    dataset.register(urls(recording("filled", ["hello"]))).wait()
    assert shown() == {SPEED, "/x:note"}

    dataset.unregister(segments_to_drop=["filled"], layers_to_drop=[]).wait()
    assert shown() == {SPEED}


def test_a_footerless_file_keeps_its_own_chunks(dataset, folder):
    dataset.register(urls(folder.footerless("a", range(7)))).wait()

    assert dataset.segment_table().to_pydict()["rerun_num_chunks"] == [7]
    assert series(dataset) == {"a": list(range(7))}
