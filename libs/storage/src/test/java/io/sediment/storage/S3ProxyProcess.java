package io.sediment.storage;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.minio.MakeBucketArgs;
import io.minio.MinioClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** A real S3 server on loopback, with one bucket. */
record S3ProxyProcess(Process process, S3Settings settings, MinioClient client) {
  static final String BUCKET = "recordings";

  static S3ProxyProcess start(Path folder) throws IOException {
    URI endpoint = unusedEndpoint();
    Path properties =
        Files.writeString(
            folder.resolve("s3proxy.properties"),
            """
        s3proxy.endpoint=%s
        s3proxy.authorization=aws-v2-or-v4
        s3proxy.identity=test-access
        s3proxy.credential=test-secret
        jclouds.provider=filesystem-nio2
        jclouds.filesystem.basedir=%s
        """
                .formatted(endpoint, Files.createDirectory(folder.resolve("buckets"))));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-Xmx256m",
                "-jar",
                "target/s3proxy.jar",
                "--properties",
                properties.toString())
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target/s3proxy.log").toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    var settings =
        new S3Settings(endpoint, "test-access", "test-secret", "us-east-1", Optional.of(endpoint));
    MinioClient client =
        MinioClient.builder()
            .endpoint(endpoint.toString())
            .region(settings.region())
            .credentials(settings.accessKey(), settings.secretKey())
            .build();
    Failsafe.with(
            RetryPolicy.builder()
                .withDelay(Duration.ofMillis(100))
                .withMaxAttempts(1200)
                .abortOn(error -> !process.isAlive())
                .build())
        .run(() -> client.makeBucket(MakeBucketArgs.builder().bucket(BUCKET).build()));
    return new S3ProxyProcess(process, settings, client);
  }

  static URI unusedEndpoint() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return URI.create("http://127.0.0.1:" + socket.getLocalPort());
    }
  }

  void stop() throws Exception {
    client.close();
    process.destroyForcibly().waitFor();
  }
}
