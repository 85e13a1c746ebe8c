"""Each service as an app of its own, on the Kafka and the database of a standalone server."""

import contextlib
import os
import shutil
from types import SimpleNamespace

from rerun.catalog import CatalogClient

from e2e.support.reading import series
from harness.process import HOST, ROOT, ServerProcess, free_port, http_status
from harness.servers import Sediment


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
    return SimpleNamespace(process=process, url=f"rerun+http://{HOST}:{port}")


def test_each_gateway_reads_what_the_other_wrote_with_two_of_every_service(tmp_path, folder):
    with Sediment(tmp_path / "data") as host, contextlib.ExitStack() as stack:
        services = {
            name: service(name, host, tmp_path)
            for name in ("registry", "ingest", "maintenance", "query")
        }
        for each in services.values():
            stack.enter_context(each.process)
        clients = [CatalogClient(services["query"].url), CatalogClient(host.url)]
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
