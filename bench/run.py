"""What one suite is asked to do, and where."""

import shutil
import tempfile
from pathlib import Path
from typing import Self

from bench.episodes import Episodes, Shape, generate
from bench.report import note


class Run:
    """Owns a scratch folder for the servers. After a failure, their logs stay."""

    def __init__(self, data: Path, only: str, repeats: int, suite: str) -> None:
        self.repeats = repeats
        self.scratch = Path(tempfile.mkdtemp(prefix=f"run-{suite}-", dir=data))
        self._data = data
        self._only = only.lower()

    def wants(self, *rows: str) -> bool:
        """Whether `--only` picks any of these rows."""
        return any(self._only in row.lower() for row in rows)

    def episodes(self, shape: Shape) -> Episodes:
        return generate(shape, self._data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            shutil.rmtree(self.scratch)
            return
        for path in self.scratch.iterdir():
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
        note(f"The servers' logs are in {self.scratch}.")
