package io.sediment.standalone;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;

/** Waits for the server as its clients would. */
final class Readiness {
  private Readiness() {}

  static void whenReady(String address, Runnable action) {
    URI checks = URI.create("http://" + address + "/q/health/ready");
    var thread =
        new Thread(
            () -> {
              while (!passes(checks)) {
                sleepUninterruptibly(Duration.ofMillis(100));
              }
              action.run();
            },
            "readiness");
    thread.setDaemon(true);
    thread.start();
  }

  private static boolean passes(URI checks) {
    try {
      var connection = (HttpURLConnection) checks.toURL().openConnection(Proxy.NO_PROXY);
      connection.setReadTimeout(5000);
      try {
        return connection.getResponseCode() == HttpURLConnection.HTTP_OK;
      } finally {
        connection.disconnect();
      }
    } catch (IOException e) {
      return false;
    }
  }
}
