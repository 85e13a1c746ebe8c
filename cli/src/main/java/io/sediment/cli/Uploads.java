package io.sediment.cli;

import com.google.gson.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.HttpUrl;

/** The server's copies of some local files. */
final class Uploads {
  private static final int AT_ONCE = 4;

  private final List<LocalFile> files;
  private final Map<LocalFile, String> checksums = new ConcurrentHashMap<>();
  private final Set<String> claimed = ConcurrentHashMap.newKeySet();
  private final Map<String, String> urlsByChecksum = new ConcurrentHashMap<>();
  private final AtomicLong finishedFiles = new AtomicLong();
  private final AtomicLong sentFiles = new AtomicLong();
  private final AtomicLong hashedBytes = new AtomicLong();
  private final AtomicLong sentBytes = new AtomicLong();

  private Uploads(List<LocalFile> files) {
    this.files = files;
  }

  /** Uploads those of the files that the server lacks. Stops at the first failure. */
  static Uploads send(Api api, List<LocalFile> files, Terminal terminal) {
    Uploads uploads = new Uploads(files);
    return Progress.during(terminal, uploads::status, () -> uploads.sendAll(api));
  }

  private Uploads sendAll(Api api) {
    ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
    try {
      ExecutorCompletionService<LocalFile> done = new ExecutorCompletionService<>(pool);
      files.forEach(file -> done.submit(() -> sendOne(api, file), file));
      while (finishedFiles.get() < files.size()) {
        done.take().get();
        finishedFiles.incrementAndGet();
      }
      return this;
    } catch (ExecutionException failure) {
      throw new CommandException(
          String.valueOf(Objects.requireNonNull(failure.getCause()).getMessage()), failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CommandException(
          "The upload was interrupted. Run it again to resume.", interrupted);
    } finally {
      pool.shutdownNow();
    }
  }

  private void sendOne(Api api, LocalFile file) {
    LocalFile.Digest digest = file.digest(hashedBytes::addAndGet);
    checksums.put(file, digest.sha256());
    // Files with the same bytes are one upload.
    if (claimed.add(digest.sha256())) {
      HttpUrl url = api.url("uploads", digest.sha256());
      JsonObject upload = api.find(url).orElseGet(() -> put(api, url, file, digest));
      urlsByChecksum.put(digest.sha256(), Json.text(upload, "url"));
    }
  }

  private JsonObject put(Api api, HttpUrl url, LocalFile file, LocalFile.Digest digest) {
    try {
      JsonObject upload = api.put(url, file.body(digest, sentBytes::addAndGet));
      sentFiles.incrementAndGet();
      return upload;
    } catch (CommandException failure) {
      throw new CommandException(
          "'%s' was not uploaded. %s".formatted(file.name(), failure.getMessage()), failure);
    }
  }

  private String status() {
    return "Copying: %d of %s, %s checked, %s sent"
        .formatted(
            finishedFiles.get(),
            Text.count(files.size(), "file"),
            Text.size(hashedBytes.get()),
            Text.size(sentBytes.get()));
  }

  String summary() {
    long present = files.size() - sentFiles.get();
    return "Uploaded %s (%s)%s."
        .formatted(
            Text.count(sentFiles.get(), "file"),
            Text.size(sentBytes.get()),
            present == 0 ? "" : "; the server already had " + present);
  }

  /** The copies' URLs, in the order of the files. */
  List<String> urls() {
    return List.copyOf(namesByUrl().keySet());
  }

  /** Sends a request for these copies. Its errors and sources then name the local files. */
  JsonObject register(Api api, String dataset, JsonObject request) {
    Map<String, String> names = namesByUrl();
    JsonObject outcome;
    try {
      outcome = Outcomes.accepted(api.post(api.url("datasets", dataset, "register"), request));
    } catch (CommandException refusal) {
      String message = String.valueOf(refusal.getMessage());
      for (Map.Entry<String, String> upload : names.entrySet()) {
        message = naming(message, upload.getKey(), upload.getValue());
      }
      throw new CommandException(message, refusal);
    }
    for (JsonObject source : Json.rows(outcome, "sources")) {
      String url = Json.text(source, "url");
      String name = names.getOrDefault(url, url);
      source.addProperty("file", name);
      if (source.get("error") instanceof JsonObject error) {
        error.addProperty("detail", naming(Json.text(error, "detail"), url, name));
      }
    }
    return outcome;
  }

  private static String naming(String message, String url, String name) {
    return message.replace(url, name).replace(Locations.readable(url), name);
  }

  private Map<String, String> namesByUrl() {
    Map<String, String> names = new LinkedHashMap<>();
    for (LocalFile file : files) {
      names.putIfAbsent(
          Objects.requireNonNull(urlsByChecksum.get(checksums.get(file))), file.name());
    }
    return names;
  }
}
