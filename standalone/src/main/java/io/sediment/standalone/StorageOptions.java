package io.sediment.standalone;

import io.sediment.cli.ServeOptions;
import io.sediment.standalone.host.StartException;
import io.sediment.storage.ObjectUrl;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Turns the storage options, which are paths or URLs, into config keys. */
final class StorageOptions {
  static final String URL_KEY = "sediment.storage.url";

  private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/");
  private static final Pattern ALIAS = Pattern.compile("[A-Za-z0-9_.-]+");

  private StorageOptions() {}

  static Map<String, String> config(ServeOptions options) {
    Map<String, String> config = new HashMap<>();
    options.storage().ifPresent(storage -> config.put(URL_KEY, url("--storage", storage)));
    if (!options.allow().isEmpty()) {
      config.put(
          "sediment.storage.allow",
          options.allow().stream()
              .map(root -> url("--allow", root).replace(",", "%2C"))
              .collect(Collectors.joining(",")));
    }
    options
        .locations()
        .forEach((alias, place) -> config.put(key(alias, "url"), url("--location", place)));
    options
        .readOnlyLocations()
        .forEach(
            (alias, place) -> {
              config.put(key(alias, "url"), url("--read-only-location", place));
              config.put(key(alias, "read-only"), "true");
            });
    return config;
  }

  private static String key(String alias, String setting) {
    if (!ALIAS.matcher(alias).matches()) {
      throw new StartException(
          "The location alias '%s' must be letters, digits, '_', '.' and '-'.".formatted(alias));
    }
    return "sediment.storage.locations.%s.%s"
        .formatted(alias.contains(".") ? '"' + alias + '"' : alias, setting);
  }

  private static String url(String option, String pathOrUrl) {
    // Usually an unset shell variable, which must not come to mean the current folder.
    if (pathOrUrl.isEmpty()) {
      throw new StartException(
          "%s has an empty path. Write '.' for the current folder.".formatted(option));
    }
    return (URL.matcher(pathOrUrl).lookingAt()
            ? ObjectUrl.parse(pathOrUrl)
            : ObjectUrl.of(Path.of(pathOrUrl)))
        .toString();
  }
}
