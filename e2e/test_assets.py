"""Assets and their limits, beside Rerun's server."""

import re

import pytest

from e2e.support.reading import entities
from e2e.support.recordings import columns, noise
from e2e.support.settings import MIB


@pytest.fixture
def hosts(datasets, folder):
    datasets.register(folder.episode("a"), folder.episode("b"))
    return datasets


def coverage(dataset):
    return {segment: sorted(dataset.assets_for_segment(segment)) for segment in "ab"}


def test_an_asset_is_in_segment_stores_and_nowhere_else_in_its_host(hosts, folder):
    url = folder.asset("mesh").as_uri()
    before = hosts.same(lambda d: d.reader("frame")), hosts.same(lambda d: d.schema())

    assert hosts.same(lambda d: d.register_asset(url)) == "mesh"

    assert hosts.same(lambda d: d.assets()) == ["mesh"]
    assert len(hosts.same(lambda d: d.segment_store("a"))) == 2
    assert hosts.same(lambda d: entities(d.segment_store("b"))) == {"/speed", "/assets/mesh"}
    assert hosts.same(lambda d: entities(d.segment_store("b", include_assets=False))) == {"/speed"}
    assert hosts.same(lambda d: sorted(d.segment_ids())) == ["a", "b"]
    assert (hosts.same(lambda d: d.reader("frame")), hosts.same(lambda d: d.schema())) == before


def test_assets_cover_chosen_segments(hosts, folder):
    only, but = folder.asset("only").as_uri(), folder.asset("but").as_uri()
    hosts.each(lambda d: d.register_asset(only, mode="opt_in", segments=["a"]))
    hosts.each(lambda d: d.register_asset(but, mode="opt_out", segments=["a"]))
    assert hosts.same(coverage) == {"a": ["only"], "b": ["but"]}
    assert hosts.same(lambda d: entities(d.segment_store("a"))) == {"/speed", "/assets/only"}

    hosts.each(lambda d: d.add_segments_to_asset("only", ["b"]))
    hosts.each(lambda d: d.remove_segments_from_asset("only", ["a"]))
    assert hosts.same(coverage) == {"a": [], "b": ["but", "only"]}

    hosts.each(lambda d: d.unregister_asset("but"))
    assert hosts.same(coverage) == {"a": [], "b": ["only"]}


def test_a_written_asset_takes_the_name_given(hosts, folder):
    path = folder.asset("mesh")

    hosts.each(lambda d: d.write_asset(path, "robot", mode="opt_in", segments=["b"]).wait())

    assert hosts.same(coverage) == {"a": [], "b": ["robot"]}
    assert hosts.same(lambda d: entities(d.segment_store("b"))) == {"/speed", "/assets/mesh"}
    hosts.refuse(lambda d: d.write_asset(path, "robot").wait(), ValueError)


def test_an_asset_with_temporal_data_is_refused(datasets, folder):
    url = folder.episode("moving").as_uri()

    assert "static" in datasets.refuse(lambda d: d.register_asset(url), ValueError)

    assert datasets.same(lambda d: d.assets()) == []


def test_a_thirteenth_asset_is_refused_but_a_replacement_is_not(datasets, folder):
    *twelve, extra = (folder.asset(f"mesh{number}").as_uri() for number in range(13))
    datasets.each(lambda d: [d.register_asset(url) for url in twelve])

    message = datasets.refuse(lambda d: d.register_asset(extra), ValueError)

    assert re.search(r"\b12\b", message)
    assert datasets.same(lambda d: d.register_asset(twelve[0])) == "mesh0"
    assert datasets.same(lambda d: len(d.assets())) == 12


def test_an_asset_over_300_mib_is_refused(datasets, folder):
    blob = noise(10 * MIB).to_record_batch()["blob"]
    path = folder.recording("huge", *(columns(f"/part{n}", {}, blob=blob) for n in range(31)))

    message = datasets.refuse(lambda d: d.register_asset(path.as_uri()), ValueError)

    path.unlink()
    assert re.search(r"300 ?MiB|314572800", message)
    assert datasets.same(lambda d: d.assets()) == []
