package io.sediment.standalone.kafka;

import com.google.common.base.Throwables;
import io.sediment.standalone.host.DataFolder;
import io.sediment.standalone.host.Loopback;
import io.sediment.standalone.host.StartException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.apache.kafka.storage.internals.checkpoint.CleanShutdownFileHandler;
import org.jspecify.annotations.Nullable;

/** A Kafka broker and its KRaft controller, in this process. */
public final class EmbeddedKafka implements Closeable {
  private static final int NODE_ID = 1;

  private final Path folder;
  private final Path log;
  private final String address;
  private @Nullable KafkaRaftServer server;

  /** The address is the host and port for clients. */
  public EmbeddedKafka(DataFolder data, String address) {
    this.folder = data.kafka();
    this.log = KafkaLog.in(data);
    this.address = address;
  }

  /** Returns once the broker takes requests. */
  public synchronized void start() {
    try {
      if (Files.notExists(folder.resolve("meta.properties"))) {
        format();
      } else if (!new CleanShutdownFileHandler(folder.toString()).exists()) {
        // After a crash the broker leads from stale metadata, resigns and is elected again, and
        // meanwhile can serve old committed offsets, so that commands would be applied twice. Let
        // that pass on a port that no client knows.
        stop(launch(Loopback.INTERNAL_HOST + ":" + Loopback.freeInternalPort()));
      }
      server = launch(address);
    } catch (Exception e) {
      throw new StartException(
          "The embedded Kafka broker did not start (%s). There is more in %s."
              .formatted(Throwables.getRootCause(e), log),
          e);
    }
  }

  @Override
  public synchronized void close() {
    if (server != null) {
      stop(server);
      server = null;
    }
  }

  private void format() throws Exception {
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(NODE_ID)
        .setClusterId(Uuid.randomUuid().toString())
        .setDirectories(List.of(folder.toString()))
        .setMetadataLogDirectory(folder.toString())
        .setControllerListenerName("CONTROLLER")
        .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
        .run();
  }

  private KafkaRaftServer launch(String clientAddress) throws IOException {
    var settings = new Properties();
    try (InputStream fixed =
        Objects.requireNonNull(EmbeddedKafka.class.getResourceAsStream("broker.properties"))) {
      settings.load(fixed);
    }
    String controller = Loopback.INTERNAL_HOST + ":" + Loopback.freeInternalPort();
    settings.setProperty("node.id", Integer.toString(NODE_ID));
    settings.setProperty("log.dirs", folder.toString());
    settings.setProperty(
        "listeners", "PLAINTEXT://" + clientAddress + ",CONTROLLER://" + controller);
    settings.setProperty("controller.quorum.voters", NODE_ID + "@" + controller);
    var launched = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    launched.startup();
    return launched;
  }

  private static void stop(KafkaRaftServer running) {
    running.shutdown();
    running.awaitShutdown();
  }
}
