"""Short readings of a dataset through the SDK."""

from e2e.support.recordings import SPEED


def series(view, column=SPEED, **options):
    """Maps each segment to the column's cells in frame order, with one value or None a cell."""
    rows = view.reader("frame", **options).to_arrow_table().to_pylist()
    found = {}
    for row in sorted(rows, key=lambda row: row["frame"]):
        found.setdefault(row["rerun_segment_id"], []).append((row[column] or [None])[0])
    return found


def layers(dataset):
    """Maps each segment to its layers' names, oldest first."""
    rows = dataset.segment_table().to_arrow_table().to_pylist()
    return {row["rerun_segment_id"]: row["rerun_layer_names"] for row in rows}


def entities(store):
    return {chunk.entity_path for chunk in store.stream().to_chunks()}


def noise_of(dataset):
    """The bytes of the dataset's one `noise` chunk."""
    [[blob]] = dataset.reader(None).to_arrow_table()["/noise:blob"].to_pylist()
    return blob
