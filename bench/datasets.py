"""Dataset calls through the stock SDK, warm, on Sediment and on Rerun's server."""

from dataclasses import replace

from bench.episodes import DRIVES, EPISODES
from bench.report import Table, figure
from bench.run import Run
from bench.turns import Side, Timings, take_turns
from bench.workloads import Workload, one_file, reads, writes
from harness.servers import Rerun, Sediment

HEADINGS = ("Call", "Sediment ms", "Rerun ms", "Speed-up", "Sediment CPU ms", "Rerun CPU ms")


def measure(run: Run) -> None:
    episodes, drives = run.episodes(EPISODES), run.episodes(DRIVES)
    groups = {
        "2,000 episodes of 10 s": [*reads(episodes), *writes(episodes)],
        # The speed-ups are set for the shape above. Here, no read may be slower.
        "40 drives of 60 s": [
            *(replace(each, speedup=1, cpu_share=None) for each in reads(drives)),
            *(replace(each, speedup=None, most_ms=None) for each in writes(drives)),
        ],
        "small and large": one_file(run),
    }
    wrong = []
    with Sediment(run.scratch / "sediment") as sediment, Rerun(run.scratch / "rerun") as rerun:
        sides = [Side(sediment), Side(rerun)]
        for title, workloads in groups.items():
            table = Table(f"Datasets: {title}", *HEADINGS)
            for workload in workloads:
                if run.wants(f"{title}: {workload.name}"):
                    (ours, theirs), agree = take_turns(workload.trial, sides, run.repeats)
                    _report(table, workload, ours, theirs, agree)
                    if not agree:
                        wrong.append(f"{title}: {workload.name}")
    if wrong:
        raise RuntimeError(f"The two servers' answers differ for {'; '.join(wrong)}.")


def _report(table: Table, workload: Workload, ours: Timings, theirs: Timings, agree: bool) -> None:
    speedup = theirs.median_ms / ours.median_ms
    targets = {} if agree else {"the same answer": False}
    if workload.speedup is not None:
        name = "no slower" if workload.speedup == 1 else f"{workload.speedup:g}x"
        targets[name] = speedup >= workload.speedup
    if workload.cpu_share is not None:
        name = f"{workload.cpu_share:.0%} of the CPU"
        targets[name] = ours.cpu_ms <= theirs.cpu_ms * workload.cpu_share
    if workload.most_ms is not None:
        targets[f"{workload.most_ms:g} ms"] = ours.median_ms <= workload.most_ms
    table.row(
        workload.name,
        figure(ours.median_ms),
        figure(theirs.median_ms),
        f"{speedup:.2f}x",
        figure(ours.cpu_ms),
        figure(theirs.cpu_ms),
        target=", ".join(targets),
        met=all(targets.values()),
    )
