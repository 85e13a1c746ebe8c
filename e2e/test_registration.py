"""Registering and unregistering layers, beside Rerun's server."""

import pyarrow as pa
import pytest
from rerun.catalog import NotFoundError, OnDuplicateSegmentLayer

from e2e.support.reading import layers, series
from e2e.support.recordings import APPLICATION, columns, properties, scalars, urls


def outcomes(operation):
    return {result.segment_id: result.is_success for result in operation.iter_results()}


def typed(folder, segment, cell):
    return folder.recording(segment, columns("/x", {"frame": [0]}, reading=cell))


def test_an_empty_dataset(datasets):
    assert datasets.same(lambda d: d.segment_ids()) == []
    assert datasets.same(lambda d: d.segment_table()).rows == []
    assert datasets.same(lambda d: d.schema().column_names()) == []
    assert datasets.same(lambda d: d.info()).num_segments == 0


def test_files_become_segments_in_the_order_given(datasets, folder):
    assert datasets.register(folder.episode("b", [5]), folder.episode("a", [6, 7])) == ["b", "a"]

    assert datasets.same(series) == {"a": [6, 7], "b": [5]}


def test_a_prefix_takes_the_recordings_below_it(datasets, folder):
    folder.episode("a", file="in/a.rrd")
    folder.episode("b", file="in/deeper/b.rrd")
    folder.episode("c", file="in-other/c.rrd")
    folder.file("in/notes.txt", b"not a recording")

    found = datasets.same(
        lambda d: sorted(d.register_prefix(f"{folder.url}in/", "raw").wait().segment_ids)
    )

    assert found == ["a", "b"]
    assert datasets.same(layers) == {"a": ["raw"], "b": ["raw"]}


def test_layers_pool_their_columns_and_the_latest_property_wins(datasets, folder):
    base = folder.recording("a", scalars("/speed", [0, 1], [1, 2]), properties("run", stage="raw"))
    extra = [scalars("/score", [1, 2], [8, 9]), properties("run", stage="scored")]
    datasets.register(base, folder.episode("b"))
    datasets.register(folder.recording("a", *extra, file="extra.rrd"), layer_name="labels/é 1")

    assert datasets.same(layers) == {"a": ["base", "labels/é 1"], "b": ["base"]}
    table = datasets.same(lambda d: d.segment_table())
    assert table.column("property:run:stage") == [["scored"], None]
    rows = datasets.same(lambda d: d.filter_segments("a").reader("frame"))
    assert rows.column("/score:Scalars:scalars") == [None, [8], [9]]


@pytest.mark.parametrize(
    ("mode", "succeeds", "speeds"),
    [("error", False, [1]), ("skip", True, [1]), ("replace", True, [2])],
)
def test_a_duplicate_layer(datasets, folder, mode, succeeds, speeds):
    datasets.register(folder.episode("a", [1]))
    again = urls(folder.episode("a", [2], file="again.rrd"), folder.episode("b", [3]))

    results = datasets.same(
        lambda d: outcomes(d.register(again, on_duplicate=OnDuplicateSegmentLayer(mode)))
    )

    assert results == {"a": succeeds, "b": True}
    assert datasets.same(series) == {"a": speeds, "b": [3]}
    assert len(datasets.same(lambda d: d.segment_table()).rows) == 2


def test_waiting_for_a_duplicate_raises(datasets, folder):
    path = folder.episode("first-take")
    datasets.register(path)

    message = datasets.refuse(lambda d: d.register(urls(path)).wait(), ValueError)

    assert "first-take" in message
    assert "already exists" in message


def test_a_replaced_layer_becomes_the_latest(datasets, folder):
    path = folder.episode("a")
    datasets.register(path)
    datasets.register(folder.episode("a", file="extra.rrd"), layer_name="extra")

    datasets.register(path, on_duplicate=OnDuplicateSegmentLayer.REPLACE)

    assert datasets.same(layers) == {"a": ["extra", "base"]}


def test_one_layer_twice_in_a_request_refuses_all_of_it(datasets, folder):
    twins = urls(folder.episode("a"), folder.episode("a", file="twin.rrd"))

    message = datasets.refuse(
        lambda d: d.register([*urls(folder.episode("b")), *twins]), ValueError
    )

    assert all(url in message for url in twins)
    assert datasets.same(layers) == {}


def test_sources_that_are_refused(datasets, folder):
    good = folder.episode("a", file="good/a.rrd").as_uri()
    text = folder.file("text/notes.rrd", b"This is no recording, only some text.").as_uri()
    folder.file("bare/notes.txt", b"")

    datasets.refuse(lambda d: d.register([]), ValueError)
    datasets.refuse(lambda d: d.register([good, f"{folder.url}absent.rrd"]), NotFoundError)
    datasets.refuse(lambda d: d.register([good, "nosuch:///a.rrd"]), NotFoundError)
    datasets.refuse(lambda d: d.register([good, text]), ValueError)
    datasets.refuse(lambda d: d.register(urls(folder.blueprint("layout.rbl"))), ValueError)
    datasets.refuse(lambda d: d.register([good], storage_location="nosuch"), ValueError)
    datasets.refuse(lambda d: d.register([good], segment_id=[""]), ValueError)
    datasets.refuse(lambda d: d.register_prefix(f"{folder.url}bare/"), ValueError)
    datasets.refuse(lambda d: d.register_prefix(f"{folder.url}absent/"), ValueError)
    datasets.refuse(lambda d: d.register_prefix(good), ValueError)
    assert datasets.same(layers) == {}


