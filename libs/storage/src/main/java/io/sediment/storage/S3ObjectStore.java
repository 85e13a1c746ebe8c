package io.sediment.storage;

import com.google.common.collect.AbstractSequentialIterator;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.minio.AbortMultipartUploadArgs;
import io.minio.CompleteMultipartUploadArgs;
import io.minio.CreateMultipartUploadArgs;
import io.minio.GetPresignedObjectUrlArgs;
import io.minio.Http;
import io.minio.ListObjectsV2Args;
import io.minio.MinioAsyncClient;
import io.minio.ObjectArgs;
import io.minio.PutObjectAPIArgs;
import io.minio.RemoveObjectArgs;
import io.minio.StatObjectArgs;
import io.minio.StatObjectResponse;
import io.minio.UploadPartArgs;
import io.minio.messages.Item;
import io.minio.messages.ListBucketResultV2;
import io.minio.messages.Part;
import io.sediment.storage.StorageException.Kind;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.ConnectionPool;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * Objects on S3 or MinIO. A write whose answer was lost meets its own object when it is retried,
 * and then fails with {@code EXISTS}.
 */
final class S3ObjectStore implements ObjectStore {
  private static final int CONNECTIONS = 128;
  private static final int MAX_PARTS = 10_000;
  private static final Map<String, String> ONLY_IF_ABSENT = Map.of("If-None-Match", "*");

  private final MinioAsyncClient client;
  private final Optional<MinioAsyncClient> publicSigner;

  S3ObjectStore(S3Settings settings) {
    OkHttpClient http = httpClient();
    this.client = client(settings, settings.endpoint(), http);
    this.publicSigner = settings.publicEndpoint().map(endpoint -> client(settings, endpoint, http));
  }

  @Override
  public Optional<StoredObject> stat(ObjectUrl url) {
    if (url.path().isEmpty()) {
      return Optional.empty();
    }
    return unlessMissing(
        () -> {
          StatObjectResponse found =
              S3Calls.read(
                  url, () -> client.statObject(at(url, StatObjectArgs.builder()).build()).get());
          return describe(url, found.size(), found.etag(), found.lastModified());
        });
  }

  @Override
  public Stream<StoredObject> list(ObjectUrl prefix) {
    ObjectUrl bucket = ObjectUrl.parse("s3://" + prefix.bucket().orElseThrow());
    var pages =
        new AbstractSequentialIterator<ListBucketResultV2>(page(prefix, null)) {
          @Override
          protected @Nullable ListBucketResultV2 computeNext(ListBucketResultV2 previous) {
            return previous.isTruncated() ? page(prefix, previous.nextContinuationToken()) : null;
          }
        };
    return Streams.stream(pages)
        .flatMap(S3ObjectStore::items)
        // Folder markers are not objects, and no request can name a key with a dot part.
        .filter(
            item ->
                !item.objectName().endsWith("/") && !ObjectUrl.hasDotPart("/" + item.objectName()))
        .map(
            item ->
                describe(
                    bucket.resolve(item.objectName()),
                    item.size(),
                    item.etag(),
                    item.lastModified()));
  }

  @Override
  public ObjectReader open(ObjectUrl url, long sizeBytes, @Nullable String stamp) {
    return new S3ObjectReader(client, url, sizeBytes, stamp);
  }

  @Override
  public void create(ObjectUrl url, InputStream input, long sizeBytes) {
    var body = new Body(url, input, sizeBytes);
    if (sizeBytes > S3Payload.MEMORY_BYTES) {
      createInParts(url, body);
      return;
    }
    S3Payload.send(
        url,
        body,
        sizeBytes,
        payload ->
            S3Calls.write(
                url,
                () -> {
                  PutObjectAPIArgs.Builder request =
                      at(url, PutObjectAPIArgs.builder()).extraHeaders(ONLY_IF_ABSENT);
                  payload.attachTo(request);
                  return client.putObject(request.build()).get();
                }));
  }

  @Override
  public String startParts(ObjectUrl url) {
    return S3Calls.write(
            url,
            () ->
                client
                    .createMultipartUpload(at(url, CreateMultipartUploadArgs.builder()).build())
                    .get())
        .result()
        .uploadId();
  }

  @Override
  public String writePart(
      ObjectUrl url, String uploadId, int number, long offset, InputStream body, long sizeBytes) {
    return sendPart(url, uploadId, number, new Body(url, body, sizeBytes), sizeBytes);
  }

  @Override
  public void completeParts(ObjectUrl url, String uploadId, List<String> tags) {
    if (tags.isEmpty()) {
      throw StorageException.wrongParts(url);
    }
    // Some stores answer a repeated completion with success, and older ones ignore its condition.
    if (stat(url).isPresent()) {
      throw StorageException.exists(url);
    }
    Part[] parts =
        IntStream.range(0, tags.size())
            .mapToObj(i -> new Part(i + 1, tags.get(i)))
            .toArray(Part[]::new);
    try {
      S3Calls.write(
          url,
          () ->
              client
                  .completeMultipartUpload(
                      at(url, CompleteMultipartUploadArgs.builder())
                          .uploadId(uploadId)
                          .parts(parts)
                          .extraHeaders(ONLY_IF_ABSENT)
                          .build())
                  .get());
    } catch (StorageException e) {
      // A retry after a lost answer may find the upload gone, because it is complete.
      throw e.kind() != Kind.UNAVAILABLE && stat(url).isPresent()
          ? StorageException.exists(url)
          : e;
    }
  }

