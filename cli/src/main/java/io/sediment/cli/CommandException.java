package io.sediment.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;

/** A failure whose message is ready to show: the cause and the remedy. */
final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CommandException(String message) {
    super(message);
  }

  CommandException(String message, Throwable cause) {
    super(message, cause);
  }

  static CommandException unwritable(String file, IOException cause) {
    String reason;
    if (cause instanceof NoSuchFileException) {
      reason = "its folder does not exist. Check the path";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission was denied. Choose another place";
    } else {
      reason =
          cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
    }
    return new CommandException("'%s' could not be written: %s.".formatted(file, reason), cause);
  }

  static CommandException unreadable(String file, IOException cause) {
    String message;
    if (cause instanceof NoSuchFileException missing) {
      message = "'%s' does not exist. Check the path.".formatted(missing.getFile());
    } else if (cause instanceof AccessDeniedException denied) {
      message = "'%s' may not be read. Check its permissions.".formatted(denied.getFile());
    } else if (cause instanceof FileSystemLoopException loop) {
      message = "'%s' links to a folder that holds it. Remove the link.".formatted(loop.getFile());
    } else {
      message = "'%s' could not be read: %s.".formatted(file, cause.getMessage());
    }
    return new CommandException(message, cause);
  }
}
