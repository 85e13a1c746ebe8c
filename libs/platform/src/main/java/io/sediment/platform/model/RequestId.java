package io.sediment.platform.model;

import io.sediment.platform.error.CatalogException;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.log.Origin;
import java.time.Instant;
import java.util.regex.Pattern;

/** Names one request. Sending it again gets the first outcome and changes nothing. */
public record RequestId(String value) {
  private static final Pattern VALID = Pattern.compile("[^\\p{Cc}\\p{Cs}]{1,200}");

  public RequestId {
    if (!isValid(value)) {
      throw CatalogException.invalid(
          "A request id must have 1 to 200 characters, and no control characters.");
    }
  }

  public static boolean isValid(String value) {
    return VALID.matcher(value).matches();
  }

  public static RequestId random() {
    return new RequestId(Tuid.random().toString());
  }

  public Origin origin(String principal) {
    return new Origin(value, principal, Nanos.of(Instant.now()));
  }
}
