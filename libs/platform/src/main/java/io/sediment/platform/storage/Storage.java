package io.sediment.platform.storage;

import com.google.protobuf.ByteString;
import io.quarkus.runtime.Startup;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.FileReference;
import io.sediment.storage.ObjectStore;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.S3Settings;
import io.sediment.storage.StoredObject;
import io.sediment.storage.Stores;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The object store, with the operator's rules on where Sediment may read and write. */
@Startup
@Singleton
public final class Storage {
  private final Stores store;
  private final S3Config s3;
  private final SortedMap<String, Location> locations = new TreeMap<>();

  /** Empty if anything may be read. */
  private final List<ObjectUrl> readableRoots;

  public Storage(StorageConfig config, S3Config s3) {
    this.s3 = s3;
    store = new Stores(s3Settings());
    add(Location.DEFAULT, config.url(), false);
    config.locations().forEach((alias, named) -> add(alias, named.url(), named.readOnly()));
    readableRoots =
        config.allow().stream()
            .flatMap(
                allowed ->
                    Stream.concat(
                        allowed.stream().map(ObjectUrl::parse),
                        locations.values().stream().map(Location::root)))
            .map(store::realUrl)
            .toList();
  }

  public ObjectStore store() {
    return store;
  }

  public Optional<S3Settings> s3Settings() {
    return s3.endpoint().map(endpoint -> settings(endpoint, s3));
  }

  public boolean hasS3() {
    return s3.endpoint().isPresent();
  }

  public String s3Region() {
    return s3.region();
  }

  public boolean offersDirectUrls() {
    return hasS3() && s3.publicEndpoint().isPresent();
  }

  public Collection<Location> locations() {
    return locations.values();
  }

  public Location location(String alias) {
    Location location = locations.get(alias);
    if (location == null) {
      throw CatalogException.invalid(
          "There is no storage location '%s'. The server has %s.", alias, locations.keySet());
    }
    return location;
  }

  /** The URL of one of Sediment's own objects, such as a pack. */
  public ObjectUrl own(String key) {
    return location(Location.DEFAULT).root().resolve(key);
  }

  /** How many reads or writes of Sediment's own objects are worth having under way at once. */
  public int parallelism() {
    return location(Location.DEFAULT).root().isRemote()
        ? Threads.REMOTE_PARALLELISM
        : Threads.CORES;
  }

  public void write(String key, ByteString content) {
    store.create(own(key), content.newInput(), content.size());
  }

  public ObjectUrl url(FileReference file) {
    return file.getLocation() == null
        ? ObjectUrl.parse(file.getPath())
        : location(file.getLocation()).root().resolve(file.getPath());
  }

  /** The file's URL as text. It never fails, so one lost location spoils no listing. */
  public String describe(FileReference file) {
    if (file.getLocation() == null) {
      return file.getPath();
    }
    return locations.containsKey(file.getLocation())
        ? url(file).toString()
        : "sediment:///" + file.getPath();
  }

  /** Refers to an upload by its key, and to any other file by its URL and its present stamp. */
  public FileReference reference(StoredObject object) {
    for (Location location : locations.values()) {
      Optional<String> key = object.url().keyUnder(location.root());
      if (!location.readOnly() && key.isPresent() && key.get().startsWith(Location.UPLOADS)) {
        return new FileReference(location.alias(), key.get(), object.sizeBytes(), null);
      }
    }
    return new FileReference(null, object.url().toString(), object.sizeBytes(), object.stamp());
  }

  /** Refuses a URL that, once links are followed, is outside the roots that the operator listed. */
  public void checkReadable(ObjectUrl url) {
    if (readableRoots.isEmpty()) {
      return;
    }
    ObjectUrl real = store.realUrl(url);
    if (readableRoots.stream().allMatch(root -> real.keyUnder(root).isEmpty())) {
      throw CatalogException.of(
          ErrorCode.FORBIDDEN,
          "%s is outside the roots that this server may read. Add its folder with --allow.",
          url);
    }
  }

  /** Whether the URL leads into one of the operator's locations that allow no writing. */
  public boolean isReadOnly(ObjectUrl url) {
    return locations.values().stream()
        .anyMatch(each -> each.readOnly() && contains(each.root(), url));
  }

  /** Refuses a folder for a user's table that is out of bounds, or among Sediment's own files. */
  public void checkTableFolder(ObjectUrl url) {
    checkReadable(url);
    ObjectUrl own = location(Location.DEFAULT).root();
    if (contains(own, url) || contains(url, own)) {
      throw CatalogException.of(
          ErrorCode.FORBIDDEN, "%s overlaps Sediment's own storage. Choose another folder.", url);
    }
  }

  private boolean contains(ObjectUrl root, ObjectUrl url) {
    return store.realUrl(url).keyUnder(store.realUrl(root)).isPresent();
  }

  private void add(String alias, String url, boolean readOnly) {
    var location = new Location(alias, ObjectUrl.parse(url), readOnly);
    if (locations.putIfAbsent(alias, location) != null) {
      throw new IllegalStateException("The storage alias '%s' is taken.".formatted(alias));
    }
  }

  private static S3Settings settings(URI endpoint, S3Config s3) {
    Supplier<IllegalStateException> missing =
        () ->
            new IllegalStateException(
                "SEDIMENT_S3_ENDPOINT needs SEDIMENT_S3_ACCESS_KEY and SEDIMENT_S3_SECRET_KEY.");
    return new S3Settings(
        endpoint,
        s3.accessKey().orElseThrow(missing),
        s3.secretKey().orElseThrow(missing),
        s3.region(),
        s3.publicEndpoint());
  }
}
