"""The command line, run as a user runs it."""

import json
import subprocess

from e2e.support.waiting import PATIENCE_SECONDS
from harness.servers import LAUNCHER


def launch(*args, **options):
    command = [LAUNCHER, *args]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE_SECONDS, check=False, **options
    )


class Cli:
    def __init__(self, server):
        self._url = server.http

    def run(self, *args, **options):
        """Checks that the command succeeds, and returns its output."""
        result = launch(*args, "--url", self._url, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--format", "json", **options))

    def fail(self, *args):
        """Checks that the command fails without a stack trace, and returns its standard error."""
        result = launch(*args, "--url", self._url)
        assert result.returncode == 1, result.stdout + result.stderr
        assert "\tat " not in result.stderr
        return result.stderr
