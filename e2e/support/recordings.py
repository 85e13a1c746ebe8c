"""Recordings that the SDK writes at test time, with the chunk boundaries that a test asks for."""

import random
import subprocess
from pathlib import Path

import numpy as np
import pyarrow as pa
import rerun as rr
import rerun.blueprint as rrb
from rerun.chunk import Chunk, LazyChunkStream

from harness.process import ROOT
from harness.servers import RERUN_BINARY

APPLICATION = "e2e"
SAMPLE_RELEASES = ["0.23.4", "0.27.3", "0.29.2", "0.36.2", "0.47.0"]
SPEED = "/speed:Scalars:scalars"


def sample(release):
    """The 20-frame episode as that SDK release wrote it. Its recording id is the file's stem."""
    return ROOT / "fixtures" / "recordings" / f"sdk-{release}.rrd"


def urls(*paths):
    return [path.as_uri() for path in paths]


def scalars(entity, frames, values):
    """A chunk on the timelines `frame` and `elapsed`, which takes 100 ms a frame."""
    elapsed = np.array(frames, dtype=np.int64) * np.timedelta64(100, "ms")
    indexes = [rr.TimeColumn("frame", sequence=frames), rr.TimeColumn("elapsed", duration=elapsed)]
    return Chunk.from_columns(entity, indexes, rr.Scalars.columns(scalars=values))


def columns(entity, indexes, **components):
    """A chunk of any Arrow values, static if `indexes` is empty."""
    batch = pa.record_batch({**indexes, **components})
    [chunk] = Chunk.from_record_batch(batch, index=list(indexes) or None, entity_path=entity)
    return chunk


def clear(entity, frame, *, recursive=False):
    indexes = [rr.TimeColumn("frame", sequence=[frame])]
    return Chunk.from_columns(entity, indexes, rr.Clear.columns(is_recursive=[recursive]))


def properties(group, **values):
    return Chunk.from_property(group, rr.AnyValues(**values))


def random_bytes(size_bytes):
    """The same bytes for the same size."""
    return random.Random(size_bytes).randbytes(size_bytes)


def noise(size_bytes):
    """A static chunk that no compression shrinks."""
    return columns("/noise", {}, blob=[[random_bytes(size_bytes)]])


class Folder:
    """A folder to write recordings in. Each method returns the path of its file."""

    def __init__(self, path: Path):
        self.path = path
        self.url = f"{path.as_uri()}/"

    def file(self, name, content=None):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is not None:
            path.write_bytes(content)
        return path

    def recording(self, segment, *chunks, file=None):
        path = self.file(file or f"{segment}.rrd")
        stream = LazyChunkStream.from_iter(chunks)
        stream.write_rrd(path, application_id=APPLICATION, recording_id=segment)
        return path

    def episode(self, segment, speeds=(1, 2, 3), *, file=None):
        """A recording whose SPEED column holds these values, from frame 0 on."""
        return self.recording(segment, scalars("/speed", range(len(speeds)), speeds), file=file)

    def asset(self, asset, text="mesh"):
        return self.recording(asset, columns(f"/assets/{asset}", {}, text=[[text]]))

    def footerless(self, segment, speeds=(1, 2, 3)):
        """An episode with one chunk for each value, and no footer."""
        path = self.file(f"{segment}.rrd")
        stream = rr.RecordingStream(APPLICATION, recording_id=segment, send_properties=False)
        stream.save(path, write_footer=False)
        for frame, speed in enumerate(speeds):
            stream.send_chunks([scalars("/speed", [frame], [speed])])
        stream.disconnect()
        return path

    def truncated(self, segment):
        """An episode of the speeds 1, 2 and 3, cut inside the message of the last."""
        path = self.footerless(segment)
        path.write_bytes(path.read_bytes()[:-100])
        return path

    def merged(self, file, *paths):
        """One stream, with one footer, that holds all these recordings."""
        path = self.file(file)
        command = [RERUN_BINARY, "rrd", "merge", *paths, "--output", path]
        subprocess.run(command, check=True, capture_output=True)
        return path

    def blueprint(self, file):
        path = self.file(file)
        rrb.Blueprint(rrb.TimeSeriesView(origin="/speed", name=file)).save(APPLICATION, path)
        return path
