package io.sediment.cli;

/** What {@code serve} and {@code demo} start. The command line itself holds no server. */
public interface Server {
  /**
   * Serves until stopped, and returns the exit status.
   *
   * @param onReady is run once, when writes work; it may call the server's REST API
   * @throws RuntimeException to refuse, with a message for the user
   */
  int serve(ServeOptions options, Runnable onReady);
}
