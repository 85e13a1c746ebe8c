"""Dataframes, logged rows and the segment table, computed by the server."""

import datetime
import decimal
import json

import pyarrow as pa
import pytest

import sediment as sd
from e2e.support.recordings import (
    SAMPLE_RELEASES,
    SPEED,
    clear,
    columns,
    properties,
    sample,
    scalars,
)
from e2e.support.rest import ok, problem


@pytest.fixture
def drives(client, name):
    return client.create_dataset(name)


def cells(table, column):
    return table[column].to_pylist()


def test_a_recursive_clear_holds_under_fill(drives, folder):
    joint = columns("/arm/joint", {"frame": [1, 5]}, x=[[1.0], [5.0]])
    clock = columns("/clock", {"frame": [3, 4, 6]}, t=[[3], [4], [6]])
    drives.register([folder.recording("a", joint, clear("/arm", 2, recursive=True), clock)])

    table = drives.dataframe("frame", fill_latest_at=True)

    assert cells(table, "frame") == [1, 2, 3, 4, 5, 6]
    assert cells(table, "/arm/joint:x") == [[1.0], None, None, None, [5.0], [5.0]]


def test_given_values_have_rows_where_there_is_no_data(drives, folder):
    drives.register([folder.episode("a"), folder.episode("b")])

    table = drives.dataframe("frame", using_index_values={"b": [100, -5, 1]}, fill_latest_at=True)

    assert cells(table, "rerun_segment_id") == ["b"] * 3
    assert cells(table, "frame") == [-5, 1, 100]
    assert cells(table, SPEED) == [None, [2.0], [3.0]]


def test_no_index_gives_a_row_for_each_segment_with_static_data(drives, folder):
    drives.register([folder.episode("a"), folder.asset("b")])

    assert drives.dataframe(None).to_pylist() == [
        {"rerun_segment_id": "b", "elapsed": None, "frame": None, "/assets/b:text": ["mesh"]}
    ]


def test_columns_keep_the_rows_and_contents_choose_them(drives, folder):
    drives.register([folder.recording("a", scalars("/speed", [0], [1]), scalars("/z", [7], [2]))])

    narrowed = drives.dataframe("frame", columns=[SPEED, "frame"])
    chosen = drives.dataframe("frame", contents="/speed", columns=[SPEED, "frame"])

    assert narrowed.to_pydict() == {SPEED: [[1.0], None], "frame": [0, 7]}
    assert chosen.to_pydict() == {SPEED: [[1.0]], "frame": [0]}


@pytest.mark.parametrize("release", SAMPLE_RELEASES)
def test_old_files_give_the_dataframe_that_the_sdk_gives(datasets, client, name, release):
    datasets.register(sample(release))
    contents = ["/**", "/__properties/**"]

    ours = client.get_dataset(name).dataframe("frame", contents, fill_latest_at=True)

    theirs = datasets.theirs.filter_contents(contents).reader("frame", fill_latest_at=True)
    expected = theirs.to_arrow_table().sort_by("frame")
    assert len(ours) >= 20
    assert sorted(ours.column_names) == sorted(expected.column_names)
    assert ours.select(expected.column_names).equals(expected)


def test_narrower_types_are_widened_to_the_datasets(drives, folder):
    for segment, cell in {"a": {"x": 1, "y": None}, "b": {"z": True, "y": "b"}}.items():
        drives.register([folder.recording(segment, columns("/e", {"frame": [0]}, v=[[cell]]))])

    table = drives.dataframe("frame")

    table.validate(full=True)
    assert cells(table, "/e:v") == [
        [{"x": 1, "y": None, "z": None}],
        [{"x": None, "y": "b", "z": True}],
    ]


