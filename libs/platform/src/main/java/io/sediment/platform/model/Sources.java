package io.sediment.platform.model;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.Source;
import io.sediment.schemas.log.SourceForm;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StoredObject;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the URLs that users give into the sources of an inspection. */
public final class Sources {
  private Sources() {}

  /** Every recording in these files, folders or prefixes. */
  public static List<Source> detect(
      @Nullable List<String> urls, @Nullable String layer, @Nullable String segment) {
    if (urls == null || urls.stream().anyMatch(Objects::isNull)) {
      throw CatalogException.invalid("'urls' must be a list of file:// or s3:// URLs.");
    }
    String name = requireNonNullElse(layer, Limits.DEFAULT_LAYER);
    // Parsed before anything is logged, since that is what refuses a URL with a secret in it.
    return urls.stream()
        .map(url -> ObjectUrl.parse(url).toString())
        .map(url -> new Source(url, SourceForm.DETECT, name, segment, null))
        .toList();
  }

  /** Whether a listing should take this object for a recording. */
  public static boolean isRecording(StoredObject object) {
    return Ascii.toLowerCase(object.url().name()).endsWith(".rrd");
  }
}
