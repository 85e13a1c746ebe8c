package io.sediment.platform.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.sediment.platform.error.CatalogException;
import io.sediment.rrd.Tuid;
import java.util.Optional;
import java.util.regex.Pattern;

/** The id of a dataset or table, which it keeps for good. */
public record EntryId(Tuid tuid) {
  private static final Pattern TEXT = Pattern.compile("\\p{XDigit}{32}");

  public static EntryId random() {
    return new EntryId(Tuid.random());
  }

  public static Optional<EntryId> tryParse(String text) {
    return TEXT.matcher(text).matches()
        ? Optional.of(new EntryId(Tuid.parse(text)))
        : Optional.empty();
  }

  public static EntryId parse(String text) {
    return tryParse(text)
        .orElseThrow(() -> CatalogException.invalid("'%s' is not an id of 32 hex digits.", text));
  }

  /** Another id that depends on nothing but this one and the purpose, for deciding without dice. */
  public EntryId derive(String purpose) {
    long counter = Hashing.sha256().hashString(this + purpose, UTF_8).asLong();
    return new EntryId(new Tuid(tuid.nanos(), counter));
  }

  @Override
  public String toString() {
    return tuid.toString();
  }
}
