"""Sediment and Rerun's own server, each on a folder and on free loopback ports."""

import contextlib
import os
import subprocess
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path

import psutil

from harness.process import HOST, ROOT, ServerProcess, free_port, http_status

LAUNCHER = ROOT / "sediment"
# The `rerun` on the PATH is a Python wrapper, whose pid would not be the server's.
RERUN_BINARY = str(files("rerun_cli") / "rerun")


def without_analytics(home: Path) -> dict[str, str]:
    """Returns variables that turn Rerun's analytics off, yet leave the user's settings alone."""
    env = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(home))
    subprocess.run(
        [RERUN_BINARY, "analytics", "disable"],
        env={**os.environ, **env},
        check=True,
        capture_output=True,
    )
    return env


class Sediment(ServerProcess):
    """`./sediment serve`, whose addresses stay the same across restarts.

    The log is beside the data folder. As in a real crash, `kill` leaves PostgreSQL running;
    `stop`, and so leaving the context, ends it.
    """

    def __init__(
        self, data: Path, args: Sequence[str] = (), env: Mapping[str, str] | None = None
    ) -> None:
        self.data = data.resolve()
        self.port, kafka_port = free_port(), free_port()
        self.url = f"rerun+http://{HOST}:{self.port}"
        self.http = f"http://{HOST}:{self.port}"
        self.kafka = f"{HOST}:{kafka_port}"
        ports = ["--port", str(self.port), "--kafka-port", str(kafka_port)]
        super().__init__(
            [str(LAUNCHER), "serve", "--data", str(self.data), *ports, *args],
            {**os.environ, **(env or {})},
            self.data.with_name(f"{self.data.name}.log"),
            lambda: http_status(f"{self.http}/q/health/ready") == 200,
        )

    def stop(self) -> None:
        super().stop()
        for postmaster in self.postmasters():
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [postmaster, *postmaster.children(recursive=True)]
                for process in family:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        process.kill()
                psutil.wait_procs(family, timeout=5)

    def postmasters(self) -> list[psutil.Process]:
        """Returns the PostgreSQL servers running on this data folder.

        PostgreSQL detaches from its parent, so its pid file is the only way to find it. A stale
        pid may have been reused, hence the look at the working directory.
        """
        found = []
        for pid_file in [
            *self.data.glob("*/postmaster.pid"),
            *self.data.glob("*/*/postmaster.pid"),
        ]:
            with contextlib.suppress(psutil.Error, FileNotFoundError, ValueError):
                process = psutil.Process(int(pid_file.read_text().partition("\n")[0]))
                if Path(process.cwd()) == pid_file.parent:
                    found.append(process)
        return found


class Rerun(ServerProcess):
    """The `rerun server` of the installed SDK, with its analytics off."""

    def __init__(self, data: Path) -> None:
        self.data = data.resolve()
        port = free_port()
        self.url = f"rerun+http://{HOST}:{port}"
        self.http = f"http://{HOST}:{port}"
        storage = self.data / "storage"
        storage.mkdir(parents=True, exist_ok=True)
        address = ["--host", HOST, "--port", str(port)]
        super().__init__(
            [RERUN_BINARY, "server", *address, "--default-storage", str(storage)],
            {**os.environ, **without_analytics(self.data / "home")},
            self.data.with_name(f"{self.data.name}.log"),
            lambda: http_status(f"{self.http}/version") == 200,
        )
