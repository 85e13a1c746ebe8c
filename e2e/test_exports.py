"""A segment as one .rrd file, which Rerun opens and Sediment registers again."""

import subprocess

import pytest
from rerun.chunk import RrdReader

import sediment as sd
from e2e.support.reading import entities
from e2e.support.recordings import SAMPLE_RELEASES, SPEED, columns, noise, properties, sample
from e2e.support.settings import MIB
from harness.servers import RERUN_BINARY


@pytest.fixture
def drives(client, dataset):
    return client.get_dataset(dataset.name)


def exported(drives, segment, folder, **options):
    """Returns the file, once Rerun has verified it."""
    path = folder.file("export.rrd")
    drives.export(segment, path, **options)
    verdict = subprocess.run(
        [RERUN_BINARY, "rrd", "verify", path], capture_output=True, text=True, check=False
    )
    assert verdict.returncode == 0, verdict.stderr
    return path


def everything(drives):
    return drives.dataframe("frame", ["/**", "/__properties/**"], fill_latest_at=True)


@pytest.mark.parametrize("release", SAMPLE_RELEASES)
def test_all_layers_become_one_recording(drives, client, catalogs, folder, rest, release):
    # Names that a manifest spells alike, and a chunk that takes several reads.
    extra = [
        columns("/e", {"frame": [n]}, **{name: [[n]]}) for n, name in enumerate(["a-b", "a_b"])
    ]
    layers = {"base": sample(release), "twin": sample(release)}
    layers["extra"] = folder.recording("other", *extra, noise(MIB))
    for layer, path in layers.items():
        assert rest.register(drives.name, path, layer=layer, segment="renamed").is_success

    path = exported(drives, "renamed", folder)

    copy = client.create_dataset(f"{drives.name}-copy")
    copy.register([path])
    assert everything(copy).equals(everything(drives))
    theirs = catalogs.theirs.create_dataset(drives.name)
    assert theirs.register([path.as_uri()]).wait().segment_ids == ["renamed"]
    rows = (
        theirs.filter_contents(["/**", "/__properties/**"])
        .reader("frame", fill_latest_at=True)
        .to_arrow_table()
    )
    assert everything(drives).select(rows.column_names).equals(rows.sort_by("frame"))


def test_assets_come_along_where_they_apply(drives, dataset, folder):
    drives.register([folder.episode("a"), folder.episode("b")])
    mesh = folder.recording("mesh", columns("/mesh", {}, text=[["m"]]), properties("p", n=1))
    dataset.register_asset(mesh.as_uri(), mode="opt_in", segments=["a"])

    def contents(segment, **options):
        return entities(RrdReader(exported(drives, segment, folder, **options)).store())

    assert contents("a") == {"/speed", "/mesh"}
    assert contents("a", include_assets=False) == {"/speed"}
    assert contents("b") == {"/speed"}


def test_a_past_version_is_exported(drives, client, folder):
    drives.register([folder.episode("a", [1])])
    drives.register([folder.episode("a", [2], file="again.rrd")], on_duplicate="replace")

    copy = client.create_dataset(f"{drives.name}-copy")
    copy.register([exported(drives, "a", folder, version=1)])

    assert copy.dataframe("frame")[SPEED].to_pylist() == [[1.0]]


def test_layers_that_differ_in_a_type_are_refused(drives, folder):
    for layer, cell in {"base": {"x": 1}, "extra": {"x": 1, "y": 2}}.items():
        chunk = columns("/e", {"frame": [0]}, v=[[cell]])
        drives.register([folder.recording("a", chunk, file=f"{layer}.rrd")], layer_name=layer)

    with pytest.raises(sd.Error, match="'/e:v'"):
        drives.export("a", folder.file("export.rrd"))
