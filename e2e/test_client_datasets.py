"""Datasets through Sediment's own Python client."""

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
