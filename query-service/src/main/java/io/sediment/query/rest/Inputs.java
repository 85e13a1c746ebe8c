package io.sediment.query.rest;

import com.google.common.primitives.Ints;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.RequestId;
import io.sediment.query.http.Exchange;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks what every REST call may be given. */
public final class Inputs {
  static final String REQUEST_ID = Exchange.REQUEST_ID;

  private static final int DEFAULT_PAGE = 1000;
  private static final int MAX_PAGE = 10_000;

  private Inputs() {}

  static @Nullable RequestId requestId(@Nullable String header) {
    return header == null ? null : new RequestId(header);
  }

  public static <T> T required(@Nullable T value, String name) {
    if (value == null) {
      throw CatalogException.invalid("The request needs %s.", name);
    }
    return value;
  }

  public static @Nullable List<String> withoutNulls(@Nullable List<String> names) {
    if (names != null && names.stream().anyMatch(Objects::isNull)) {
      throw CatalogException.invalid("A list in the request holds a null.");
    }
    return names;
  }

  public static int pageSize(@Nullable String limit) {
    Integer size = limit == null ? Integer.valueOf(DEFAULT_PAGE) : Ints.tryParse(limit);
    if (size == null || size < 1 || size > MAX_PAGE) {
      throw CatalogException.invalid("'limit' must be from 1 to %,d.", MAX_PAGE);
    }
    return size;
  }
}
