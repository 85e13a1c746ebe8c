package io.sediment.storage;

import com.google.common.base.Throwables;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import io.minio.errors.ErrorResponseException;
import io.minio.errors.MinioException;
import io.sediment.storage.StorageException.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;

/** Runs S3 requests: retries those that may yet succeed, and says what the others' errors mean. */
final class S3Calls {
  /** One attempt at a request. */
  interface Call<T> {
    T run() throws IOException, MinioException, ExecutionException, InterruptedException;
  }

  private static final FailsafeExecutor<Object> RETRYING =
      Failsafe.with(
          RetryPolicy.builder()
              .handleIf(
                  error ->
                      error instanceof StorageException failure
                          && failure.kind() == Kind.UNAVAILABLE)
              .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(2))
              .withJitter(0.25)
              .withMaxAttempts(5)
              .withMaxDuration(Duration.ofSeconds(60))
              .build());

  private S3Calls() {}

  /** Runs a request whose precondition, if it has one, is that the object is unchanged. */
  static <T> T read(ObjectUrl url, Call<T> call) {
    return retry(url, call, false);
  }

  /** Runs a request whose precondition, if it has one, is that there is no object yet. */
  static <T> T write(ObjectUrl url, Call<T> call) {
    return retry(url, call, true);
  }

  private static <T> T retry(ObjectUrl url, Call<T> call, boolean writing) {
    try {
      return RETRYING.get(() -> attempt(url, call, writing));
    } catch (FailsafeException e) {
      // Failsafe wraps only an interruption, and has set the thread's flag again.
      throw new StorageException(
          Kind.UNAVAILABLE, "The request for %s was interrupted.".formatted(url), e);
    }
  }

  private static <T> T attempt(ObjectUrl url, Call<T> call, boolean writing)
      throws InterruptedException {
    try {
      return call.run();
    } catch (IllegalArgumentException e) {
      throw new StorageException(
          Kind.INVALID, "S3 cannot address %s: %s.".formatted(url, e.getMessage()), e);
    } catch (IOException | MinioException | ExecutionException e) {
      if (e.getCause() instanceof ErrorResponseException refusal) {
        throw explain(url, refusal, writing);
      }
      throw new StorageException(
          Kind.UNAVAILABLE,
          "S3 did not answer for %s (%s). Check that it is running at SEDIMENT_S3_ENDPOINT."
              .formatted(url, Throwables.getRootCause(e)),
          e);
    }
  }

  private static StorageException explain(
      ObjectUrl url, ErrorResponseException refusal, boolean writing) {
    String code = refusal.errorResponse().code();
    return switch (code) {
      case "NoSuchKey" -> StorageException.notFound(url);
      case "NoSuchBucket" ->
          new StorageException(
              Kind.NOT_FOUND, "The bucket of %s does not exist. Create it first.".formatted(url));
      case "NoSuchUpload" -> StorageException.noUpload(url);
      case "InvalidPart", "InvalidPartOrder" -> StorageException.wrongParts(url);
      case "PreconditionFailed", "InvalidRange" ->
          writing ? StorageException.exists(url) : StorageException.changed(url);
      default -> {
        int status = refusal.response().code();
        String message =
            "S3 refused the request for %s with %s (%s)."
                .formatted(url, code, refusal.errorResponse().message());
        if (status == 401 || status == 403) {
          yield new StorageException(
              Kind.DENIED, message + " Check the server's S3 keys and what they may do.");
        }
        // A completion can fail under status 200, and 409 asks for a conditional write again.
        boolean passing =
            status >= 500
                || status == 200
                || status == 409
                || status == 429
                || code.equals("RequestTimeout");
        yield new StorageException(passing ? Kind.UNAVAILABLE : Kind.INVALID, message);
      }
    };
  }
}
