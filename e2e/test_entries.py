"""Entries, their names and the server's own description, beside Rerun's server."""

from datetime import timedelta

import pytest
from datafusion import col
from rerun.catalog import AlreadyExistsError, EntryKind, NotFoundError


def test_a_created_dataset_is_found_by_name_and_by_id(catalogs, datasets, name):
    assert datasets.same(lambda d: (d.name, d.kind)) == (name, EntryKind.DATASET)
    assert datasets.same(lambda d: d.catalog.get_dataset(name).id == d.id)
    assert datasets.same(lambda d: d.catalog.get_dataset(id=d.id).name) == name
    assert catalogs.same(lambda c: c.dataset_names().count(name)) == 1
    assert catalogs.same(lambda c: [e.name for e in c.entries()].count(name)) == 1


def test_a_taken_name_is_refused_unless_it_may_exist(catalogs, datasets, name):
    assert name in catalogs.refuse(lambda c: c.create_dataset(name), AlreadyExistsError)
    assert datasets.same(lambda d: d.catalog.create_dataset(name, exist_ok=True).id == d.id)


def test_an_unknown_entry_is_not_found(catalogs, name):
    catalogs.refuse(lambda c: c.get_dataset(name), LookupError)
    catalogs.refuse(lambda c: c.get_dataset(id="0123456789ABCDEF0123456789abcdef"), NotFoundError)


@pytest.mark.parametrize("suffix", [" with spaces", ".a.b", "[0]:x_y-z", "x" * 166])
def test_names_that_are_allowed(catalogs, name, suffix):
    catalogs.each(lambda c: c.create_dataset(name + suffix))
    assert catalogs.same(lambda c: c.get_dataset(name + suffix).name) == name + suffix


@pytest.mark.parametrize("bad", ["", "a/b", "a*b", "größe", "a\nb", "x" * 181])
def test_names_that_are_refused(catalogs, datasets, name, bad):
    catalogs.refuse(lambda c: c.create_dataset(bad), ValueError)
    datasets.refuse(lambda d: d.set_name(bad), ValueError)
    assert datasets.same(lambda d: d.catalog.get_dataset(id=d.id).name) == name


def test_names_are_case_sensitive(datasets, name):
    assert datasets.same(lambda d: d.catalog.create_dataset(name.upper()).id != d.id)


def test_renaming_keeps_the_id_and_frees_the_name(catalogs, datasets, name):
    datasets.each(lambda d: d.set_name(f"{name}-new"))

    assert datasets.same(lambda d: d.catalog.get_dataset(f"{name}-new").id == d.id)
    assert datasets.same(lambda d: d.catalog.create_dataset(name).id != d.id)
    assert name in datasets.refuse(lambda d: d.set_name(name), AlreadyExistsError)


def test_updated_at_moves_with_changes_only(datasets, folder, name):
    def moves(change):
        def observe(dataset):
            before = dataset.catalog.get_dataset(id=dataset.id)
            change(dataset)
            after = dataset.catalog.get_dataset(id=dataset.id)
            assert after.created_at == before.created_at
            return after.updated_at > before.updated_at

        return datasets.same(observe)

    url = folder.episode("a").as_uri()
    assert not moves(lambda d: d.set_name(name))
    assert moves(lambda d: d.set_name(f"{name}-new"))
    assert moves(lambda d: d.register([url]).wait())
    assert moves(lambda d: d.unregister(segments_to_drop=["a"], layers_to_drop=[]).wait())


def test_deleting_frees_the_name_and_leaves_the_files(catalogs, datasets, folder, name):
    path = folder.episode("a")
    datasets.register(path)

    datasets.each(lambda d: d.delete())

    assert not catalogs.same(lambda c: name in c.entry_names(include_hidden=True))
    datasets.refuse(lambda d: d.schema(), NotFoundError)
    datasets.refuse(lambda d: d.delete(), NotFoundError)
    assert catalogs.same(lambda c: c.create_dataset(name).segment_ids()) == []
    assert path.exists()


def test_a_name_with_two_underscores_is_hidden(catalogs, name):
    hidden = f"__{name}"
    catalogs.each(lambda c: c.create_dataset(hidden))

    assert not catalogs.same(lambda c: hidden in c.entry_names())
    assert catalogs.same(lambda c: hidden in c.entry_names(include_hidden=True))


def test_owned_datasets_are_hidden_and_go_with_their_host(datasets):
    def listed(dataset, **options):
        names = dataset.catalog.entry_names(**options)
        owned = [name for name in names if str(dataset.id) in name]
        return sorted(name.removesuffix(str(dataset.id)) for name in owned)

    owned = datasets.each(lambda d: (d.blueprint_dataset(), d.asset_dataset()))
    kinds = owned.same(lambda both: [entry.kind for entry in both])
    assert kinds == [EntryKind.BLUEPRINT_DATASET, EntryKind.ASSET_DATASET]
    assert datasets.same(listed) == []
    assert datasets.same(lambda d: listed(d, include_hidden=True)) == ["__as_", "__bp_"]

    datasets.each(lambda d: d.delete())

    assert datasets.same(lambda d: listed(d, include_hidden=True)) == []
    owned.refuse(lambda both: both[0].schema(), NotFoundError)
    owned.refuse(lambda both: both[1].schema(), NotFoundError)


def test_the_entries_table_lists_entries_and_itself(catalogs, datasets, name):
    def row(catalog, entry):
        return catalog.get_table("__entries").reader().filter(col("name") == entry)

    varying = ["id", "created_at", "updated_at"]
    assert catalogs.same(lambda c: row(c, name), ignoring=varying).rows == [
        {"name": name, "entry_kind": 1}
    ]
    assert len(catalogs.same(lambda c: row(c, "__entries"), ignoring=varying).rows) == 1
    assert datasets.same(lambda d: row(d.catalog, f"__bp_{d.id}").count()) == 1
    assert datasets.same(
        lambda d: row(d.catalog, name).to_pydict()["id"] == [bytes.fromhex(str(d.id))]
    )
    assert not catalogs.same(lambda c: "__entries" in c.table_names())
    assert catalogs.same(lambda c: "__entries" in c.table_names(include_hidden=True))


def test_the_server_has_a_version(catalogs):
    assert catalogs.same(lambda c: bool(c.version_info().version))


def test_the_benchmark_runs(catalogs):
    assert catalogs.same(lambda c: c.benchmark(num_bytes=1 << 20, num_pings=2).rtt > timedelta(0))