def arrays():
    """Three values of each layout that needs code of its own."""
    numbers, words = pa.array([1, None, 3]), pa.array(["a", None, "longer than twelve bytes"])
    lists, members = [[1], None, [2, 3]], pa.array([1, 0, 1], pa.int8())
    prices = [decimal.Decimal("-1.25"), None, decimal.Decimal("7.50")]
    return {
        "large_string": words.cast(pa.large_string()),
        "string_view": words.cast(pa.string_view()),
        "dictionary": words.dictionary_encode(),
        "runs": pa.RunEndEncodedArray.from_arrays([2, 3], ["a", None]),
        "fixed_binary": pa.array([b"ab", None, b"cd"], pa.binary(2)),
        "decimal32": pa.array(prices, pa.decimal32(5, 2)),
        "date": pa.array([datetime.date(2020, 1, 2), None, datetime.date(1960, 3, 4)]),
        "large_list": pa.array(lists, pa.large_list(pa.int16())),
        "list_view": pa.array(lists, pa.list_view(pa.int16())),
        "map": pa.array([[("k", 1)], None, []], pa.map_(pa.string(), pa.int8())),
        "sparse_union": pa.UnionArray.from_sparse(members, [numbers, words], ["n", "w"]),
        "dense_union": pa.UnionArray.from_dense(
            members, pa.array([2, 0, 0], pa.int32()), [numbers, words], ["n", "w"], [0, 1]
        ),
    }


def test_every_layout_comes_out_plain_with_its_values(drives, folder):
    lists = {name: pa.ListArray.from_arrays([0, 1, 3], values) for name, values in arrays().items()}
    chunks = [columns("/e", {"frame": [5, 2]}, **lists), scalars("/speed", [0, 3], [0, 0])]
    drives.register([folder.recording("a", *chunks)])

    table = drives.dataframe("frame", fill_latest_at=True)

    table.validate(full=True)
    for name, values in lists.items():
        late, early = values.to_pylist()
        assert cells(table, f"/e:{name}") == [None, early, early, late], name
    assert table.schema.field("/e:dictionary").type == pa.list_(pa.string())


def test_logged_has_the_rows_that_a_dataframe_hides(drives, folder):
    base = [
        columns("/log", {"frame": [5, 5, 3]}, text=[["error"], ["fine"], ["stepped back"]]),
        columns("/log", {}, unit=[["static"]]),
        clear("/log", 9),
        scalars("/speed", [0], [1]),
    ]
    drives.register([folder.recording("a", *base), folder.episode("b")])
    extra = folder.recording("a", columns("/log", {"tick": [1]}, text=[["later"]]), file="x.rrd")
    drives.register([extra], layer_name="extra")

    table = drives.logged("/log").sort_by("rerun_row_id")

    assert cells(table, "/log:text") == [
        ["error"],
        ["fine"],
        ["stepped back"],
        None,
        None,
        ["later"],
    ]
    assert cells(table, "frame") == [5, 5, 3, None, 9, None]
    assert cells(table, "/log:unit")[3] == ["static"]
    assert cells(table, "/log:Clear:is_recursive")[4] == [False]
    assert cells(table, "rerun_layer_name") == ["base"] * 5 + ["extra"]
    assert cells(drives.logged("speed", segments="b"), SPEED) == [[1.0], [2.0], [3.0]]


def test_every_past_version_can_be_read(drives, folder, rest):
    drives.register([folder.episode("a", [1])])
    drives.register([folder.episode("a", [2], file="again.rrd")], on_duplicate="replace")
    drives.register([folder.recording("b", scalars("/speed", [0], [3]), properties("p", n=1))])
    ok(rest.post(f"/datasets/{drives.name}/unregister", json={"segments": ["a"]}))

    for version, speeds in {3: [2, 3], 1: [1], 4: [3], 2: [2]}.items():
        expected = [[speed] for speed in speeds]
        assert cells(drives.dataframe("frame", version=version), SPEED) == expected
        assert cells(drives.logged("/speed", version=version), SPEED) == expected
    assert len(drives.segment_table(version=0)) == 0
    assert "property:p:n" not in drives.segment_table(version=2).column_names
    assert cells(drives.segment_table(version=3), "property:p:n") == [None, [1]]
    with pytest.raises(sd.NotFoundError, match="versions are 0 to 4"):
        drives.dataframe("frame", version=5)


