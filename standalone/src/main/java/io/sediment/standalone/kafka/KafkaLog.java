package io.sediment.standalone.kafka;

import io.sediment.standalone.host.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.kafka.common.utils.Exit;
import org.jboss.logmanager.formatters.PatternFormatter;
import org.jboss.logmanager.handlers.SizeRotatingFileHandler;

/** Keeps Kafka's warnings, which a normal start has many of, in a file and off the terminal. */
public final class KafkaLog {
  private static final List<String> CATEGORIES =
      List.of("kafka", "org.apache.kafka", "state.change.logger");

  private KafkaLog() {}

  public static void divert(DataFolder data) throws IOException {
    var handler = new SizeRotatingFileHandler(in(data).toFile(), true, 10 << 20, 1);
    handler.setFormatter(new PatternFormatter("%d %-5p [%c] %s%e%n"));
    for (String category : CATEGORIES) {
      // The broker logs before Quarkus starts, and Quarkus then sets the loggers up again.
      Logger logger = Logger.getLogger(category);
      logger.setLevel(Level.WARNING);
      logger.setUseParentHandlers(false);
      logger.addHandler(handler);
      String prefix = "quarkus.log.category.\"" + category + "\".";
      System.getProperties().putIfAbsent(prefix + "level", "WARN");
      System.getProperties().putIfAbsent(prefix + "use-parent-handlers", "false");
    }
    // The broker ends the whole process on a fault such as a full disk, and must not do so mutely.
    Exit.setHaltProcedure(
        (status, message) -> {
          System.err.printf("The embedded Kafka broker failed. Its reason is in %s.%n", in(data));
          Runtime.getRuntime().halt(status);
        });
  }

  static Path in(DataFolder data) {
    return data.logs().resolve("kafka.log");
  }
}