  @Override
  public void abortParts(ObjectUrl url, String uploadId) {
    unlessMissing(
        () ->
            S3Calls.write(
                url,
                () ->
                    client
                        .abortMultipartUpload(
                            at(url, AbortMultipartUploadArgs.builder()).uploadId(uploadId).build())
                        .get()));
  }

  @Override
  public void delete(ObjectUrl url) {
    S3Calls.write(
        url, () -> client.removeObject(at(url, RemoveObjectArgs.builder()).build()).get());
  }

  @Override
  public void deleteFolder(ObjectUrl prefix) {
    try (Stream<StoredObject> objects = list(prefix)) {
      objects.forEach(object -> delete(object.url()));
    }
  }

  @Override
  public void createFolder(ObjectUrl prefix) {}

  /** An object is durable once it is visible. */
  @Override
  public void sync(ObjectUrl url) {}

  @Override
  public Optional<String> directUrl(ObjectUrl url, Duration validity) {
    return publicSigner.map(
        signer ->
            S3Calls.read(
                url,
                () ->
                    signer.getPresignedObjectUrl(
                        at(url, GetPresignedObjectUrlArgs.builder())
                            .method(Http.Method.GET)
                            .expiry(Math.toIntExact(validity.toSeconds()))
                            .build())));
  }

  static <B extends ObjectArgs.Builder<B, ?>> B at(ObjectUrl url, B request) {
    return request.bucket(url.bucket().orElseThrow()).object(url.path());
  }

  private void createInParts(ObjectUrl url, Body body) {
    long partBytes = Math.max(S3Payload.MEMORY_BYTES, body.remainingBytes() / MAX_PARTS + 1);
    String uploadId = startParts(url);
    try {
      List<String> tags = new ArrayList<>();
      while (body.remainingBytes() > 0) {
        tags.add(
            sendPart(
                url, uploadId, tags.size() + 1, body, Math.min(partBytes, body.remainingBytes())));
      }
      completeParts(url, uploadId, tags);
    } catch (RuntimeException e) {
      try {
        abortParts(url, uploadId);
      } catch (StorageException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  private String sendPart(ObjectUrl url, String uploadId, int number, Body body, long lengthBytes) {
    return S3Payload.send(
        url,
        body,
        lengthBytes,
        payload ->
            S3Calls.write(
                url,
                () -> {
                  UploadPartArgs.Builder request =
                      at(url, UploadPartArgs.builder()).uploadId(uploadId).partNumber(number);
                  payload.attachTo(request);
                  return client.uploadPart(request.build()).get().part().etag();
                }));
  }

  private @Nullable ListBucketResultV2 page(ObjectUrl prefix, @Nullable String token) {
    Supplier<ListBucketResultV2> page =
        () ->
            S3Calls.read(
                    prefix,
                    () ->
                        client
                            .listObjectsV2(
                                ListObjectsV2Args.builder()
                                    .bucket(prefix.bucket().orElseThrow())
                                    .prefix(prefix.path().isEmpty() ? "" : prefix.path() + "/")
                                    .encodingType("url")
                                    .maxKeys(1000)
                                    .continuationToken(token)
                                    .build())
                            .get())
                .result();
    return token == null ? unlessMissing(page).orElse(null) : page.get();
  }

  private static Stream<? extends Item> items(ListBucketResultV2 page) {
    page.contents().forEach(item -> item.setEncodingType(page.encodingType()));
    return page.contents().stream();
  }

  private static <T> Optional<T> unlessMissing(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (StorageException e) {
      if (e.kind() == Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** A listing and a HEAD differ in quoting and precision, and must describe an object alike. */
  private static StoredObject describe(
      ObjectUrl url, long sizeBytes, String etag, ZonedDateTime modifiedAt) {
    return new StoredObject(
        url,
        sizeBytes,
        etag.replace("\"", ""),
        modifiedAt.toInstant().truncatedTo(ChronoUnit.SECONDS));
  }

  private static MinioAsyncClient client(S3Settings settings, URI endpoint, OkHttpClient http) {
    return MinioAsyncClient.builder()
        .endpoint(endpoint.toString())
        .region(settings.region())
        .credentials(settings.accessKey(), settings.secretKey())
        .httpClient(http)
        .build();
  }

  private static OkHttpClient httpClient() {
    var dispatcher =
        new Dispatcher(
            Executors.newCachedThreadPool(
                new ThreadFactoryBuilder().setDaemon(true).setNameFormat("s3-%d").build()));
    dispatcher.setMaxRequests(CONNECTIONS);
    dispatcher.setMaxRequestsPerHost(CONNECTIONS);
    return new OkHttpClient.Builder()
        .dispatcher(dispatcher)
        .connectionPool(new ConnectionPool(CONNECTIONS, 15, TimeUnit.SECONDS))
        .protocols(List.of(Protocol.HTTP_1_1))
        .followRedirects(false)
        .connectTimeout(Duration.ofSeconds(5))
        .readTimeout(Duration.ofSeconds(60))
        .writeTimeout(Duration.ofSeconds(60))
        .build();
  }
}
