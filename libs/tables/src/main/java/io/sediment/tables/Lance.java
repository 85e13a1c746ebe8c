package io.sediment.tables;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.sediment.storage.ObjectStore;
import io.sediment.storage.ObjectUrl;
import io.sediment.storage.S3Settings;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.lance.Session;

/** The Lance library, with the caches that all tables in a process share. */
public final class Lance {
  private static final long NATIVE_CACHE_BYTES = 128L << 20;

  private final ObjectStore store;
  private final Map<String, String> s3Options;
  private final BufferAllocator allocator;
  private final Deletions deletions = new Deletions();
  private final FragmentKeys keys;
  private final ExecutorService io =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("table-io-%d").build());

  /** Lazy, since it unpacks and loads a large native library. */
  private final Supplier<Session> session =
      Suppliers.memoize(() -> Session.create(NATIVE_CACHE_BYTES, NATIVE_CACHE_BYTES));

  /** Up to {@code keyCacheBytes} of the heap go to finding rows by key. */
  public Lance(
      ObjectStore store, Optional<S3Settings> s3, BufferAllocator allocator, long keyCacheBytes) {
    this.store = store;
    this.s3Options = s3.map(Lance::options).orElse(Map.of());
    this.allocator = allocator;
    this.keys = new FragmentKeys(keyCacheBytes);
  }

  public TableFolder folder(ObjectUrl url) {
    return new TableFolder(this, url, url.isRemote() ? s3Options : Map.of());
  }

  public BufferAllocator allocator() {
    return allocator;
  }

  ObjectStore store() {
    return store;
  }

  Session session() {
    return session.get();
  }

  Deletions deletions() {
    return deletions;
  }

  FragmentKeys keys() {
    return keys;
  }

  Executor io() {
    return io;
  }

  private static Map<String, String> options(S3Settings s3) {
    return Map.of(
        "aws_endpoint", CharMatcher.is('/').trimTrailingFrom(s3.endpoint().toString()),
        "aws_region", s3.region(),
        "aws_access_key_id", s3.accessKey(),
        "aws_secret_access_key", s3.secretKey(),
        "aws_virtual_hosted_style_request", "false",
        "allow_http", "true");
  }
}
