"""Runs benchmark suites, and prints a Markdown table for each."""

import argparse
import os
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import dataframes, datasets, footprint, kafka, large, s3, tables
from bench.report import hardware
from bench.run import Run
from harness.servers import LAUNCHER, without_analytics

SUITES: dict[str, Callable[[Run], None]] = {
    "datasets": datasets.measure,
    "dataframes": dataframes.measure,
    "tables": tables.measure,
    "footprint": footprint.measure,
    "kafka": kafka.measure,
    "s3": s3.measure,
    "large": large.measure,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (all)")
    parser.add_argument(
        "--data",
        type=Path,
        default=Path(tempfile.gettempdir()) / "sediment-bench",
        metavar="DIR",
        help="where generated recordings are kept, and the servers run (%(default)s)",
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="only rows with this text")
    parser.add_argument("--repeats", type=int, default=5, metavar="N", help="(%(default)s)")
    arguments = parser.parse_args()
    for name in arguments.suites:
        if name not in SUITES:
            parser.error(f"There is no suite '{name}'. Choose from {', '.join(SUITES)}.")
    if arguments.repeats < 1:
        parser.error("--repeats must be 1 or more.")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    data = arguments.data.resolve()
    data.mkdir(parents=True, exist_ok=True)
    # Rerun's server keeps a file open for each layer.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    # Build now, and never between or inside measurements.
    subprocess.run([LAUNCHER, "serve", "--version"], check=True, stdout=subprocess.DEVNULL)
    os.environ["SEDIMENT_NO_BUILD"] = "1"
    os.environ.update(without_analytics(data / "home"))

    print(hardware())
    for name in arguments.suites or SUITES:
        with Run(data, arguments.only, arguments.repeats, name) as run:
            SUITES[name](run)


if __name__ == "__main__":
    main()
