"""Uploads to a folder, and named storage locations."""

import pytest

from e2e.support.grants import GrantContract
from e2e.support.reading import series
from e2e.support.recordings import urls


class TestGrants(GrantContract):
    @pytest.fixture
    def server(self, sediment):
        return sediment


def test_locations_are_listed(catalog):
    listing = catalog.get_storage_locations()

    read_only = {location.alias: location.read_only for location in listing.locations}
    assert read_only == {"default": False, "archive": False, "reference": True}
    assert listing.file_default_alias == "default"


def test_an_upload_goes_to_the_location_named(dataset, folder, locations):
    path = folder.episode("a")

    result = dataset.write_segments(path, storage_location="archive", optimize=False).wait()

    assert result.storage_location == "archive"
    stored = locations["archive"].path.rglob(result.storage_url.rpartition("/")[2])
    assert [file.read_bytes() for file in stored] == [path.read_bytes()]
    assert series(dataset) == {"a": [1, 2, 3]}


def test_a_read_only_location_is_read_and_never_written(catalog, dataset, locations, name):
    reference = locations["reference"]
    path = reference.episode("a", file=f"{name}.rrd")
    before = set(reference.path.rglob("*"))

    dataset.register(urls(path), storage_location="reference").wait()
    with pytest.raises(PermissionError, match="reference"):
        catalog.stage(b"bytes", key=name, storage_location="reference")

    assert series(dataset) == {"a": [1, 2, 3]}
    assert set(reference.path.rglob("*")) == before


def test_a_file_outside_the_location_named_is_refused(dataset, folder):
    with pytest.raises(ValueError, match="archive"):
        dataset.register(urls(folder.episode("a")), storage_location="archive")

    assert dataset.segment_ids() == []
