package io.sediment.tables;

import com.google.common.base.Throwables;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StorageException;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/** Says what Lance's failures mean. It throws few types, so the meaning is in the text. */
final class LanceErrors {
  private static final Pattern SOURCE_LINE = Pattern.compile(",? /\\S+\\.rs:\\d+:\\d+");
  private static final Pattern WRAPPING =
      Pattern.compile(
          "\\[errno \\d+] CDataJniException\\{errno=\\d+, message=|External error: "
              + "|Invalid user input: |SELECT 1 FROM t WHERE |, _rowid, .*_rowoffset|}$");
  private static final Pattern CONFLICT =
      Pattern.compile("(?i)commit conflict|incompatible transaction");
  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)^not found|(at location|at path|version) .* not found|\"not found: |no such file");
  private static final Pattern DENIED =
      Pattern.compile("(?i)permission denied|read-only file system|AccessDenied|403 Forbidden");
  private static final Pattern BAD_FILTER =
      Pattern.compile(
          "Error (parsing statement|resolving filter|optimizing sql|applying filter|during planning)"
              + "|not supported SQL|not return a boolean|Optimizer rule|LanceError\\(Schema"
              + "|Cannot access field|LIKE does not support");
  private static final Pattern DAMAGED =
      Pattern.compile(
          "failed to fill whole buffer|Invalid range \\d|file size is too small|corrupt file"
              + "|decompression err|correct footer|invalid seek|InvalidRange");

  private LanceErrors() {}

  static <T> T call(ObjectUrl table, Callable<T> lance) {
    try {
      return lance.call();
    } catch (DataException | StorageException known) {
      throw known;
    } catch (Exception e) {
      throw explain(table, e);
    }
  }

  /** Lance may quote a predicate or a value, so its words are kept out of the log. */
  private static DataException explain(ObjectUrl table, Exception failure) {
    String raw = String.valueOf(Throwables.getRootCause(failure).getMessage());
    String text = WRAPPING.matcher(SOURCE_LINE.matcher(raw).replaceAll("")).replaceAll("");
    DataException meaning;
    // First, since it quotes the user, whose words could pass for any of the others.
    if (BAD_FILTER.matcher(raw).find()) {
      meaning = DataException.invalid("Lance refused the predicate.");
    } else if (MISSING.matcher(text).find()) {
      meaning =
          DataException.of(
              ErrorCode.SOURCE_CHANGED,
              "There is no Lance table at %s, or files of this version are gone.",
              table);
    } else if (DAMAGED.matcher(text).find()) {
      // Unlike a fault of the storage, it will not pass, so a writer must not wait for that.
      meaning =
          DataException.of(
              ErrorCode.SOURCE_CHANGED, "A file of the table at %s is damaged. Restore it.", table);
    } else if (CONFLICT.matcher(text).find()) {
      meaning = DataException.of(ErrorCode.UNAVAILABLE, "Another writer got to %s first.", table);
    } else if (DENIED.matcher(text).find()) {
      meaning = DataException.of(ErrorCode.FORBIDDEN, "The server was denied access to %s.", table);
    } else if (failure instanceof IllegalArgumentException || raw.contains("Invalid user input")) {
      meaning = DataException.invalid("Lance refused the request.");
    } else if (text.contains("LanceError(IO)")) {
      meaning = DataException.of(ErrorCode.UNAVAILABLE, "The storage of %s failed.", table);
    } else {
      meaning = DataException.of(ErrorCode.INTERNAL, "Lance failed on %s.", table);
    }
    return meaning.quoting("%s", text);
  }
}
