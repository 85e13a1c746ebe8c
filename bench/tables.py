"""Tables: Sediment through both clients, beside Rerun's server and `pylance`."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from statistics import median

import pyarrow as pa

from bench import tables_growth
from bench.report import Table, figure
from bench.run import Run
from bench.tables_clients import Client, Own, Pylance, Stock, StockOnSediment
from bench.tables_crowds import Crowd
from bench.tables_shapes import NARROW, SMALL_WRITE_ROWS, WIDE, Shape, loaded
from bench.timing import expect
from bench.turns import Call, take_turns
from bench.usage import Server, Usage, settle
from harness.servers import Rerun, Sediment

OWN, STOCK, RERUN, PYLANCE = "Sediment", "Sediment, stock SDK", "Rerun", "`pylance`"
EVERYONE = (OWN, STOCK, RERUN, PYLANCE)

# The peers compact nothing unasked, so a longer series would time their piled-up fragments.
WRITES_TO_A_TABLE = 200

Figures = dict[str, float]
Check = Callable[[pa.Table], None]


@dataclass(eq=False)
class Contender:
    client: Client
    server: Server | None
    has_table: bool = False

    def clear(self) -> None:
        if self.has_table:
            self.client.drop()
        self.has_table = False

    def load(self, shape: Shape) -> None:
        self.client.create(loaded(shape).to_reader())
        self.has_table = True

    def reset(self, shape: Shape) -> None:
        self.clear()
        self.load(shape)
        self.client.index()


@contextmanager
def _load(shape: Shape, side: Contender, number: int) -> Iterator[Call]:
    side.clear()
    yield partial(side.load, shape)
    if number == 0:
        _expect_rows(side.client.scan(), loaded(shape), in_order=False)
    # So that no indexing in the background runs into the next call.
    side.client.index()


@contextmanager
def _read(
    question: Callable[[Shape, Client, int], tuple[Callable[[], pa.Table], Check]],
    shape: Shape,
    side: Contender,
    number: int,
) -> Iterator[Call]:
    if number == 0:
        side.reset(shape)
    ask, check = question(shape, side.client, number)
    answers = []
    yield lambda: answers.append(ask())
    if number % 50 == 0:
        check(answers[0])


def _scan(shape: Shape, client: Client, _: int) -> tuple[Callable[[], pa.Table], Check]:
    return client.scan, lambda rows: _expect_rows(rows, loaded(shape), in_order=False)


def _get(shape: Shape, client: Client, number: int) -> tuple[Callable[[], pa.Table], Check]:
    [row] = shape.some_numbers(1, number)
    ask = partial(client.get, shape.keys([row])[0].as_py())
    return ask, lambda rows: _expect_rows(rows, loaded(shape).slice(row, 1))


def _take(shape: Shape, client: Client, number: int) -> tuple[Callable[[], pa.Table], Check]:
    positions = shape.some_numbers(100, number).tolist()
    ask = partial(client.take, positions)
    return ask, lambda rows: _expect_rows(rows, loaded(shape).take(positions))


def _group_by(shape: Shape, client: Client, _: int) -> tuple[Callable[[], pa.Table], Check]:
    def check(groups: pa.Table) -> None:
        model = loaded(shape).group_by("kind").aggregate([([], "count_all"), ("score", "sum")])
        ours, theirs = (
            {kind: (n, round(total, 6)) for kind, n, total in map(dict.values, each.to_pylist())}
            for each in (groups, model)
        )
        expect("the groups' agreement", ours == theirs, True)

    return client.group_by, check


@contextmanager
def _small_write(mode: str, shape: Shape, side: Contender, number: int) -> Iterator[Call]:
    if number % WRITES_TO_A_TABLE == 0:
        side.reset(shape)
    if mode == "append":
        rows = shape.rows(shape.new_numbers(number), score=-1.0)
    else:
        rows = shape.rows(shape.some_numbers(SMALL_WRITE_ROWS, number), score=-1.0)
    yield partial(getattr(side.client, mode), rows)
    if number == 0:
        _expect_rows(side.client.get(rows["id"][0].as_py()), pa.table(rows.slice(0, 1)))


def _expect_rows(actual: pa.Table, expected: pa.Table, *, in_order: bool = True) -> None:
    if not in_order:
        actual, expected = actual.sort_by("id"), expected.sort_by("id")
    expect("the rows' agreement", actual.columns == expected.columns, True)


@dataclass(frozen=True)
class Job:
    name: str
    trial: Callable[[Shape, Contender, int], AbstractContextManager[Call]]
    contenders: tuple[str, ...]
    target: str
    is_met: Callable[[Figures], bool]


JOBS = [
    Job("Load", _load, EVERYONE, "stock SDK: 2x Rerun", lambda ms: ms[RERUN] >= 2 * ms[STOCK]),
    Job(
        "Scan",
        partial(_read, _scan),
        EVERYONE,
        "stock SDK: 1.5x Rerun",
        lambda ms: ms[RERUN] >= 1.5 * ms[STOCK],
    ),
    Job(
        "`get` by key", partial(_read, _get), (OWN, RERUN, PYLANCE), "3 ms", lambda ms: ms[OWN] <= 3
    ),
    Job(
        "`take` of 100 rows",
        partial(_read, _take),
        (OWN, PYLANCE),
        "within 2x of `pylance`",
        lambda ms: ms[OWN] <= 2 * ms[PYLANCE],
    ),
    Job(
        "GROUP BY a string",
        partial(_read, _group_by),
        (OWN, RERUN),
        "4x Rerun",
        lambda ms: ms[RERUN] >= 4 * ms[OWN],
    ),
    *(
        Job(
            f"One small {mode}",
            partial(_small_write, mode),
            EVERYONE,
            "20 ms",
            lambda ms: max(ms[OWN], ms[STOCK]) <= 20,
        )
        for mode in ("append", "upsert")
    ),
]


@dataclass(frozen=True)
class CrowdJob:
    name: str
    clients: int
    mode: str
    target: str
    least_rate: Callable[[Figures], float]


CROWD_JOBS = [
    CrowdJob(
        "8 clients upserting",
        8,
        "upsert",
        "10x the better peer",
        lambda rates: 10 * max(rates[RERUN], rates[PYLANCE]),
    ),
    CrowdJob("16 clients appending", 16, "append", "no slower than Rerun", lambda r: r[RERUN]),
]


def measure(run: Run) -> None:
    names = [f"{shape.title}: {job.name}" for shape in (NARROW, WIDE) for job in JOBS]
    names += [f"{shape.title}: {job.name}" for shape in (NARROW, WIDE) for job in CROWD_JOBS]
    if run.wants(*names):
        with Sediment(run.scratch / "sediment") as ours, Rerun(run.scratch / "rerun") as rerun:
            sides = {
                OWN: Contender(Own(ours.http, "own"), ours),
                STOCK: Contender(StockOnSediment(ours.url, "stock"), ours),
                RERUN: Contender(Stock(rerun.url, "stock"), rerun),
                PYLANCE: Contender(Pylance(str(run.scratch), "pylance"), None),
            }
            for shape in (NARROW, WIDE):
                _measure_calls(run, shape, sides)
                _measure_crowds(run, shape, sides)
    tables_growth.measure(run)


def _measure_calls(run: Run, shape: Shape, sides: dict[str, Contender]) -> None:
    table = Table(f"Tables: {shape.title}, in ms", "Call", *EVERYONE, "Sediment's CPU")
    for job in JOBS:
        if run.wants(f"{shape.title}: {job.name}"):
            contenders = [sides[name] for name in job.contenders]
            timings, _ = take_turns(partial(job.trial, shape), contenders, run.repeats)
            ms = {name: t.median_ms for name, t in zip(job.contenders, timings, strict=True)}
            cells = [*_cells(ms), figure(timings[0].cpu_ms)]
            table.row(job.name, *cells, target=job.target, met=job.is_met(ms))


def _measure_crowds(run: Run, shape: Shape, sides: dict[str, Contender]) -> None:
    table = Table(f"Tables: {shape.title}, in small writes a second", "Load", *EVERYONE)
    for job in CROWD_JOBS:
        if not run.wants(f"{shape.title}: {job.name}"):
            continue
        turns: dict[str, list[float]] = {name: [] for name in EVERYONE}
        with Crowd(job.clients) as crowd:
            # The first round warms up, and does not count.
            for repeat in range(1 + run.repeats):
                for name in reversed(EVERYONE) if repeat % 2 else EVERYONE:
                    sides[name].reset(shape)
                    settle(Usage(side.server) for side in sides.values())
                    turns[name].append(crowd.rate(sides[name].client, shape, job.mode))
        rates = {name: median(each[1:]) for name, each in turns.items()}
        met = min(rates[OWN], rates[STOCK]) >= job.least_rate(rates)
        table.row(job.name, *_cells(rates), target=f"each client: {job.target}", met=met)


def _cells(figures: Figures) -> list[str]:
    return [figure(figures[name]) if name in figures else "" for name in EVERYONE]
