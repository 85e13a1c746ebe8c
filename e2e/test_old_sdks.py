"""Past SDK releases as clients, each in an environment of its own under .venvs/."""

import os
import subprocess
import sys

import pytest

from e2e.support.recordings import urls
from harness.process import ROOT

# Each release works with one DataFusion only.
DATAFUSION = {"0.29.2": "50.1.0", "0.33.1": "52.3.0", "0.36.2": "54.0.0", "0.41.0": "54.0.0"}
SHARED_PINS = ["numpy==2.4.6", "pandas==3.1.2", "pyarrow==27.0.0"]
SESSION = ROOT / "e2e/support/old_sdk_session.py"
# Taken before the tests hide the user's configuration from the SDK: pip needs its own.
USER_ENV = dict(os.environ)


def python_with(release):
    environment = ROOT / ".venvs" / f"rerun-{release}"
    python, stamp = environment / "bin/python", environment / "requirements.txt"
    pins = [f"rerun-sdk=={release}", f"datafusion=={DATAFUSION[release]}", *SHARED_PINS]
    if not stamp.exists() or stamp.read_text().split() != pins:
        subprocess.run([sys.executable, "-m", "venv", "--clear", environment], check=True)
        install = [python, "-m", "pip", "install", "--quiet", "--no-compile", *pins]
        subprocess.run(install, env=USER_ENV, check=True)
        stamp.write_text("\n".join(pins))
    return python


@pytest.mark.parametrize("release", DATAFUSION)
def test_a_session(sediment, dataset, folder, name, release):
    dataset.register(urls(folder.episode("original")), segment_id=["chosen"]).wait()

    result = subprocess.run(
        [python_with(release), SESSION, sediment.url, name, folder.path],
        capture_output=True,
        text=True,
        check=False,
    )

    assert result.returncode == 0, result.stderr
