"""The examples in docs/sql.md give the results that the page shows."""

import re

import numpy as np
import pytest
import rerun as rr
from rerun.chunk import Chunk

from e2e.support.recordings import Folder, properties, scalars
from harness.process import ROOT

PAGE = (ROOT / "docs" / "sql.md").read_text()
EXAMPLES = re.findall(r"^### ([^\n]*)\n.*?```sql\n(.*?)```\n\n(.*?)\n\n", PAGE, re.S | re.M)


def elbow(frames, ticks):
    """A chunk for each row. It turns half a radian a frame, and a tick of the clock is 100 ms."""
    for frame, tick in zip(frames, ticks, strict=True):
        clock = np.datetime64("2026-03-01", "ns") + np.array([tick]) * np.timedelta64(100, "ms")
        times = [rr.TimeColumn("frame", sequence=[frame]), rr.TimeColumn("clock", timestamp=clock)]
        yield Chunk.from_columns("/arm/elbow", times, rr.Scalars.columns(scalars=[frame / 2]))


@pytest.fixture(scope="module")
def manual(client, tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("manual"))
    steady, gappy, stepping = [0, 1, 2, 3, 4], [0, 1, 2, 5, 6], [0, 1, 2, 1, 2]
    episodes = [
        folder.recording("ep-1", *elbow(steady, steady), properties("robot", name="ada")),
        folder.recording("ep-2", *elbow(gappy, gappy), properties("robot", name="bo")),
        folder.recording("ep-3", *elbow(steady, stepping), properties("robot", name="ada")),
    ]
    scores = [
        folder.recording(segment, scalars("/quality", [0], [1]), file=f"quality/{segment}.rrd")
        for segment in ("ep-1", "ep-2")
    ]
    drives = client.create_dataset("drives")
    drives.register(episodes)
    drives.register(scores, layer_name="quality")
    drives.register(episodes[1:2], on_duplicate="replace")
    rows = {"segment": ["ep-1", "ep-2"], "kind": ["pick", "pick"]}
    labels = client.create_table("labels", rows, key=["segment"])
    labels.upsert([{"segment": "ep-2", "kind": "place"}])
    yield client
    drives.delete()
    labels.delete()


def test_every_example_is_found():
    assert len(EXAMPLES) == PAGE.count("```sql") > 0


@pytest.mark.parametrize(
    ("query", "shown"), [pytest.param(*example, id=title) for title, *example in EXAMPLES]
)
def test_an_example_gives_its_result(manual, query, shown):
    header, _, *rows = (line.strip("| ").split(" | ") for line in shown.splitlines())

    result = manual.sql(query)

    assert result.column_names == header
    assert [
        ["NULL" if cell is None else str(cell) for cell in row.values()]
        for row in result.to_pylist()
    ] == rows
