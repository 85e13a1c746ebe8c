package io.sediment.platform.error;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.FormatMethod;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Failure;
import io.sediment.storage.StorageException;
import java.util.concurrent.CompletionException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A failure that a caller is told about. Its message names the cause and the remedy. */
public final class CatalogException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = Logger.getLogger(CatalogException.class);

  /** Messages quote users' text, and travel in the log and in HTTP/2 trailers. */
  private static final int MAX_MESSAGE_CHARS = 1500;

  private final ErrorCode code;

  public CatalogException(ErrorCode code, String message) {
    // An answer rather than a fault, so it has no use for a stack trace.
    super(Ascii.truncate(message, MAX_MESSAGE_CHARS, "…"), null, false, false);
    this.code = code;
  }

  public CatalogException(Failure failure) {
    this(failure.getCode(), failure.getMessage());
  }

  @FormatMethod
  public static CatalogException of(ErrorCode code, String format, @Nullable Object... values) {
    return new CatalogException(code, String.format(format, values));
  }

  @FormatMethod
  public static CatalogException invalid(String format, @Nullable Object... values) {
    return of(ErrorCode.INVALID, format, values);
  }

  /** Says what a caller should hear of any failure, and logs one that nobody expected. */
  public static CatalogException from(Throwable failure) {
    if (failure instanceof CatalogException known) {
      return known;
    }
    if (failure instanceof DataException data) {
      return new CatalogException(data.code(), data.detail());
    }
    if (failure instanceof StorageException storage) {
      return new CatalogException(codeOf(storage.kind()), String.valueOf(storage.getMessage()));
    }
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return from(failure.getCause());
    }
    LOG.error("Unexpected failure", failure);
    return of(ErrorCode.INTERNAL, "Sediment failed unexpectedly; its log has more: %s", failure);
  }

  public ErrorCode code() {
    return code;
  }

  public Failure failure() {
    return new Failure(code, getMessage());
  }

  private static ErrorCode codeOf(StorageException.Kind kind) {
    return switch (kind) {
      case NOT_FOUND -> ErrorCode.NOT_FOUND;
      case EXISTS -> ErrorCode.ALREADY_EXISTS;
      case CHANGED -> ErrorCode.SOURCE_CHANGED;
      case INVALID -> ErrorCode.INVALID;
      case DENIED -> ErrorCode.FORBIDDEN;
      case UNAVAILABLE -> ErrorCode.UNAVAILABLE;
    };
  }
}
