"""The server as a process: what it refuses to start on, and what it holds open."""

import socket

import pytest
from rerun.catalog import CatalogClient

from e2e.support.cli import launch
from e2e.support.reading import series
from e2e.support.rest import ok
from harness.process import HOST, free_port
from harness.servers import Sediment

OPEN_FILE_LIMIT = 1024


def refusal(*args):
    """Checks that `serve` fails with one line, and returns that line."""
    result = launch("serve", *args)
    assert result.returncode == 1, result.stdout + result.stderr
    [line] = result.stderr.strip().splitlines()
    return line


def test_a_second_server_on_a_folder_is_refused(sediment, rest, name):
    assert str(sediment.data) in refusal("--data", sediment.data, "--port", str(free_port()))

    ok(rest.post("/datasets", json={"name": name}), 201)


@pytest.mark.parametrize("option", ["--port", "--kafka-port"])
def test_a_taken_port_is_refused(tmp_path, option):
    # Never started: it stands for the folder, to end anything that the refused server left.
    server = Sediment(tmp_path / "data")
    with socket.create_server((HOST, 0)) as taken:
        port = str(taken.getsockname()[1])
        args = server.command[2:]
        args[args.index(option) + 1] = port
        try:
            assert port in refusal(*args)
            assert server.postmasters() == []
        finally:
            server.stop()


def test_there_can_be_more_files_than_the_server_may_open(tmp_path, folder):
    expected = {f"s{number}": [number] for number in range(OPEN_FILE_LIMIT + 300)}
    for segment, speeds in expected.items():
        folder.episode(segment, speeds)
    server = Sediment(tmp_path / "data")
    limited = ["bash", "-c", f'ulimit -n {OPEN_FILE_LIMIT} && exec "$@"', "bash"]
    server.command[:0] = limited

    with server:
        catalog = CatalogClient(server.url)
        dataset = catalog.create_dataset("many")
        dataset.register_prefix(folder.url).wait()
        assert series(dataset) == expected

        newcomer = CatalogClient(server.url)
        written = newcomer.get_dataset("many").write_segments(folder.episode("more")).wait()
        assert written.segment_ids == ["more"]
