"""What a server without authentication lets in, and which files it reads."""

import ipaddress

import httpx
import psutil
import pytest
from rerun.catalog import CatalogClient

from e2e.support.reading import series
from e2e.support.recordings import Folder
from e2e.support.rest import Rest, ok, problem
from e2e.support.settings import QUICK
from e2e.support.waiting import until
from e2e.support.wire import SERVICE
from harness.servers import Sediment

# Only ever header values: each request goes to the test's own server.
FOREIGN = [
    {"Host": "elsewhere.example"},
    {"Host": "localhost.elsewhere.example:51234"},
    {"Origin": "https://elsewhere.example"},
    {"Origin": "http://127.0.0.1.elsewhere.example"},
    {"Origin": "null"},
]


@pytest.mark.parametrize("headers", FOREIGN, ids=str)
def test_a_foreign_host_or_origin_is_refused_everywhere(sediment, rest, name, headers):
    grpc_web = {**headers, "Content-Type": "application/grpc-web+proto"}
    preflight = {**headers, "Access-Control-Request-Method": "POST"}

    with httpx.Client(base_url=sediment.http, trust_env=False) as client:
        responses = [
            client.get("/api/v1/entries", headers=headers),
            client.post("/api/v1/datasets", json={"name": name}, headers=headers),
            client.get("/schema-registry/subjects", headers=headers),
            client.post(f"{SERVICE}/FindEntries", content=bytes(5), headers=grpc_web),
            client.options(f"{SERVICE}/FindEntries", headers=preflight),
        ]

    assert [response.status_code for response in responses] == [403] * len(responses)
    problem(rest.get(f"/entries/{name}"), 404, "NOT_FOUND")


@pytest.mark.parametrize(
    "headers",
    [{"Host": "localhost:1"}, {"Host": "[::1]:1"}, {"Origin": "http://localhost:9090"}],
    ids=str,
)
def test_a_local_host_or_origin_is_let_in(rest, headers):
    assert "entries" in ok(rest.get("/entries", headers=headers))


def test_every_port_is_on_loopback(sediment):
    processes = [psutil.Process(sediment.pid), *sediment.postmasters()]
    sockets = [found for process in processes for found in process.net_connections("tcp")]

    listening = [found.laddr for found in sockets if found.status == psutil.CONN_LISTEN]

    assert len(processes) == 2
    assert sediment.port in {address.port for address in listening}
    for address in listening:
        host = ipaddress.ip_address(address.ip.removeprefix("::ffff:"))
        assert host.is_loopback, address


class TestAllowedRoots:
    @pytest.fixture(scope="class")
    @classmethod
    def disk(cls, tmp_path_factory):
        """Only `open/` is allowed. The name `open-not/` starts like it."""
        folder = Folder(tmp_path_factory.mktemp("disk"))
        folder.episode("inside", file="open/a.rrd")
        secret = folder.episode("secret", file="closed/secret.rrd")
        folder.episode("secret", file="open-not/secret.rrd")
        folder.file("open/links/file.rrd").symlink_to(secret)
        folder.file("open/door").symlink_to(secret.parent)
        return folder

    @pytest.fixture(scope="class")
    @classmethod
    def server(cls, disk, tmp_path_factory):
        args = ["--allow", str(disk.path / "open")]
        with Sediment(tmp_path_factory.mktemp("allowing") / "data", args, QUICK) as started:
            yield started

    @pytest.fixture
    def catalog(self, server):
        return CatalogClient(server.url)

    @pytest.fixture
    def rest(self, server):
        with Rest(server) as client:
            yield client

    def test_a_root_and_the_servers_own_storage_are_read(self, dataset, disk, folder):
        dataset.register([f"{disk.url}open/a.rrd"]).wait()
        dataset.write_segments(folder.episode("uploaded", [4])).wait()

        assert series(dataset) == {"inside": [1, 2, 3], "uploaded": [4]}

    @pytest.mark.parametrize(
        "path",
        [
            "closed/secret.rrd",
            "closed/absent.rrd",
            "open-not/secret.rrd",
            "open/../closed/secret.rrd",
            "open/%2E%2E/closed/secret.rrd",
            "open/links/file.rrd",
            "open/door/secret.rrd",
        ],
    )
    def test_a_file_outside_is_refused(self, dataset, rest, disk, name, path):
        with rest.unchanged(name):
            detail = problem(rest.register(name, disk.url + path), 403, "FORBIDDEN")
            with pytest.raises(PermissionError):
                dataset.register([disk.url + path]).wait()

        assert path.rpartition("/")[2] in detail

    def test_a_folder_outside_is_neither_listed_nor_watched(self, dataset, rest, disk, name):
        for url in (f"{disk.url}closed/", f"{disk.url}open/door/", disk.url):
            problem(rest.register(name, url), 403, "FORBIDDEN")
            problem(rest.post(f"/datasets/{name}/watches", json={"url": url}), 403, "FORBIDDEN")

        assert (rest.layers(name), rest.watches(name)) == ([], [])

    def test_links_inside_a_root_lead_nowhere_else(self, dataset, rest, disk, name):
        # Refusing the request and passing over the links are both safe.
        assert rest.register(name, f"{disk.url}open/").status_code in {200, 403}
        ok(rest.post(f"/datasets/{name}/watches", json={"url": f"{disk.url}open/"}))

        until(lambda: rest.watches(name)[0]["registered"] or rest.segments(name), "the watch")
        assert rest.segments(name) == ["inside"]
