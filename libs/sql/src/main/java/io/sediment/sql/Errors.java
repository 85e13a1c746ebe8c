package io.sediment.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Retells DuckDB's errors in terms of the query that the user wrote. */
final class Errors {
  private static final int MAX_CHARACTERS = 1000;

  /** The line that it quotes is of the rewritten query, and a stack trace is of its own code. */
  private static final Pattern ERROR =
      Pattern.compile(
          "((?:[A-Z]\\w* |of |implemented )+)Error: (.*?)(?:\n+(?:LINE \\d+: |Stack Trace:).*)?$",
          Pattern.DOTALL);

  private Errors() {}

  static DataException from(RuntimeException failure, long memoryBytes) {
    String message =
        String.valueOf(Throwables.getRootCause(failure).getMessage())
            .replaceFirst("(?s)^.*?CDataJniException\\{errno=-?\\d+, message=(.*)}$", "$1");
    Matcher error = ERROR.matcher(message);
    if (!error.find()) {
      return DataException.invalid("The query failed.").quoting("%s", sentence(message));
    }
    return switch (error.group(1).strip()) {
      case "Out of Memory" ->
          DataException.of(
              ErrorCode.TOO_LARGE,
              "The query needs more than its %d MiB of memory. Sort, join or group fewer rows and"
                  + " columns, or raise sediment.sql.memory-limit.",
              memoryBytes >> 20);
      case "INTERNAL", "FATAL" ->
          DataException.of(ErrorCode.INTERNAL, "DuckDB failed on this query. Try another wording.")
              .quoting("%s", sentence(error.group(2)));
      default ->
          DataException.invalid("The query failed.")
              .quoting("%s%s", sentence(error.group(2)), remedy(error.group(2)));
    };
  }

  /** {@link Output} adds casts that the user did not write. */
  private static String remedy(String message) {
    return message.matches("Type U?INT128 with .* U?INT64.*")
        ? " Cast a sum this large to DECIMAL(38, 0) or DOUBLE."
        : "";
  }

  static String sentence(String message) {
    String line =
        Query.withoutStandIns(Ascii.truncate(message, MAX_CHARACTERS, "..."))
            .replaceAll("(?<=[\\w\"])\n+(?=[A-Z])", ". ")
            .replaceAll("(?s)Use \"SET .*", "")
            .replaceAll("\\s*\n\\s*", " ")
            .replace("Candidate bindings: :", "Candidate bindings:")
            .replace("Candidate bindings:", "The nearest names are")
            .strip();
    return line.isEmpty()
        ? line
        : Character.toUpperCase(line.charAt(0))
            + line.substring(1)
            + (line.matches("(?s).*[.!?]") ? "" : ".");
  }
}
