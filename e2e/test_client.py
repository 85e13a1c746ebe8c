"""The Python client as a package: installed, and used from other processes."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from datetime import date
from operator import methodcaller

import numpy as np
import pytest

from e2e.support.tables import ids, labels
from harness.process import ROOT

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
SESSION = """
import sys, sediment
print(sediment.__file__, sediment.connect().get_table(sys.argv[1]).get([2])["score"][0])
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wheel(folder):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, ROOT / "python")
    [built] = folder.glob("*.whl")
    return built


def git_url(folder):
    """A repository of the files as they are now, which need not be committed or in a clone."""
    shutil.copytree(
        ROOT / "python", folder / "python", ignore=shutil.ignore_patterns("__pycache__")
    )
    git = ["git", "-C", folder, "-c", "user.name=e2e", "-c", "user.email=e2e@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Add the client"]):
        run(*git, *arguments)
    return f"git+{folder.as_uri()}#subdirectory=python"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_installs_with_its_types(sediment, table, folder, tmp_path, source):
    run(*PIP, "install", *OFFLINE, "--target", tmp_path, source(folder.path))
    env = {**os.environ, "PYTHONPATH": str(tmp_path), "SEDIMENT_URL": sediment.url}

    # From the root, where the launcher has the package's name.
    printed = run(sys.executable, "-c", SESSION, table.name, env=env, cwd=ROOT)

    assert printed.split() == [str(tmp_path / "sediment/__init__.py"), "1.0"]
    assert (tmp_path / "sediment/py.typed").exists()


def test_threads_share_a_table(table):
    table.append(labels(*range(4, 200)))
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda key: ids(table.get([key])), range(1, 200))
        assert list(found) == [[key] for key in range(1, 200)]


def test_a_table_goes_to_a_worker_by_pickle(table):
    table.get([1])
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert ids(pool.submit(methodcaller("get", [2]), table).result()) == [2]


def test_forked_workers_use_connections_of_their_own(sediment, table):
    # In a process of its own, since this one has gRPC's threads, which do not survive a fork.
    script = """
import os, sys, sediment
table = sediment.connect(sys.argv[1]).get_table(sys.argv[2])
table.get([1])
key = 1 if (first := os.fork()) else 2
right = all(table.get([key])["id"].to_pylist() == [key] for _ in range(100))
if not first:
    os._exit(0 if right else 1)
print(right, os.wait()[1])
"""
    env = {**os.environ, "PYTHONPATH": str(ROOT / "python/src")}
    printed = run(sys.executable, "-c", script, sediment.http, table.name, env=env)
    assert printed.split() == ["True", "0"]


def test_sql_takes_pythons_values_as_parameters(client, table):
    query = f"SELECT id, $day::DATE AS day FROM {table.name} WHERE id > $least AND kind = $kind"
    parameters = {"day": date(2026, 1, 2), "least": np.int64(2), "kind": "cat"}
    rows = client.sql(query, parameters, stream=True).read_all()
    assert rows.to_pylist() == [{"id": 3, "day": date(2026, 1, 2)}]
    assert client.sql("SELECT ? AS text", ["'; --"])["text"].to_pylist() == ["'; --"]
