"""The chunk indexing policy. Both servers store it; only Sediment applies it."""

import pytest
from rerun.catalog import ChunkIndexingPolicy, ChunkNotIndexedError, DatasetQueryScope

from e2e.support.reading import series
from e2e.support.recordings import SPEED, scalars, urls

NARROW = ChunkIndexingPolicy(["/speed"], ["frame"])
RAW = "/raw:Scalars:scalars"


def stored(dataset):
    return dataset.catalog.get_dataset(id=dataset.id).chunk_indexing_policy


def test_a_policy_given_at_creation_is_kept(catalogs, name):
    datasets = catalogs.each(lambda c: c.create_dataset(name, chunk_indexing_policy=NARROW))

    assert datasets.same(stored) == NARROW


def test_a_policy_is_replaced_only_by_another(datasets, folder):
    assert datasets.same(stored) == ChunkIndexingPolicy("all", "all")
    policy = ChunkIndexingPolicy([], "all")
    blueprint = folder.blueprint("overview.rbl").as_uri()

    datasets.each(lambda d: d.set_chunk_indexing_policy(policy).wait())
    datasets.each(lambda d: d.register_blueprint(blueprint))

    assert datasets.same(stored) == policy


@pytest.fixture
def narrowed(dataset, folder):
    path = folder.recording("a", scalars("/speed", [0], [1]), scalars("/raw", [1], [2]))
    dataset.register(urls(path)).wait()
    dataset.set_chunk_indexing_policy(NARROW).wait()
    return dataset


def test_the_indexed_scope_hides_what_the_policy_leaves_out(narrowed):
    names = set(narrowed.schema(scope=DatasetQueryScope.INDEXED).to_arrow().names)

    assert names & {"frame", "elapsed", SPEED, RAW} == {"frame", SPEED}
    assert series(narrowed, scope=DatasetQueryScope.INDEXED) == {"a": [1]}


def test_the_indexed_scope_refuses_a_timeline_outside_the_policy(narrowed):
    with pytest.raises((ChunkNotIndexedError, ValueError), match="elapsed"):
        narrowed.reader("elapsed", scope=DatasetQueryScope.INDEXED).collect()


def test_the_full_scope_reads_everything(narrowed):
    assert series(narrowed.filter_segments("a"), RAW) == {"a": [None, 2]}
