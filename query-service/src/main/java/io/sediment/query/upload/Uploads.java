package io.sediment.query.upload;

import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.RequestId;
import io.sediment.platform.storage.Location;
import io.sediment.platform.storage.Storage;
import io.sediment.query.catalog.Writes;
import io.sediment.schemas.log.FileReference;
import io.sediment.schemas.log.RecordFact;
import io.sediment.schemas.log.UploadCompleted;
import io.sediment.storage.StorageException;
import jakarta.inject.Singleton;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files that clients have uploaded, and their checksums. */
@Singleton
public final class Uploads {
  /** No key that a client chooses has a tilde, so none can pose as one of these. */
  private static final String BY_CHECKSUM = Location.UPLOADS + "~sha256/";

  private static final Pattern SHA256 = Pattern.compile("[0-9a-f]{64}");

  /** The reply to an upload by checksum. */
  public record Upload(String url, long sizeBytes) {}

  private final Storage storage;
  private final Database database;
  private final Writes writes;

  Uploads(Storage storage, Database database, Writes writes) {
    this.storage = storage;
    this.database = database;
    this.writes = writes;
  }

  public Optional<String> checksum(FileReference file) {
    return file.getLocation() == null
        ? Optional.empty()
        : database.first(
            "SELECT sha256 FROM uploads WHERE location = ? AND key = ? AND sha256 IS NOT NULL",
            row -> row.getString(1),
            file.getLocation(),
            file.getPath());
  }

  Optional<Upload> find(String sha256) {
    return storage
        .store()
        .stat(storage.own(keyOf(sha256)))
        .filter(object -> checksum(storage.reference(object)).isPresent())
        .map(object -> new Upload(object.url().toString(), object.sizeBytes()));
  }

  /** Stores the body under its checksum, unless it has another. Doing it again changes nothing. */
  Upload write(String sha256, InputStream body, long sizeBytes) {
    var file = new FileReference(Location.DEFAULT, keyOf(sha256), sizeBytes, null);
    var checked = new CheckedBody(body, sha256);
    try {
      storage.store().create(storage.url(file), checked, sizeBytes);
    } catch (StorageException e) {
      if (e.kind() != StorageException.Kind.EXISTS) {
        throw e;
      }
      checked.drain();
    }
    record(null, file, sha256);
    return new Upload(storage.describe(file), sizeBytes);
  }

  void record(@Nullable RequestId id, FileReference file, @Nullable String sha256) {
    writes.command(id, new RecordFact(new UploadCompleted(file, sha256)));
  }

  private static String keyOf(String sha256) {
    if (!SHA256.matcher(sha256).matches()) {
      throw CatalogException.invalid(
          "'%s' is not a SHA-256 checksum of 64 lower-case hex digits.", sha256);
    }
    return BY_CHECKSUM + sha256 + ".rrd";
  }
}
