"""A user's session with whichever SDK runs it: old_sdk_session.py SERVER_URL DATASET FOLDER

The dataset exists, and has the segment `chosen`, registered under an id other than its
recording's, which no SDK before 0.44 could do itself.
"""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import rerun as rr
import rerun.blueprint as rrb
from datafusion import col
from rerun.catalog import CatalogClient

SPEED = "/speed:Scalars:scalars"


def record(folder, segment, offset):
    path = folder / f"{segment}.rrd"
    stream = rr.RecordingStream("e2e", recording_id=segment)
    stream.save(path)
    stream.send_property("run", rr.AnyValues(task=f"task-{segment}"))
    stream.log("robot", rr.TextDocument("r2"), static=True)
    for frame in range(6):
        stream.set_time("frame", sequence=frame)
        stream.log("grip" if frame % 2 else "speed", rr.Scalars(offset + frame))
        stream.flush()
    stream.disconnect()
    return path.as_uri()


def values(frame, column):
    """Maps each segment to the column's first values, in frame order."""
    rows = pa.table(frame).to_pylist()
    found = {}
    for row in sorted(rows, key=lambda row: row.get("frame") or 0):
        found.setdefault(row["rerun_segment_id"], []).append((row[column] or [None])[0])
    return found


def expect(actual, expected):
    assert actual == expected, f"{actual!r} is not {expected!r}"


def check_reading(dataset):
    expect(sorted(dataset.segment_ids()), ["a", "b"])
    expect(values(dataset.segment_table(), "property:run:task"), {"a": ["task-a"], "b": ["task-b"]})

    only_a = dataset.filter_segments(["a"])
    expect(values(only_a.reader("frame"), SPEED), {"a": [0, None, 2, None, 4, None]})
    speeds = dataset.filter_contents(["/speed"]).reader("frame")
    expect(values(speeds.filter(col("frame") >= 2), SPEED), {"a": [2, 4], "b": [12, 14]})
    filled = dataset.reader("frame", fill_latest_at=True).filter(col("frame") == 3)
    expect(values(filled, SPEED), {"a": [2], "b": [12]})
    sampled = only_a.reader("frame", using_index_values=np.array([1, 5]), fill_latest_at=True)
    expect(values(sampled, SPEED), {"a": [0, 4]})
    expect(values(dataset.reader(None), "/robot:TextDocument:text"), {"a": ["r2"], "b": ["r2"]})


def check_blueprints(catalog, dataset, folder):
    path = folder / "overview.rbl"
    rrb.Blueprint(rrb.TimeSeriesView(origin="/speed")).save("e2e", path)
    dataset.register_blueprint(path.as_uri())
    [blueprint] = dataset.blueprints()
    expect(catalog.get_dataset(dataset.name).default_blueprint(), blueprint)


def check_assets(dataset, folder):
    path = folder / "mesh.rrd"
    stream = rr.RecordingStream("e2e", recording_id="mesh", send_properties=False)
    stream.save(path)
    stream.log("mesh", rr.TextDocument("cube"), static=True)
    stream.disconnect()
    expect(dataset.register_asset(path.as_uri()), "mesh")
    chunks = dataset.segment_store("a").stream().to_chunks()
    assert {"/mesh", "/speed"} <= {chunk.entity_path for chunk in chunks}


def check_tables(catalog, name):
    key = pa.field("id", pa.int64(), metadata={"rerun:is_table_index": "true"})
    table = catalog.create_table(name, pa.schema([key, ("kind", pa.string())]))

    def rows():
        found = pa.table(catalog.get_table(name).reader()).to_pylist()
        return sorted((row["id"], row["kind"]) for row in found)

    table.append(id=[1, 2], kind=["cat", "cat"])
    table.upsert(id=[2, 3], kind=["dog", "dog"])
    expect(rows(), [(1, "cat"), (2, "dog"), (3, "dog")])
    table.overwrite(id=[4], kind=["owl"])
    expect(rows(), [(4, "owl")])
    assert name in catalog.table_names()
    table.delete()


def main(url, prepared, folder):
    catalog = CatalogClient(url)
    name = f"{prepared}-own"
    dataset = catalog.create_dataset(name)
    expect(dataset.register([record(folder, "a", 0)]).wait().segment_ids, ["a"])
    (folder / "more").mkdir()
    record(folder / "more", "b", 10)
    expect(dataset.register_prefix(f"{folder.as_uri()}/more/").wait().segment_ids, ["b"])
    assert name in [entry.name for entry in catalog.datasets()]

    check_reading(dataset)
    check_blueprints(catalog, dataset, folder)
    if hasattr(dataset, "assets_for_segment"):
        check_assets(dataset, folder)

    check_tables(catalog, prepared.replace("-", "_"))

    dataset.set_name(f"{name}-new")
    expect(str(catalog.get_dataset(f"{name}-new").id), str(dataset.id))
    dataset.delete()
    expect([entry for entry in catalog.dataset_names() if name in entry], [])

    expect(values(catalog.get_dataset(prepared).reader("frame"), SPEED), {"chosen": [1, 2, 3]})


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
