"""Generated recordings, cached by their shape."""

import hashlib
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import rerun as rr
from numpy.typing import NDArray

from bench.report import note

# The writer's queue is emptied this often, so that a huge file is not first built in memory.
_FLUSH_BYTES = 50_000_000


@dataclass(frozen=True)
class Shape:
    """Signals of 7 doubles and a camera, on two timelines; a static entity; four properties."""

    name: str
    count: int
    seconds: int = 10
    signals: int = 4
    signal_hz: int = 100
    signal_chunk_seconds: int = 5
    camera_hz: int = 10
    image_bytes: int = 1_000


EPISODES = Shape("episode", 2_000)
DRIVES = Shape(
    "drive",
    40,
    seconds=60,
    signals=8,
    signal_hz=50,
    signal_chunk_seconds=2,
    camera_hz=2,
    image_bytes=30_000,
)
CLIPS = Shape("clip", 10_000, seconds=1, signal_hz=20, image_bytes=100)
SPARE_CLIPS = replace(CLIPS, name="spare", count=100)


@dataclass(frozen=True)
class Episodes:
    shape: Shape
    folder: Path

    @property
    def prefix(self) -> str:
        return f"{self.folder.as_uri()}/"

    def segment(self, number: int) -> str:
        return f"{self.shape.name}_{number:05}"

    def path(self, number: int) -> Path:
        return self.folder / f"{self.segment(number)}.rrd"

    def url(self, number: int) -> str:
        return self.path(number).as_uri()

    def urls(self, count: int) -> list[str]:
        return [self.url(number) for number in range(count)]


def generate(shape: Shape, data: Path) -> Episodes:
    """Returns the recordings of that shape, and writes them first if `data` lacks them."""
    key = hashlib.sha256(f"{shape} {rr.__version__}".encode()).hexdigest()[:8]
    episodes = Episodes(shape, data / f"{shape.name}-{key}")
    if not episodes.folder.exists():
        note(f"Writing {shape.count:,} recordings to {episodes.folder}")
        unfinished = Episodes(shape, episodes.folder.with_suffix(".unfinished"))
        unfinished.folder.mkdir(exist_ok=True)
        # Not forked: the SDK's threads would be missing in the child.
        with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
            list(pool.map(partial(_write, unfinished), range(shape.count), chunksize=10))
        unfinished.folder.rename(episodes.folder)
    return episodes


def _write(episodes: Episodes, number: int) -> None:
    rr.set_strict_mode(True)
    random = np.random.default_rng(number)
    recording = rr.RecordingStream("bench", recording_id=episodes.segment(number))
    recording.save(episodes.path(number))
    recording.send_property(
        "episode",
        rr.AnyValues(
            robot=f"robot{number % 20}", take=number, success=number % 3 > 0, score=random.random()
        ),
    )
    recording.log("/base", rr.Points3D([[0, 0, 0]]), static=True)
    _send_signals(recording, episodes.shape, random)
    _send_camera(recording, episodes.shape, random)
    recording.disconnect()


def _send_signals(recording: rr.RecordingStream, shape: Shape, random: np.random.Generator) -> None:
    frames = np.arange(shape.seconds * shape.signal_hz)
    for chunk in np.array_split(frames, max(1, shape.seconds // shape.signal_chunk_seconds)):
        timelines = _timelines(shape, chunk)
        for signal in range(shape.signals):
            values = rr.Scalars.columns(scalars=random.random(len(chunk) * 7))
            recording.send_columns(
                f"/signal/{signal}", timelines, values.partition([7] * len(chunk))
            )


def _send_camera(recording: rr.RecordingStream, shape: Shape, random: np.random.Generator) -> None:
    frames = np.arange(0, shape.seconds * shape.signal_hz, shape.signal_hz // shape.camera_hz)
    chunk_bytes = shape.camera_hz * shape.image_bytes
    for second, chunk in enumerate(np.array_split(frames, shape.seconds), start=1):
        # Random bytes, because encoded images do not compress either.
        images = [random.bytes(shape.image_bytes) for _ in chunk]
        recording.send_columns(
            "/camera", _timelines(shape, chunk), rr.EncodedImage.columns(blob=images)
        )
        if second % max(1, _FLUSH_BYTES // chunk_bytes) == 0:
            recording.flush()


def _timelines(shape: Shape, frames: NDArray[np.int64]) -> list[rr.TimeColumn]:
    return [
        rr.TimeColumn("frame", sequence=frames),
        rr.TimeColumn("time", duration=frames / shape.signal_hz),
    ]