CONFLICTS = {
    "integer widths": (pa.array([1], pa.int32()), pa.array([1], pa.int64())),
    "number and text": (pa.array([1.0]), pa.array(["one"])),
    "vector lengths": (
        pa.array([[[1, 2]]], pa.list_(pa.list_(pa.float32(), 2))),
        pa.array([[[1, 2, 3]]], pa.list_(pa.list_(pa.float32(), 3))),
    ),
    "a struct's field": (pa.array([{"x": 1}]), pa.array([{"x": "one"}])),
}


@pytest.mark.parametrize("case", CONFLICTS)
def test_a_schema_conflict_fails_only_its_source(datasets, folder, case):
    first, other = CONFLICTS[case]
    datasets.register(typed(folder, "a", first))
    sources = urls(typed(folder, "b", other), typed(folder, "c", first))

    assert datasets.same(lambda d: outcomes(d.register(sources))) == {"b": False, "c": True}

    datasets.refuse(lambda d: d.register(sources[:1]).wait(), ValueError)
    assert datasets.same(lambda d: d.reader("frame")).column("rerun_segment_id") == ["a", "c"]


def test_a_timeline_of_another_kind_conflicts(datasets, folder):
    datasets.register(folder.episode("a"))
    stamped = columns("/x", {"frame": pa.array([0], pa.timestamp("ns"))}, reading=[1])
    source = urls(folder.recording("b", stamped))

    assert "frame" in datasets.refuse(lambda d: d.register(source).wait(), ValueError)


def test_structs_with_other_fields_merge(datasets, folder):
    datasets.register(typed(folder, "a", pa.array([{"x": 1}])))
    datasets.register(typed(folder, "b", pa.array([{"x": 2, "y": 3}])))

    rows = datasets.same(lambda d: d.reader("frame"))

    assert rows.column("/x:reading") == [[{"x": 1, "y": None}], [{"x": 2, "y": 3}]]


@pytest.mark.parametrize(
    ("segments", "dropped", "left"),
    [
        (["a"], [], {"b": ["base", "extra"]}),
        ([], ["extra"], {"a": ["base"], "b": ["base"]}),
        (["a"], ["base"], {"a": ["extra"], "b": ["base", "extra"]}),
        (["b", "nosuch"], ["base", "extra", "nosuch"], {"a": ["base", "extra"]}),
        (["nosuch"], [], {"a": ["base", "extra"], "b": ["base", "extra"]}),
    ],
)
def test_unregistering(datasets, folder, segments, dropped, left):
    datasets.register(folder.episode("a"), folder.episode("b"))
    extras = [folder.recording(s, scalars("/score", [9], [1]), file=f"{s}2.rrd") for s in "ab"]
    datasets.register(*extras, layer_name="extra")

    datasets.each(lambda d: d.unregister(segments_to_drop=segments, layers_to_drop=dropped).wait())

    assert datasets.same(layers) == left
    assert len(datasets.same(lambda d: d.segment_table()).rows) == len(left)
    assert set(datasets.same(lambda d: d.reader("frame")).column("rerun_segment_id")) == set(left)


def test_unregistering_everything_must_be_spelled_out(datasets, folder):
    datasets.register(folder.episode("a"))

    datasets.refuse(lambda d: d.unregister(segments_to_drop=[], layers_to_drop=[]), ValueError)

    assert datasets.same(layers) == {"a": ["base"]}


def test_the_schema_shrinks_and_frees_a_columns_type(datasets, folder):
    datasets.register(folder.episode("a"), typed(folder, "b", pa.array([1.0])))

    datasets.each(lambda d: d.unregister(segments_to_drop=["b"], layers_to_drop=[]).wait())

    assert "/x:reading" not in datasets.same(lambda d: d.schema()).fields
    assert datasets.register(typed(folder, "c", pa.array(["one"]))) == ["c"]


def test_a_chosen_segment_id(datasets, folder):
    chosen = "fleet/größe 7"

    assert datasets.register(folder.episode("a"), segment_id=[chosen]) == [chosen]

    assert datasets.same(series) == {chosen: [1, 2, 3]}
    assert len(datasets.same(lambda d: d.segment_store(chosen))) == 1


def test_a_file_with_several_recordings_gives_the_first_or_the_one_named(datasets, folder):
    path = folder.merged("both.rrd", folder.episode("a", [1]), folder.episode("b", [2]))

    assert len(datasets.register(path, layer_name="first")) == 1
    datasets.each(lambda d: d.unregister(segments_to_drop=[], layers_to_drop=["first"]).wait())
    stores = [(APPLICATION, "b"), (APPLICATION, "a")]
    assert datasets.register(path, path, store=stores) == ["b", "a"]

    assert datasets.same(series) == {"a": [1], "b": [2]}
    datasets.refuse(lambda d: d.register(urls(path), store=[(APPLICATION, "c")]).wait(), ValueError)


def test_cancelling_a_finished_registration_changes_nothing(datasets, folder):
    source = urls(folder.episode("a"))
    operations = datasets.each(lambda d: d.register(source))
    operations.each(lambda operation: operation.wait())

    operations.each(lambda operation: operation.cancel())

    assert datasets.same(layers) == {"a": ["base"]}
