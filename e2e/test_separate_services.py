"""Each service as an app of its own, on the Kafka and the database of a standalone server."""

import contextlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from rerun.catalog import CatalogClient

from e2e.support.reading import series
from e2e.support.tables import LABELS, ids, labels
from harness.process import HOST, ROOT, ServerProcess, free_port, http_status
from harness.servers import Sediment
from sediment import connect


def service(name, host, folder):
    port = free_port()
    postgres_port = (host.data / "postgres/cluster/postmaster.pid").read_text().splitlines()[3]
    env = {
        "QUARKUS_HTTP_PORT": str(port),
        "QUARKUS_DATASOURCE_JDBC_URL": f"jdbc:postgresql://{HOST}:{postgres_port}/postgres",
        "QUARKUS_DATASOURCE_USERNAME": "sediment",
        "QUARKUS_DATASOURCE_PASSWORD": (host.data / "postgres/password").read_text().strip(),
        "KAFKA_BOOTSTRAP_SERVERS": host.kafka,
        "KAFKA_STREAMS_STATE_DIR": str(folder / "streams"),
        "SEDIMENT_SCHEMA_REGISTRY_URL": f"{host.http}/schema-registry",
        "SEDIMENT_STORAGE_URL": (host.data / "storage").as_uri(),
    }
    command = [
        shutil.which("java"),
        *("-Xmx256m", "-XX:TieredStopAtLevel=1", "--add-opens=java.base/java.nio=ALL-UNNAMED"),
        *("-jar", str(ROOT / f"{name}-service/target/quarkus-app/quarkus-run.jar")),
    ]
    process = ServerProcess(
        command,
        os.environ | env,
        folder / f"{name}.log",
        lambda: http_status(f"http://{HOST}:{port}/q/health/ready") == 200,
    )
    http = f"http://{HOST}:{port}"
    return SimpleNamespace(process=process, http=http, url=f"rerun+{http}")


@pytest.fixture(scope="module")
def gateways(tmp_path_factory):
    """Of a deployment with two of every service."""
    folder = tmp_path_factory.mktemp("services")
    with Sediment(folder / "data") as host, contextlib.ExitStack() as stack:
        services = {
            name: service(name, host, folder)
            for name in ("registry", "ingest", "maintenance", "query")
        }
        for each in services.values():
            stack.enter_context(each.process)
        yield services["query"], host


def test_each_gateway_reads_the_segments_that_the_other_wrote(gateways, folder):
    clients = [CatalogClient(gateway.url) for gateway in gateways]
    clients[0].create_dataset("drives")

    written = []
    for number in range(12):
        writer, reader = (clients[(number + i) % 2].get_dataset("drives") for i in (0, 1))
        written.append(f"s{number:02}")
        writer.register([folder.episode(written[-1]).as_uri()]).wait()
        assert sorted(reader.segment_ids()) == written

    apart, together = (series(client.get_dataset("drives")) for client in clients)
    assert apart == together
    assert sorted(apart) == written


def test_tables_written_through_both_gateways_have_one_row_a_key(gateways):
    # With several tables, each ingest service is likely to be the writer of one.
    names = [f"labels{number}" for number in range(5)]
    keys = list(range(6))

    def upsert_every_key(writer, reader, name):
        for key in keys:
            version = writer.get_table(name).upsert(labels(key))
            assert reader.get_table(name).version >= version
            assert ids(reader.get_table(name).get([key])) == [key]

    with (
        connect(gateways[0].http) as apart,
        connect(gateways[1].http) as together,
        ThreadPoolExecutor(2 * len(names)) as pool,
    ):
        for name in names:
            apart.create_table(name, LABELS)
        directions = [(apart, together), (together, apart)]
        for run in [pool.submit(upsert_every_key, *way, n) for way in directions for n in names]:
            run.result()

        for name in names:
            apart.get_table(name).maintain()
            assert ids(together.get_table(name).read()) == keys
            assert apart.get_table(name).read() == together.get_table(name).read()
