package io.sediment.query.rest;

import io.sediment.platform.storage.Storage;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.SourceResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What came of a request, as REST shows it. */
public record OutcomeView(
    String request,
    @Nullable ErrorView error,
    @Nullable String entry,
    long version,
    int registered,
    int skipped,
    int failed,
    int removed,
    long rowsWritten,
    long rowsRemoved,
    List<SourceView> sources) {
  public record ErrorView(ErrorCode code, String detail) {}

  public record SourceView(
      String url, String segment, String layer, String status, @Nullable ErrorView error) {}

  public static OutcomeView of(Report report, Storage storage) {
    Outcome outcome = report.getOutcome();
    return new OutcomeView(
        outcome.getRequest(),
        view(outcome.getError()),
        outcome.getEntry(),
        outcome.getVersion(),
        outcome.getRegistered(),
        outcome.getSkipped(),
        outcome.getFailed(),
        outcome.getRemoved(),
        outcome.getRowsWritten(),
        outcome.getRowsRemoved(),
        report.getSources().stream()
            .map(
                source ->
                    new SourceView(
                        storage.describe(source.getFile()),
                        source.getSegment(),
                        source.getLayer(),
                        status(source),
                        view(source.getError())))
            .toList());
  }

  private static String status(SourceResult source) {
    if (source.getRegistered()) {
      return "registered";
    }
    return source.getError() == null ? "skipped" : "failed";
  }

  private static @Nullable ErrorView view(@Nullable Failure failure) {
    return failure == null ? null : new ErrorView(failure.getCode(), failure.getMessage());
  }
}
