package io.sediment.standalone.schemas;

/** A refusal with Confluent's error code, whose first three digits are the HTTP status. */
final class RegistryException extends RuntimeException {
  static final int NO_SUBJECT = 40401;
  static final int NO_VERSION = 40402;
  static final int NO_SCHEMA = 40403;
  static final int INVALID_SCHEMA = 42201;

  private static final long serialVersionUID = 1;

  private final int code;

  RegistryException(int code, String message) {
    super(message);
    this.code = code;
  }

  int code() {
    return code;
  }

  int httpStatus() {
    return code / 100;
  }
}
