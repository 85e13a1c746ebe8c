"""Blueprints, beside Rerun's server."""

from rerun.catalog import AlreadyExistsError

from e2e.support.reading import entities


def reread(dataset):
    return dataset.catalog.get_dataset(id=dataset.id)


def names(dataset):
    return sorted(blueprint.name for blueprint in dataset.blueprints())


def test_a_new_dataset_has_no_blueprint(datasets):
    assert datasets.same(lambda d: d.blueprints()) == []
    assert datasets.same(lambda d: d.default_blueprint()) is None
    assert datasets.same(lambda d: d.default_segment_table_blueprint()) is None


def test_a_registered_blueprint_is_the_default_and_can_be_read(datasets, folder):
    url = folder.blueprint("overview.rbl").as_uri()

    blueprint = datasets.same(lambda d: d.register_blueprint(url, "overview"))

    assert datasets.same(lambda d: reread(d).default_blueprint()) == blueprint
    assert datasets.same(lambda d: d.get_blueprint_by_name("overview")) == blueprint
    assert datasets.same(lambda d: d.blueprint_dataset().segment_store(blueprint.id))
    assert datasets.same(lambda d: d.segment_ids()) == []


def test_registering_a_blueprint_again_keeps_one(datasets, folder):
    url = folder.blueprint("overview.rbl").as_uri()

    first = datasets.same(lambda d: d.register_blueprint(url))

    assert datasets.same(lambda d: d.register_blueprint(url)) == first
    assert datasets.same(lambda d: d.blueprints()) == [first]


def test_the_two_defaults_are_set_and_cleared_apart(datasets, folder):
    views, table = (folder.blueprint(file).as_uri() for file in ("views.rbl", "table.rbl"))
    for_views = datasets.same(lambda d: d.register_blueprint(views, "views"))
    for_table = datasets.same(lambda d: d.register_table_blueprint(table, "table"))

    def defaults(dataset):
        fresh = reread(dataset)
        return fresh.default_blueprint(), fresh.default_segment_table_blueprint()

    assert datasets.same(defaults) == (for_views, for_table)
    datasets.each(lambda d: d.set_default_blueprint(None))
    assert datasets.same(defaults) == (None, for_table)
    datasets.each(lambda d: d.set_default_segment_table_blueprint(None))
    datasets.each(lambda d: d.set_default_blueprint(d.get_blueprint_by_name("views")))
    assert datasets.same(defaults) == (for_views, None)


def test_blueprint_names_are_unique_and_can_change(datasets, folder):
    for name in ("one", "two"):
        url = folder.blueprint(f"{name}.rbl").as_uri()
        datasets.each(lambda d, url=url, name=name: d.register_blueprint(url, name))

    datasets.refuse(lambda d: d.get_blueprint_by_name("one").rename("two"), AlreadyExistsError)
    datasets.each(lambda d: d.get_blueprint_by_name("one").rename("three"))

    assert datasets.same(names) == ["three", "two"]


def test_each_written_blueprint_is_a_new_one(datasets, folder):
    path = folder.blueprint("overview.rbl")

    datasets.each(lambda d: d.write_blueprint(path, name="one", set_default=True).wait())
    datasets.each(lambda d: d.write_blueprint(path, name="two").wait())

    assert datasets.same(names) == ["one", "two"]
    assert datasets.same(lambda d: reread(d).default_blueprint().name) == "one"
    for name in ("one", "two"):
        stores = datasets.each(
            lambda d, name=name: d.blueprint_dataset().segment_store(
                d.get_blueprint_by_name(name).id
            )
        )
        assert "/viewport" in stores.same(entities)


def test_a_recording_is_no_blueprint(datasets, folder):
    url = folder.episode("a").as_uri()

    datasets.refuse(lambda d: d.register_blueprint(url), ValueError)

    assert datasets.same(lambda d: d.blueprints()) == []
