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
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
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
        dismissCrashedBroker();
      }
      server = launch("broker,controller", "PLAINTEXT://" + address + ",", freeAddress());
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

  /**
   * After a crash the metadata still names this broker as every leader, so it would lead for a
   * moment, resign and be elected again. In between it can serve old committed offsets, and can
   * close a transaction without writing its markers, which blocks readers for good. So the
   * controller first runs alone, and forgets the broker.
   */
  private void dismissCrashedBroker() throws Exception {
    String address = freeAddress();
    KafkaRaftServer controller = launch("controller", "", address);
    try (Admin admin =
        Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_CONTROLLERS_CONFIG, address))) {
      admin.unregisterBroker(NODE_ID).all().get();
    } catch (ExecutionException e) {
      // It crashed again before it could register anew.
      if (!(e.getCause() instanceof BrokerIdNotRegisteredException)) {
        throw e;
      }
    } finally {
      stop(controller);
    }
  }

  private KafkaRaftServer launch(String roles, String clientListener, String controller)
      throws IOException {
    var settings = new Properties();
    try (InputStream fixed =
        Objects.requireNonNull(EmbeddedKafka.class.getResourceAsStream("broker.properties"))) {
      settings.load(fixed);
    }
    settings.setProperty("process.roles", roles);
    settings.setProperty("node.id", Integer.toString(NODE_ID));
    settings.setProperty("log.dirs", folder.toString());
    settings.setProperty("listeners", clientListener + "CONTROLLER://" + controller);
    settings.setProperty("controller.quorum.voters", NODE_ID + "@" + controller);
    var launched = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    launched.startup();
    return launched;
  }

  private static String freeAddress() {
    return Loopback.INTERNAL_HOST + ":" + Loopback.freeInternalPort();
  }

  private static void stop(KafkaRaftServer running) {
    running.shutdown();
    running.awaitShutdown();
  }
}
