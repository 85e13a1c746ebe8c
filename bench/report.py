"""Markdown tables, printed a row at a time so that a long run shows its results early."""

import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

import psutil


class Table:
    """A table that ends with a target and whether it was met. With no rows it prints nothing."""

    def __init__(self, title: str, *headings: str) -> None:
        columns = [*headings, "Target", "Result"]
        self._head = f"\n## {title}\n\n{_line(columns)}\n{_line(['---'] * len(columns))}\n"

    def row(self, *cells: str, target: str = "", met: bool = True) -> None:
        verdict = ("met" if met else "**missed**") if target else ""
        print(self._head + _line([*cells, target, verdict]), flush=True)
        self._head = ""


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def figure(value: float) -> str:
    """Formats a measurement with no more digits than its noise deserves."""
    if value >= 10:
        return f"{value:,.0f}"
    return f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def hardware() -> str:
    models = (
        line.partition(":")[2].strip()
        for line in Path("/proc/cpuinfo").read_text().splitlines()
        if line.startswith("model name")
    )
    return (
        f"Hardware: {len(os.sched_getaffinity(0))} cores of {next(models, 'an unnamed CPU')}"
        f" ({platform.machine()}), {psutil.virtual_memory().total / 1e9:.0f} GB of memory,"
        f" shared by clients and servers; load {os.getloadavg()[0]:.1f} at the start."
        f" Rerun SDK and server {version('rerun-sdk')}."
    )
