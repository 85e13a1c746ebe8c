package io.sediment.rows;

import com.google.errorprone.annotations.FormatMethod;
import io.sediment.schemas.log.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * Rows, or a question about them, were refused. The message holds none of the user's values, so it
 * may go into the log, which nothing can erase; the caller hears the {@link #detail}.
 */
public final class DataException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final String quotation;

  private DataException(ErrorCode code, String message, String quotation) {
    super(message, null, false, true);
    this.code = code;
    this.quotation = quotation;
  }

  @FormatMethod
  public static DataException of(ErrorCode code, String format, @Nullable Object... values) {
    return new DataException(code, String.format(format, values), "");
  }

  @FormatMethod
  public static DataException invalid(String format, @Nullable Object... values) {
    return of(ErrorCode.INVALID, format, values);
  }

  /** The same refusal, with a further sentence that may hold keys, cells or a predicate. */
  @FormatMethod
  public DataException quoting(String format, @Nullable Object... values) {
    return new DataException(code, summary(), " " + String.format(format, values));
  }

  /** For stack traces, which are not kept for good as the log is. */
  @Override
  public String getLocalizedMessage() {
    return detail();
  }

  public ErrorCode code() {
    return code;
  }

  public String summary() {
    return String.valueOf(getMessage());
  }

  public String detail() {
    return summary() + quotation;
  }
}
