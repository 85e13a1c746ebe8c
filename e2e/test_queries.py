"""Reading a dataset, beside Rerun's server."""

import uuid

import numpy as np
import pytest
from datafusion import col, functions, lit
from rerun.catalog import NotFoundError

from e2e.support.reading import series
from e2e.support.recordings import SPEED, Folder, clear, columns, properties, scalars

GRIP = "/arm/grip:Scalars:scalars"
SEGMENT = "rerun_segment_id"


@pytest.fixture(scope="module")
def drives(catalogs, tmp_path_factory):
    """Segment a has everything and two layers, b only speeds, and c only static data."""
    folder = Folder(tmp_path_factory.mktemp("drives"))
    name = f"drives-{uuid.uuid4().hex}"
    pair = catalogs.each(lambda catalog: catalog.create_dataset(name))
    stamps = np.array(["2024-05-01T10:00", "2024-05-01T10:01"], dtype="datetime64[ns]")
    a = folder.recording(
        "a",
        scalars("/speed", [0, 2, 4], [10, 12, 14]),
        scalars("/speed", [6, 8], [16, 18]),
        scalars("/arm/grip", [1, 7], [0.25, 0.75]),
        clear("/arm/grip", 5),
        columns("/gps fix", {"wall-clock": stamps}, lat=[48.1, 48.2]),
        columns("/robot", {}, model=["r2"]),
        properties("run", task="pick", tries=3),
    )
    b = folder.recording("b", scalars("/speed", [3, 20], [33, 50]), properties("run", task="drop"))
    pair.register(a, b, folder.recording("c", columns("/robot", {}, model=["r3"])))
    labels = folder.recording("a", columns("/label", {"frame": [3]}, text=["go"]), file="l.rrd")
    pair.register(labels, layer_name="labels")
    return pair


def test_the_schema(drives):
    assert {"frame", "elapsed", "wall-clock", SPEED, "property:run:task"} < set(
        drives.same(lambda d: d.schema()).fields
    )
    assert SPEED not in drives.same(lambda d: d.filter_contents("/arm/**").schema()).fields


def test_the_segment_table(drives):
    table = drives.same(lambda d: d.segment_table())

    assert table.column("property:run:task") == [["pick"], ["drop"], None]
    assert table.column("frame:end") == [8, 20, None]
    assert table.column("rerun_num_chunks") == [8, 2, 1]


def test_the_segment_table_filtered_and_projected(drives):
    def picked(condition):
        table = drives.same(
            lambda d: d.segment_table().filter(condition).select(col('"frame:start"'), SEGMENT)
        )
        return table.column(SEGMENT)

    assert picked(col(SEGMENT) == "b") == ["b"]
    assert picked(col(SEGMENT) != "b") == ["a", "c"]
    assert picked(col(SEGMENT) == "nosuch") == []
    assert picked(col('"property:run:task"')[0] == "pick") == ["a"]
    assert drives.same(lambda d: d.segment_table().count()) == 3
    assert drives.same(lambda d: d.filter_segments(["c"]).segment_table()).column(SEGMENT) == ["c"]


@pytest.mark.parametrize(
    ("index", "rows"), [("frame", 11), ("elapsed", 9), ("wall-clock", 2), (None, 2)]
)
@pytest.mark.parametrize("fill", [False, True])
def test_every_index(drives, index, rows, fill):
    assert len(drives.same(lambda d: d.reader(index, fill_latest_at=fill)).rows) == rows


def test_an_unknown_index_is_refused(drives):
    assert "nosuch" in drives.refuse(lambda d: d.reader("nosuch").collect(), ValueError)


@pytest.mark.parametrize(
    ("segments", "found"), [(["a"], {"a"}), (["b", "nosuch"], {"b"}), ([], set())]
)
def test_filtering_segments(drives, segments, found):
    rows = drives.same(lambda d: d.filter_segments(segments).reader("frame"))

    assert set(rows.column(SEGMENT)) == found


@pytest.mark.parametrize(
    ("contents", "found"),
    [
        (["/speed"], {SPEED}),
        (["/arm/**"], {GRIP}),
        (["/**", "-/arm/**", "-/gps\\ fix", "-/robot"], {SPEED, "/label:text"}),
        (["/speed", "/__properties/**"], {SPEED, "property:run:task", "property:run:tries"}),
        (["/nosuch"], set()),
    ],
)
def test_filtering_contents(drives, contents, found):
    rows = drives.same(lambda d: d.filter_contents(contents).reader("frame"))

    assert {name for name in rows.fields if ":" in name} == found


@pytest.mark.parametrize(
    ("condition", "frames"),
    [
        (col("frame") == 4, [4]),
        (col("frame") < 3, [0, 2]),
        (col("frame") >= 8, [8, 20]),
        (col("frame").between(lit(3), lit(6)), [4, 6, 3]),
        ((col("frame") == 0) | (col("frame") == 20), [0, 20]),
        (functions.in_list(col("frame"), [lit(2), lit(3), lit(99)]), [2, 3]),
        ((col(SEGMENT) == "b") & (col("frame") > 3), [20]),
        (col("frame") > 99, []),
    ],
)
def test_ranges_with_a_projection(drives, condition, frames):
    rows = drives.same(
        lambda d: d.reader("frame").filter(condition).select(SEGMENT, "frame", col(f'"{SPEED}"'))
    )

    assert rows.column("frame") == frames


