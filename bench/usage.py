"""The CPU time, memory and open files of a server, with PostgreSQL and its other children."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterable
from typing import Self

import psutil

from harness.servers import Rerun, Sediment

Server = Sediment | Rerun

MEMORY_TARGET_MB = 1_500


class Usage:
    """Covers the processes that the server has when this is made. A library has none."""

    def __init__(self, server: Server | None) -> None:
        parents = [psutil.Process(server.pid)] if server else []
        if isinstance(server, Sediment):
            parents += server.postmasters()
        self._processes = set(parents).union(*(each.children(recursive=True) for each in parents))
        self._cpu_seconds: dict[int, float] = {}

    def cpu_seconds(self) -> float:
        for process in self._processes:
            # Linux's clock id for a process's CPU time. /proc counts only in ticks of 10 ms.
            with contextlib.suppress(OSError):
                self._cpu_seconds[process.pid] = time.clock_gettime(~process.pid << 3 | 2)
        return sum(self._cpu_seconds.values())

    def memory_mb(self) -> float:
        """By proportional set size, which counts PostgreSQL's shared buffers once."""
        return self._total(lambda process: process.memory_full_info().pss) / 1e6

    def open_files(self) -> int:
        return self._total(psutil.Process.num_fds)

    def _total(self, read: Callable[[psutil.Process], int]) -> int:
        total = 0
        for process in self._processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                total += read(process)
        return total


def settle(usages: Iterable[Usage]) -> None:
    """Waits, for 2 s at most, until the servers idle: one's tidying up would slow the other."""
    window_seconds = 0.05
    usages = list(usages)
    for _ in range(40):
        before = sum(usage.cpu_seconds() for usage in usages)
        time.sleep(window_seconds)
        if sum(usage.cpu_seconds() for usage in usages) - before < window_seconds / 5:
            return


class Peak:
    """Samples the most memory and open files that a server has while the context lasts."""

    def __init__(self, server: Server) -> None:
        self.memory_mb = 0.0
        self.open_files = 0
        self._server = server
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._keep_sampling)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()
        self._sample()

    def _keep_sampling(self) -> None:
        while not self._done.wait(0.25):
            self._sample()

    def _sample(self) -> None:
        usage = Usage(self._server)
        self.memory_mb = max(self.memory_mb, usage.memory_mb())
        self.open_files = max(self.open_files, usage.open_files())
