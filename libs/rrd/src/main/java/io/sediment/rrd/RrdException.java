package io.sediment.rrd;

import org.jspecify.annotations.Nullable;

/** A file cannot be read. The message is written to follow the file's name. */
public final class RrdException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean salvageable;

  RrdException(String message) {
    this(message, false, null);
  }

  private RrdException(String message, boolean salvageable, @Nullable Throwable cause) {
    super(message, cause);
    this.salvageable = salvageable;
  }

  static RrdException damaged(String reason) {
    return damaged(reason, null);
  }

  static RrdException damaged(String reason, @Nullable Throwable cause) {
    return new RrdException("is damaged: " + reason + ".", true, cause);
  }

  static RrdException cut(long offset) {
    return new RrdException("is cut inside a message at byte " + offset + ".", true, null);
  }

  /** Whether the fault spoils only some bytes, so that the rest of the file may still be good. */
  boolean isSalvageable() {
    return salvageable;
  }

  RrdException followedBy(String sentence) {
    return new RrdException(getMessage() + " " + sentence, salvageable, getCause());
  }
}
