package io.sediment.standalone.host;

/** The server cannot start. The message gives the user the cause and the remedy. */
public final class StartException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StartException(String message) {
    super(message);
  }

  public StartException(String message, Throwable cause) {
    super(message, cause);
  }
}
