package io.sediment.query.rerun;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A task is a view of a request's report: its successes together, or one source that failed. */
record TaskId(String request, OptionalInt failedSource) {
  private static final Pattern TEXT = Pattern.compile("task_(\\p{XDigit}{32})(?:_(\\d{1,9}))?");

  static Optional<TaskId> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String source = parts.group(2);
    return Optional.of(
        new TaskId(
            parts.group(1),
            source == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(source))));
  }

  @Override
  public String toString() {
    return "task_" + request + (failedSource.isPresent() ? "_" + failedSource.getAsInt() : "");
  }
}
