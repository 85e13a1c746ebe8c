"""Runs one workload on several sides, turn by turn, so that all meet the same noise."""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from statistics import mean, median
from typing import Protocol, TypeVar

import pyarrow as pa
from rerun.catalog import CatalogClient, DatasetEntry

from bench.episodes import Episodes
from bench.usage import Server, Usage, settle

# Each is a budget: quick calls are repeated until it is spent, and a slow one is made once.
_WARM_UP_SECONDS = 4.0
_TURN_SECONDS = 0.3

_ROW_KEYS = ("rerun_segment_id", "frame")
_WALL_CLOCK_COLUMN = "rerun_last_updated_at"


class Side:
    """A server, its client, and the datasets registered so far."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.client = CatalogClient(server.url)
        self._datasets: dict[str, DatasetEntry] = {}

    def dataset(self, episodes: Episodes, count: int | None = None) -> DatasetEntry:
        """Returns a dataset of the first `count` episodes, or of all."""
        count = count or episodes.shape.count
        name = f"{episodes.shape.name}_{count}"
        if name not in self._datasets:
            self._datasets[name] = self.client.create_dataset(name)
            self._datasets[name].register(episodes.urls(count)).wait()
        return self._datasets[name]


class Served(Protocol):
    @property
    def server(self) -> Server | None: ...


_Side = TypeVar("_Side", bound=Served)

Call = Callable[[], object]
# Sets up a side's nth call, yields it to be timed, and tidies up after it.
TrialOn = Callable[[_Side, int], AbstractContextManager[Call]]
Trial = TrialOn[Side]


@dataclass
class Timings:
    wall: list[float] = field(default_factory=list)
    server_cpu: list[float] = field(default_factory=list)

    @property
    def median_ms(self) -> float:
        return median(self.wall) * 1000

    @property
    def cpu_ms(self) -> float:
        """The mean, because a median would leave out most garbage collection."""
        return mean(self.server_cpu) * 1000


def take_turns(
    trial: TrialOn[_Side], sides: Sequence[_Side], repeats: int
) -> tuple[list[Timings], bool]:
    """Returns each side's timings, and whether the sides gave the same answer."""
    numbers = {side: itertools.count() for side in sides}
    answers = []
    for side in sides:
        deadline = time.monotonic() + _WARM_UP_SECONDS
        with trial(side, next(numbers[side])) as call:
            answers.append(_comparable(call()))
        while time.monotonic() < deadline:
            with trial(side, next(numbers[side])) as call:
                call()
    agree = all(answer == answers[0] for answer in answers)
    answers.clear()

    timings = [Timings() for _ in sides]
    for repeat in range(repeats):
        usages = [Usage(side.server) for side in sides]
        turns = list(zip(sides, usages, timings, strict=True))
        for side, usage, timing in reversed(turns) if repeat % 2 else turns:
            settle(usages)
            _take_turn(trial, side, numbers[side], usage, timing)
    return timings, agree


def _take_turn(
    trial: TrialOn[_Side], side: _Side, numbers: Iterator[int], usage: Usage, timings: Timings
) -> None:
    deadline = time.monotonic() + _TURN_SECONDS
    while time.monotonic() < deadline:
        with trial(side, next(numbers)) as call:
            cpu_before = usage.cpu_seconds()
            start = time.perf_counter()
            answer = call()
            timings.wall.append(time.perf_counter() - start)
            timings.server_cpu.append(usage.cpu_seconds() - cpu_before)
            del answer


def _comparable(answer: object) -> object:
    """Takes out what may differ between right answers: order, and when it was registered."""
    if isinstance(answer, pa.Table):
        table = answer.select(sorted(set(answer.column_names) - {_WALL_CLOCK_COLUMN}))
        return table.sort_by([(key, "ascending") for key in _ROW_KEYS if key in table.column_names])
    return sorted(answer) if isinstance(answer, list) else answer
