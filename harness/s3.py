"""A real S3 server on a folder."""

import os
import secrets
from pathlib import Path

from minio import Minio

from harness.process import HOST, ROOT, ServerProcess, free_port, http_status

_JAR = ROOT / "libs/storage/target/s3proxy.jar"
_REGION = "us-east-1"


class S3(ServerProcess):
    """S3Proxy on loopback, with one bucket. It checks signatures."""

    def __init__(self, data: Path) -> None:
        if not _JAR.exists():
            raise FileNotFoundError(
                f"{_JAR} is missing. `./mvnw -pl libs/storage test` fetches it."
            )
        data = data.resolve()
        address = f"{HOST}:{free_port()}"
        self.endpoint = f"http://{address}"
        self.access_key = "harness"
        self.secret_key = secrets.token_hex(16)
        self.bucket = "fleet"
        self.client = Minio(
            endpoint=address,
            access_key=self.access_key,
            secret_key=self.secret_key,
            secure=False,
            region=_REGION,
        )
        (data / "buckets" / self.bucket).mkdir(parents=True, exist_ok=True)
        properties = data / "s3proxy.properties"
        properties.write_text(
            f"s3proxy.endpoint={self.endpoint}\n"
            "s3proxy.authorization=aws-v2-or-v4\n"
            f"s3proxy.identity={self.access_key}\n"
            f"s3proxy.credential={self.secret_key}\n"
            "jclouds.provider=filesystem-nio2\n"
            f"jclouds.filesystem.basedir={data / 'buckets'}\n"
        )
        super().__init__(
            ["java", "-Xmx512m", "-jar", str(_JAR), "--properties", str(properties)],
            os.environ,
            data.with_name(f"{data.name}.log"),
            # An unsigned request is refused, but only once the server is up.
            lambda: http_status(self.endpoint) == 403,
        )

    def env(self) -> dict[str, str]:
        """Returns the variables that point Sediment at this server."""
        return {
            "SEDIMENT_S3_ENDPOINT": self.endpoint,
            "SEDIMENT_S3_ACCESS_KEY": self.access_key,
            "SEDIMENT_S3_SECRET_KEY": self.secret_key,
            "SEDIMENT_S3_REGION": _REGION,
        }

    def lance_options(self) -> dict[str, str]:
        """Returns the storage options that point `pylance` at this server."""
        return {
            "aws_endpoint": self.endpoint,
            "aws_access_key_id": self.access_key,
            "aws_secret_access_key": self.secret_key,
            "aws_region": _REGION,
            "allow_http": "true",
        }

    def put(self, key: str, path: Path) -> str:
        """Stores a file under the key, and returns its s3:// URL."""
        self.client.fput_object(bucket_name=self.bucket, object_name=key, file_path=str(path))
        return f"s3://{self.bucket}/{key}"
