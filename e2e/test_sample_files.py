"""Files written by past SDK releases, beside Rerun's server."""

import pytest

from e2e.support.reading import entities
from e2e.support.recordings import SAMPLE_RELEASES, sample

# Rerun's server regroups the chunks of a file with no footer. Sediment reports the file's own.
FOOTERLESS = {"0.23.4", "0.27.3"}
REGROUPED = ["rerun_num_chunks", "rerun_size_bytes"]


@pytest.mark.parametrize("release", SAMPLE_RELEASES)
def test_a_releases_file(datasets, release):
    [segment] = datasets.register(sample(release))

    assert "/arm/hand:Transform3D:translation" in datasets.same(lambda d: d.schema()).fields
    ignoring = REGROUPED if release in FOOTERLESS else []
    table = datasets.same(lambda d: d.segment_table(), ignoring=ignoring)
    assert table.column("property:RecordingInfo:name") == [["Pick up the cup"]]
    for fill in (False, True):
        rows = datasets.same(lambda d, fill=fill: d.reader("frame", fill_latest_at=fill))
        assert rows.column("/arm/joints:Scalars:scalars") == [[f, f / 2, -f] for f in range(20)]
    static = datasets.same(lambda d: d.reader(None))
    assert static.column("/world/table:Boxes3D:half_sizes")[0][0][:2] == [1, 0.5]
    assert "/camera" in datasets.same(lambda d: entities(d.segment_store(segment)))


def test_every_release_in_one_dataset(datasets):
    datasets.register(*map(sample, SAMPLE_RELEASES))

    assert len(datasets.same(lambda d: d.segment_table(), ignoring=REGROUPED).rows) == 5
    assert len(datasets.same(lambda d: d.reader("elapsed", fill_latest_at=True)).rows) == 100
