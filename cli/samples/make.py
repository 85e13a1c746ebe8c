"""Records the episodes that `sediment demo` loads: an arm that moves a block to a tray.

Run it with rerun-sdk installed. It overwrites the samples in the client's resources.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import rerun as rr
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Point = tuple[float, float, float]

SAMPLES = Path(__file__).parents[1] / "src/main/resources/io/sediment/cli/samples"
SECONDS = np.arange(180) / 30
SHOULDER = np.array([0.0, 0.0, 0.15])
LINK_METRES = 0.35
HOME = (0.25, 0.0, 0.4)
TRAY = (0.3, 0.35, 0.03)
GRASP_SECOND, SLIP_SECOND, RELEASE_SECOND = 2.0, 3.3, 4.8


@dataclass(frozen=True)
class Episode:
    name: str
    color: str
    rgb: tuple[int, int, int]
    block: Point
    success: bool = True

    @property
    def let_go_second(self) -> float:
        return RELEASE_SECOND if self.success else SLIP_SECOND


EPISODES = [
    Episode("episode_1", "red", (231, 76, 60), (0.45, -0.25, 0.03)),
    Episode("episode_2", "green", (46, 204, 113), (0.25, -0.4, 0.03)),
    Episode("episode_3", "blue", (52, 152, 219), (0.55, -0.1, 0.03), success=False),
    Episode("episode_4", "yellow", (241, 196, 15), (0.35, -0.15, 0.03)),
]


def hand_path(episode: Episode) -> Floats:
    """The hand's position in each frame, easing from one waypoint to the next."""
    lift = np.array([0, 0, 0.22])
    block, tray = np.array(episode.block), np.array(TRAY)
    times = [0, 1, 1.7, GRASP_SECOND, 2.8, 3.9, 4.6, RELEASE_SECOND, 6]
    waypoints = np.array(
        [HOME, block + lift, block, block, block + lift, tray + lift, tray, tray, HOME]
    )
    leg, fraction = np.divmod(np.interp(SECONDS, times, range(len(times))), 1)
    eased = leg + fraction**2 * (3 - 2 * fraction)
    return np.column_stack([np.interp(eased, range(len(times)), axis) for axis in waypoints.T])


def solve_arm(hand: Floats) -> tuple[Floats, Floats]:
    """The joint angles and the elbow's position that put the hand there."""
    x, y, z = (hand - SHOULDER).T
    yaw = np.arctan2(y, x)
    bend = np.arccos(np.sqrt(x**2 + y**2 + z**2) / (2 * LINK_METRES))
    pitch = np.arctan2(z, np.hypot(x, y)) + bend
    direction = np.column_stack(
        [np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), np.sin(pitch)]
    )
    return np.column_stack([yaw, pitch, -2 * bend]), SHOULDER + LINK_METRES * direction


def block_path(episode: Episode, hand: Floats) -> Floats:
    """The block rests, rides in the hand, and falls from where the hand lets go."""
    held = np.clip(SECONDS, GRASP_SECOND, episode.let_go_second)
    block = np.column_stack([np.interp(held, SECONDS, axis) for axis in hand.T])
    falling = np.maximum(SECONDS - episode.let_go_second, 0)
    block[:, 2] = np.maximum(block[:, 2] - 4.9 * falling**2, episode.block[2])
    return block


def log_scene(recording: rr.RecordingStream, episode: Episode, hand: Floats) -> None:
    scene: dict[str, rr.AsComponents] = {
        "world": rr.ViewCoordinates.RIGHT_HAND_Z_UP,
        "world/table": rr.Boxes3D(
            centers=[0.25, 0, -0.02], sizes=[0.9, 1.1, 0.04], colors=(70, 76, 88), fill_mode="solid"
        ),
        "world/tray": rr.Boxes3D(
            centers=TRAY, sizes=[0.16, 0.16, 0.06], colors=(236, 240, 241), labels="tray"
        ),
        "world/block": rr.Boxes3D(sizes=[0.06, 0.06, 0.06], colors=episode.rgb, fill_mode="solid"),
        "world/plan": rr.LineStrips3D([hand[::3]], radii=0.002, colors=episode.rgb),
        "world/links": rr.LineStrips3D.from_fields(radii=0.018, colors=(230, 126, 34)),
        "world/hand": rr.Points3D.from_fields(radii=0.028, colors=(236, 240, 241)),
        "arm/joints": rr.SeriesLines(names=["base", "shoulder", "elbow"]),
        "arm/grip_force": rr.SeriesLines(names="newtons", colors=episode.rgb),
    }
    for entity, archetype in scene.items():
        recording.log(entity, archetype, static=True)


def log_motion(recording: rr.RecordingStream, episode: Episode, hand: Floats) -> None:
    joints, elbow = solve_arm(hand)
    links = np.stack(
        [np.zeros_like(hand), np.broadcast_to(SHOULDER, hand.shape), elbow, hand], axis=1
    )
    let_go = episode.let_go_second
    force = np.interp(
        SECONDS, [GRASP_SECOND - 0.3, GRASP_SECOND, let_go - 0.1, let_go], [0, 12, 11, 0]
    )
    frames = [rr.TimeColumn("time", duration=SECONDS)]
    recording.send_columns("world/links", frames, rr.LineStrips3D.columns(strips=list(links)))
    recording.send_columns("world/hand", frames, rr.Points3D.columns(positions=hand))
    recording.send_columns(
        "world/block", frames, rr.Transform3D.columns(translation=block_path(episode, hand))
    )
    recording.send_columns("arm/joints", frames, rr.Scalars.columns(scalars=joints))
    recording.send_columns("arm/grip_force", frames, rr.Scalars.columns(scalars=force))
    ending = "Placed it in the tray" if episode.success else "The block slipped"
    recording.send_columns(
        "events",
        [rr.TimeColumn("time", duration=[0, GRASP_SECOND, let_go])],
        rr.TextLog.columns(
            text=[f"Reaching for the {episode.color} block", "Grasped it", ending],
            level=["INFO", "INFO", "INFO" if episode.success else "WARN"],
        ),
    )


def record(episode: Episode) -> None:
    with rr.RecordingStream("sediment_demo", recording_id=episode.name) as recording:
        recording.save(SAMPLES / f"{episode.name}.rrd")
        recording.send_recording_name(f"Move the {episode.color} block")
        recording.send_property(
            "episode", rr.AnyValues(block=episode.color, success=episode.success)
        )
        hand = hand_path(episode)
        log_scene(recording, episode, hand)
        log_motion(recording, episode, hand)


if __name__ == "__main__":
    for each in EPISODES:
        record(each)
