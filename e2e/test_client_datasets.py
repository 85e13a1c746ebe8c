"""Datasets through Sediment's own Python client."""

from datetime import timedelta

import numpy as np
import pyarrow as pa
import pytest

import sediment as sd
from e2e.support.recordings import SPEED
from e2e.support.waiting import until


@pytest.fixture
def drives(client, name):
    return client.create_dataset(name)


def test_an_entry_is_created_found_renamed_and_deleted(client, drives, name):
    assert client.get_dataset(name) == client.get_dataset(id=drives.id) == drives
    assert client.create_dataset(name, exist_ok=True) == drives
    assert (drives.kind, drives.version) == ("dataset", 0)
    with pytest.raises(sd.AlreadyExistsError, match=name):
        client.create_dataset(name)
    with pytest.raises(sd.NotFoundError, match="get_dataset"):
        client.get_table(name)

    drives.set_name(f"{name} [a.b]")
    assert drives.name in client.dataset_names()
    assert client.get_dataset(drives.name).updated_at >= drives.created_at
    assert set(client.entry_names()) < set(client.entry_names(include_hidden=True))

    drives.delete()
    with pytest.raises(sd.NotFoundError):
        client.get_dataset(drives.name)


def test_paths_and_urls_are_registered_and_unregistered(drives, folder):
    a, b = folder.episode("a", file="100% a#.rrd"), folder.episode("b")
    assert drives.register([a, b.as_uri()]) == 1
    assert drives.register(str(a), layer_name="again") == 2
    assert drives.segment_ids() == ["a", "b"]
    assert [(x.segment, x.layer, x.version) for x in drives.layers()] == [
        ("a", "base", 1),
        ("a", "again", 2),
        ("b", "base", 1),
    ]
    assert SPEED in [column.name for column in drives.columns()]

    for nothing in [{}, {"segments_to_drop": [], "layers_to_drop": "base"}]:
        with pytest.raises(sd.InvalidError):
            drives.unregister(**nothing)
    assert drives.unregister(segments_to_drop="a") == 3
    assert drives.segment_ids() == ["b"]


def test_a_recording_that_fails_raises_and_the_error_tells_of_the_others(client, drives, folder):
    drives.register(folder.episode("a"))
    folder.episode("b")
    with pytest.raises(sd.AlreadyExistsError, match=r"a\.rrd") as caught:
        drives.register(folder.path)
    outcome = caught.value.outcome
    assert {s.segment: s.status for s in outcome.sources} == {"a": "failed", "b": "registered"}
    assert client.outcome(caught.value.request_id) == outcome


def test_uploaded_files_may_go(drives, folder):
    paths = [folder.episode("a", file="deep/A.RRD"), folder.episode("b")]
    assert drives.write_segments(folder.path) == 1
    assert drives.write_segments(paths, on_duplicate="skip") == 1
    assert all(layer.sha256 and folder.url not in layer.url for layer in drives.layers())
    assert drives.segment_ids() == ["a", "b"]

    bad = folder.file("bad.rrd", b"This is no recording, and never was one.")
    with pytest.raises(sd.InvalidError, match=str(bad)):
        drives.write_segments(bad)
    with pytest.raises(sd.NotFoundError, match="missing"):
        drives.write_segments(folder.path / "missing")


def test_a_watch_starts_and_stops(client, drives, folder):
    watch = drives.watch(folder.path)
    folder.episode("a")
    assert until(drives.segment_ids, "the watch") == ["a"]
    assert watch.id in [w.id for w in client.watches()]
    client.stop_watch(watch.id)
    assert watch.id not in [w.id for w in client.watches()]


def test_times_may_be_given_in_any_of_pythons_forms(drives, folder):
    drives.register([folder.episode("a", [10, 11, 12, 13]), folder.episode("b", [20, 21])])

    def speeds(index, **options):
        return [speed for [speed] in drives.dataframe(index, **options)[SPEED].to_pylist()]

    tenth = timedelta(milliseconds=100)
    assert speeds("frame", segments="a", start=1, end=np.int64(2)) == [11, 12]
    assert speeds("elapsed", start=2 * tenth) == [12, 13]
    for times in (
        [tenth],
        np.array([100], "timedelta64[ms]"),
        pa.array([10**8]),
        range(10**8, 10**9, 10**9),
    ):
        assert speeds("elapsed", using_index_values=times) == [11, 21]
    assert speeds("frame", using_index_values={"b": [5]}, fill_latest_at=True) == [21]
    for bad in ([0.5], [None], ["1"], [None, tenth]):
        with pytest.raises(sd.InvalidError, match="integers"):
            drives.dataframe("frame", using_index_values=bad)


def test_an_empty_list_never_reads_everything(drives, folder):
    drives.register(folder.episode("a"))
    for nothing in ({"segments": []}, {"contents": []}, {"using_index_values": []}):
        assert drives.dataframe("frame", **nothing).num_rows == 0
    with pytest.raises(sd.InvalidError, match="empty"):
        drives.logged("/speed", segments=[])


def test_an_export_is_whole_or_absent(drives, folder, tmp_path):
    source = folder.episode("a")
    drives.register(source)
    drives.export("a", tmp_path / "a.rrd")
    drives.register(tmp_path / "a.rrd", segment_id="copy")
    assert drives.dataframe("frame", segments="copy")[SPEED].to_pylist() == [[1], [2], [3]]

    source.unlink()
    with pytest.raises(sd.Error):
        drives.export("a", tmp_path / "again.rrd")
    assert [path.name for path in tmp_path.iterdir()] == ["a.rrd"]