def test_a_not_null_filter(drives):
    rows = drives.same(lambda d: d.reader("frame").filter(col(f'"{GRIP}"').is_not_null()))

    assert rows.column("frame") == [1, 7]


def test_fill_reaches_back_before_the_range(drives):
    rows = drives.same(lambda d: d.reader("frame", fill_latest_at=True).filter(col("frame") == 7))

    assert [(row[SPEED], row["/label:text"]) for row in rows.rows] == [([16], ["go"])]


def test_a_clear_ends_the_fill(drives):
    grips = drives.same(lambda d: series(d.filter_segments("a"), GRIP, fill_latest_at=True))

    assert grips == {"a": [None, 0.25, 0.25, 0.25, 0.25, None, None, 0.75, 0.75]}
    tombstones = drives.same(lambda d: d.reader("frame", include_tombstone_columns=True))
    assert "/arm/grip:Clear:is_recursive" in tombstones.fields


def test_a_recursive_clear_reaches_descendants(datasets, folder):
    chunks = [scalars("/arm/grip", [0, 2], [1, 2]), clear("/arm", 1, recursive=True)]
    datasets.register(folder.recording("a", *chunks))

    rows = datasets.same(
        lambda d: d.reader("frame", fill_latest_at=True, include_tombstone_columns=True)
    )

    assert rows.column(GRIP) == [[1], None, [2]]


def test_static_data_is_in_every_row(drives):
    assert drives.same(lambda d: d.reader(None)).column("/robot:model") == [["r2"], ["r3"]]
    assert drives.same(lambda d: series(d, "/robot:model")) == {"a": ["r2"] * 9, "b": [None] * 2}


def test_static_data_shadows_temporal_data_of_another_layer(datasets, folder):
    temporal = [scalars("/speed", [0], [1]), columns("/mode", {"frame": [0, 5]}, text=["x", "y"])]
    datasets.register(folder.recording("a", *temporal))
    fixed = folder.recording("a", columns("/mode", {}, text=["fixed"]), file="fixed.rrd")
    datasets.register(fixed, layer_name="fixed")

    assert datasets.same(lambda d: d.reader("frame")).column("/mode:text") == [["fixed"]]


@pytest.mark.parametrize(
    ("fill", "speeds"),
    [(False, {"a": [None, 14, None], "b": [None]}), (True, {"a": [10, 14, 18], "b": [33]})],
)
def test_index_values_for_each_segment(drives, fill, speeds):
    options = {
        "using_index_values": {"a": np.array([1, 4, 99]), "b": np.array([5])},
        "fill_latest_at": fill,
    }

    assert len(drives.same(lambda d: d.reader("frame", **options)).rows) == 4
    assert drives.same(lambda d: series(d, **options)) == speeds


def test_index_values_for_all_segments(drives):
    rows = drives.same(
        lambda d: d.reader("frame", using_index_values=np.array([1, 5, 19]), fill_latest_at=True)
    )

    assert rows.column(SPEED) == [[10], [14], [33], [33]]


@pytest.mark.parametrize("fill", [False, True])
def test_read_arrow(drives, fill):
    rows = drives.same(lambda d: d.filter_contents("/**").read_arrow("frame", fill_latest_at=fill))

    assert len(rows.rows) == 11


def test_a_segment_store_holds_the_chunks_of_every_layer(drives):
    assert len(drives.same(lambda d: d.segment_store("a"))) == 8
    assert "/label:text" in drives.same(lambda d: d.segment_store("a").schema()).fields
    assert "nosuch" in drives.refuse(lambda d: d.segment_store("nosuch"), NotFoundError)


def test_info(drives):
    info = drives.same(lambda d: d.info())

    assert {layer.name: layer.num_segments for layer in info.layers} == {"base": 3, "labels": 1}
    assert drives.same(lambda d: d.filter_segments("b").info()).num_segments == 1


def test_index_ranges(drives):
    assert drives.same(lambda d: d.get_index_ranges()).column("frame:start") == [0, 3, None]


def test_segment_handles(drives):
    assert drives.same(lambda d: d.segment("a").layers()) == {"base", "labels"}
    assert "/label:text" in drives.same(lambda d: d.segment("a").schema()).fields
    assert GRIP not in drives.same(lambda d: d.segment("b").schema()).fields
    drives.refuse(lambda d: d.segment("nosuch"), NotFoundError)


def test_layer_handles(drives):
    assert drives.same(lambda d: d.layer("labels").segment_ids()) == ["a"]
    assert SPEED not in drives.same(lambda d: d.layer("labels").schema()).fields
    assert "/label:text" not in drives.same(lambda d: d.layer("base").schema()).fields
    drives.refuse(lambda d: d.layer("nosuch"), ValueError)


def test_segment_links(drives):
    def link(dataset):
        url = dataset.segment_url("a", "frame", 2, 6)
        return url.removeprefix(dataset.catalog.url).replace(str(dataset.id), "ID")

    assert drives.same(link).startswith("/dataset/ID?segment_id=a")
