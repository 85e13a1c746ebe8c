package io.sediment.platform.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.StoredObject;

/** The names of watches and of their requests, on which three services must agree. */
public final class Watches {
  private Watches() {}

  /** The same for the same job, so that starting it twice gives one watch. */
  public static String id(String entry, String url, String layer) {
    return digest(String.join("\0", entry, url, layer));
  }

  /** Starts the id of every request that the watch makes. */
  public static String requestPrefix(String watch) {
    return "watch/" + watch + "/";
  }

  /** Starts the id of every request that the watch makes for that file. */
  public static String requestPrefix(String watch, ObjectUrl file) {
    return requestPrefix(watch) + digest(file.toString()) + "/";
  }

  /** Has a part for the file and a part for its content, so each content is tried once. */
  public static RequestId request(String watch, StoredObject file) {
    return new RequestId(
        requestPrefix(watch, file.url()) + digest(file.sizeBytes() + " " + file.stamp()));
  }

  private static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 24);
  }
}