def test_the_segment_table_is_the_sdks(dataset, client, folder):
    paths = [sample("0.47.0"), folder.episode("a")]
    dataset.register([path.as_uri() for path in paths]).wait()

    table = client.get_dataset(dataset.name).segment_table()

    assert table.equals(dataset.segment_table().to_arrow_table().sort_by("rerun_segment_id"))


def test_plain_http_gets_json_lines_and_the_version(drives, folder, rest):
    drives.register([folder.episode("a")])
    body = {"index": "frame", "columns": ["frame", SPEED], "range": {"start": 1}}

    response = rest.post(f"/datasets/{drives.name}/dataframe", json=body)

    rows = [json.loads(line) for line in response.text.splitlines()]
    assert rows == [{"frame": 1, SPEED: [2.0]}, {"frame": 2, SPEED: [3.0]}]
    assert response.headers["sediment-version"] == "1"


def test_mistakes_are_explained(drives, folder, rest):
    drives.register([folder.episode("episode")])
    path = f"/datasets/{drives.name}"
    invalid, not_found = (400, "INVALID"), (404, "NOT_FOUND")

    for body, error, words in [
        ({"index": "frmae"}, invalid, "Did you mean 'frame'?"),
        ({"contents": ["/sped/**"]}, invalid, "Did you mean '/speed'?"),
        ({"columns": ["/speed:Scalars:scalar"]}, invalid, f"Did you mean '{SPEED}'?"),
        ({"columns": ["frame", "frame"]}, invalid, "twice"),
        ({"columns": []}, invalid, "empty"),
        ({"segments": ["episod"]}, not_found, "Did you mean 'episode'?"),
        ({"segments": [None]}, invalid, "null"),
        ({"index_values": {"episod": [1]}}, not_found, "Did you mean 'episode'?"),
        ({"index_values": [1, 1]}, invalid, "twice"),
        ({"index_values": [1.5]}, invalid, "nanoseconds"),
        ({"range": {"start": 0.5}}, invalid, "nanoseconds"),
        ({"range": {"start": 2, "end": 1}}, invalid, "ends before it starts"),
        ({"index": None, "range": {"end": 1}}, invalid, "needs an index"),
        ({"fill": True}, invalid, "fill"),
        ({"version": -1}, not_found, "no version -1"),
    ]:
        response = rest.post(f"{path}/dataframe", json={"index": "frame", **body})
        assert words in problem(response, *error), body
    assert "index" in problem(rest.post(f"{path}/dataframe", json={}), *invalid)
    assert "'/speed'" in problem(rest.get(f"{path}/logged?entity=/sped"), *invalid)
    assert "'entity'" in problem(rest.get(f"{path}/logged"), *invalid)
    assert "'episode'" in problem(rest.get(f"{path}/export?segment=episod"), *not_found)


def test_a_changed_file_fails_the_read_even_in_mid_stream(drives, folder):
    images = {"frame": list(range(8))}, [[bytes([n]) * 1_000_000] for n in range(8)]
    paths = [
        folder.recording(name, columns("/camera", images[0], blob=images[1])) for name in "abc"
    ]
    drives.register(paths)
    paths[-1].write_bytes(paths[0].read_bytes()[:-1])

    with pytest.raises(sd.Error, match=r"c\.rrd"):
        drives.dataframe("frame", segments="c")
    with pytest.raises(sd.Error):
        drives.dataframe("frame")


def test_openapi_describes_the_calls(rest, sediment):
    paths = rest.get(f"{sediment.http}/q/openapi?format=json").json()["paths"]

    for call, method in {
        "dataframe": "post",
        "logged": "get",
        "segments": "get",
        "export": "get",
    }.items():
        assert "200" in paths[f"/api/v1/datasets/{{dataset}}/{call}"][method]["responses"]


def test_a_name_wins_over_an_id_that_it_looks_like(drives, client, folder, rest):
    drives.register([folder.episode("by-id")])
    path = f"/datasets/{drives.id}/segments"
    assert "by-id" in rest.get(path).text

    client.create_dataset(str(drives.id)).register([folder.episode("by-name")])

    assert "by-name" in rest.get(path).text
