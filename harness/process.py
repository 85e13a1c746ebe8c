"""A server process on loopback: its ports, its log, and its start and end."""

import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

import httpx

HOST = "127.0.0.1"
ROOT = Path(__file__).resolve().parent.parent

# Generous, because the launcher builds whatever is stale before it serves.
_START_TIMEOUT_SECONDS = 300
_STOP_TIMEOUT_SECONDS = 45
_LOG_TAIL_LINES = 80

_ports_given: set[int] = set()


def free_port() -> int:
    """Returns an unused port, never the same one twice: a stopped server will want its own back."""
    while True:
        with socket.socket() as probe:
            probe.bind((HOST, 0))
            port: int = probe.getsockname()[1]
        if port not in _ports_given:
            _ports_given.add(port)
            return port


def http_status(url: str) -> int | None:
    """Returns the status of a GET, or None while nothing answers."""
    try:
        return httpx.get(url, timeout=2, trust_env=False, verify=False).status_code
    except httpx.TransportError:
        return None


class ServerProcess:
    """Runs a command that is up once `is_ready` says so, with its output in the file `log`."""

    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        log: Path,
        is_ready: Callable[[], bool],
    ) -> None:
        self.command = list(command)
        self.log = log
        self._env = dict(env)
        self._is_ready = is_ready
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        if self._process is None:
            raise RuntimeError(f"{self.command[0]} is not running. Start it first.")
        return self._process.pid

    def start(self) -> None:
        """Launches the server and waits until it is ready."""
        if self._process is not None:
            raise RuntimeError(f"{self.command[0]} is already running. Stop it first.")
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                self.command,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        try:
            self._await_ready(self._process)
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Ends the server, and whatever it left running."""
        self.terminate()

    def terminate(self) -> None:
        """Asks the server's own process to shut down, and kills it if it does not."""
        if self._process is None:
            return
        self._process.terminate()
        try:
            self._process.wait(_STOP_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            pass
        finally:
            self.kill()

    def kill(self) -> None:
        """Sends SIGKILL to the server's own process, and to no other."""
        if self._process is None:
            return
        self._process.kill()
        self._process.wait()
        self._process = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _await_ready(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + _START_TIMEOUT_SECONDS
        while not self._is_ready():
            if process.poll() is not None:
                raise self._failure(f"exited with status {process.returncode}")
            if time.monotonic() > deadline:
                raise self._failure(f"was not ready after {_START_TIMEOUT_SECONDS} s")
            time.sleep(0.05)

    def _failure(self, cause: str) -> RuntimeError:
        tail = "\n".join(self.log.read_text(errors="replace").splitlines()[-_LOG_TAIL_LINES:])
        return RuntimeError(f"{' '.join(self.command)} {cause}. The end of {self.log}:\n{tail}")
