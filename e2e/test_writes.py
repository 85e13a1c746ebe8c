"""The SDK's uploads, beside Rerun's server."""

import pytest
from rerun.catalog import AlreadyExistsError, OnDuplicateSegmentLayer

from e2e.support.reading import layers, series
from e2e.support.recordings import scalars


def test_a_staged_file_is_registered_by_its_url(datasets, folder, name):
    path = folder.episode("a")

    def stage_and_register(dataset):
        url, location = dataset.catalog.stage(path, key=f"{name}/a.rrd")
        assert url.endswith(f"{name}/a.rrd")
        return dataset.register([url], storage_location=location).wait().segment_ids

    assert datasets.same(stage_and_register) == ["a"]
    path.unlink()
    assert datasets.same(series) == {"a": [1, 2, 3]}


def test_staging_never_replaces_a_file(catalogs, name):
    catalogs.each(lambda c: c.stage(b"first", key=name))

    catalogs.refuse(lambda c: c.stage(b"second", key=name), AlreadyExistsError)


def test_staging_to_an_unknown_location_is_refused(catalogs, name):
    catalogs.refuse(lambda c: c.stage(b"bytes", key=name, storage_location="nosuch"), ValueError)


@pytest.mark.parametrize("optimize", [False, True])
def test_writing_a_file(datasets, folder, optimize):
    path = folder.episode("a")

    written = datasets.same(
        lambda d: (
            d.write_segments(path, storage_prefix="robot-1", optimize=optimize).wait().segment_ids
        )
    )

    assert written == ["a"]
    path.unlink()
    assert datasets.same(series) == {"a": [1, 2, 3]}


def test_writing_chunks_in_each_duplicate_mode(datasets):
    def write(speed, mode):
        chunk = scalars("/speed", [0], [speed])
        mode = OnDuplicateSegmentLayer(mode)
        return lambda d: d.write_segments(chunk, segment_id="a", on_duplicate=mode).wait()

    datasets.each(write(1, "error"))
    datasets.refuse(write(2, "error"), ValueError)
    datasets.each(write(3, "skip"))
    assert datasets.same(series) == {"a": [1]}
    datasets.each(write(4, "replace"))
    assert datasets.same(series) == {"a": [4]}


def test_writing_and_deleting_a_layer_of_a_segment(datasets, folder):
    datasets.register(folder.episode("a"))
    scores = folder.recording("another-id", scalars("/score", [1], [9]))

    datasets.each(lambda d: d.segment("a").write_layer("scores", scores).wait())

    assert datasets.same(lambda d: series(d, "/score:Scalars:scalars")) == {"a": [None, 9, None]}
    datasets.each(lambda d: d.segment("a").delete_layer("scores").wait())
    assert datasets.same(layers) == {"a": ["base"]}


def test_writing_what_is_no_recording_changes_nothing(datasets):
    text = b"This is no recording, only some text."

    datasets.refuse(lambda d: d.write_segments(text, optimize=False).wait(), ValueError)

    assert datasets.same(layers) == {}
