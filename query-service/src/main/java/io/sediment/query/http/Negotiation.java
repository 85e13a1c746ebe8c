package io.sediment.query.http;

import com.google.common.base.Ascii;
import io.sediment.formats.Format;
import io.sediment.platform.error.CatalogException;
import io.vertx.ext.web.MIMEHeader;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the format of rows from what a request says. */
final class Negotiation {
  private Negotiation() {}

  static Format ofContent(String contentType) {
    return Format.ofMediaType(contentType)
        .orElseThrow(
            () ->
                CatalogException.invalid(
                    "Rows cannot be read as '%s'. Set Content-Type to one of %s.",
                    contentType, list(Format::mediaType)));
  }

  static Format ofName(String name) {
    return Format.ofName(name)
        .orElseThrow(
            () ->
                CatalogException.invalid(
                    "'format' must be one of %s, not '%s'.",
                    list(format -> Ascii.toLowerCase(format.name())), name));
  }

  /** The types are in order of preference. */
  static Format ofAccepted(List<MIMEHeader> types) {
    return types.stream()
        .filter(type -> type.weight() > 0)
        .flatMap(type -> Format.ofMediaType(type.rawValue()).stream())
        .findFirst()
        .orElse(Format.JSONL);
  }

  private static String list(Function<Format, String> spelling) {
    return Stream.of(Format.values()).map(spelling).collect(Collectors.joining(", "));
  }
}
