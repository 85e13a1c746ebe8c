"""The servers that the tests share. Tests keep apart by using datasets of their own."""

import uuid

import pytest
from rerun.catalog import CatalogClient

from e2e.support.cli import Cli
from e2e.support.parity import Pair
from e2e.support.recordings import Folder
from e2e.support.rest import Rest
from e2e.support.settings import QUICK
from e2e.support.tables import labels
from e2e.support.wire import Wire
from harness.servers import Rerun, Sediment, without_analytics
from sediment import connect


@pytest.fixture(scope="session", autouse=True)
def quiet_sdk(tmp_path_factory):
    config = without_analytics(tmp_path_factory.mktemp("home"))["XDG_CONFIG_HOME"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", config)
        yield


@pytest.fixture(scope="session")
def locations(tmp_path_factory):
    """The folders behind the shared server's named storage locations."""
    return {alias: Folder(tmp_path_factory.mktemp(alias)) for alias in ("archive", "reference")}


@pytest.fixture(scope="session")
def sediment(tmp_path_factory, locations):
    args = [
        *("--location", f"archive={locations['archive'].url}"),
        *("--read-only-location", f"reference={locations['reference'].url}"),
    ]
    with Sediment(tmp_path_factory.mktemp("sediment") / "data", args, QUICK) as server:
        yield server


@pytest.fixture(scope="session")
def rerun_server(tmp_path_factory):
    with Rerun(tmp_path_factory.mktemp("rerun") / "data") as server:
        yield server


@pytest.fixture(scope="session")
def catalog(sediment):
    return CatalogClient(sediment.url)


@pytest.fixture(scope="session")
def catalogs(catalog, rerun_server):
    return Pair(catalog, CatalogClient(rerun_server.url))


@pytest.fixture(scope="session")
def client(sediment):
    """The catalog through Sediment's own client. `catalog` is the one of Rerun's SDK."""
    with connect(sediment.http) as catalog:
        yield catalog


@pytest.fixture(scope="session")
def rest(sediment):
    with Rest(sediment) as client:
        yield client


@pytest.fixture(scope="session")
def cli(sediment):
    return Cli(sediment)


@pytest.fixture(scope="session")
def wire(sediment):
    with Wire(sediment) as client:
        yield client


@pytest.fixture
def name():
    """An entry name that no other test uses."""
    return f"t-{uuid.uuid4().hex[:12]}"


@pytest.fixture
def identifier(name):
    """Such a name for a table, which Rerun's SDK wants to be an SQL identifier."""
    return name.replace("-", "_")


@pytest.fixture
def table(client, identifier):
    """A table of LABELS through our own client, at version 1 with the cats 1, 2 and 3."""
    return client.create_table(identifier, labels(1, 2, 3))


@pytest.fixture
def dataset(catalog, name):
    return catalog.create_dataset(name)


@pytest.fixture
def datasets(catalogs, name):
    """An empty dataset on each server."""
    return catalogs.each(lambda catalog: catalog.create_dataset(name))


@pytest.fixture
def folder(tmp_path_factory):
    # Not tmp_path: that holds the test's name, whose words a check of a message could match.
    return Folder(tmp_path_factory.mktemp("f"))
