package io.sediment.query.upload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import io.sediment.platform.database.Database;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Nanos;
import io.sediment.platform.model.RequestId;
import io.sediment.platform.storage.Location;
import io.sediment.platform.storage.Storage;
import io.sediment.query.catalog.Writes;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.FileReference;
import io.sediment.schemas.log.RecordFact;
import io.sediment.schemas.log.UploadGranted;
import io.sediment.storage.ObjectUrl;
import jakarta.inject.Singleton;
import java.io.InputStream;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Permissions to write one new object of one size. A grant's token is a random secret, and the log
 * has its hash with the terms. So every gateway can check it, and there is no key to share or leak.
 */
@Singleton
public final class Grants {
  public static final int MAX_PARTS = 10_000;

  private static final long MAX_FILE_BYTES = 5L << 40;
  private static final int MAX_KEY_CHARS = 255;
  private static final Pattern KEY_PART = Pattern.compile("(?!\\.)[A-Za-z0-9._-]+(?<!\\.)");

  public record Issued(String token, UploadGranted terms) {}

  private final Storage storage;
  private final Database database;
  private final Writes writes;
  private final Uploads uploads;
  private final UploadConfig config;
  private final SecureRandom random = new SecureRandom();

  Grants(Storage storage, Database database, Writes writes, Uploads uploads, UploadConfig config) {
    this.storage = storage;
    this.database = database;
    this.writes = writes;
    this.uploads = uploads;
    this.config = config;
  }

  public Issued issue(
      Location location, String key, long sizeBytes, boolean canSendWhole, boolean canSendParts) {
    checkKey(key);
    if (Long.compareUnsigned(sizeBytes, MAX_FILE_BYTES) > 0) {
      throw CatalogException.of(ErrorCode.TOO_LARGE, "An upload may have 5 TiB at most.");
    }
    if (location.readOnly()) {
      throw CatalogException.of(
          ErrorCode.FORBIDDEN, "The storage location '%s' is read-only.", location.alias());
    }
    if (!canSendWhole && !canSendParts) {
      throw CatalogException.of(
          ErrorCode.PRECONDITION_FAILED, "The client offers no way to upload that Sediment knows.");
    }
    var file = new FileReference(location.alias(), Location.UPLOADS + key, sizeBytes, null);
    ObjectUrl url = storage.url(file);
    if (storage.store().stat(url).isPresent()) {
      throw CatalogException.of(
          ErrorCode.ALREADY_EXISTS, "The key '%s' already exists, and is never replaced.", key);
    }

    var secret = new byte[32];
    random.nextBytes(secret);
    String token = HexFormat.of().formatHex(secret);
    boolean inParts =
        canSendParts && (!canSendWhole || sizeBytes > config.multipartThreshold().asLongValue());
    Duration validity = inParts ? config.multipartValidity() : config.grantValidity();
    var terms =
        new UploadGranted(
            hash(token),
            file,
            Nanos.of(Instant.now().plus(validity)),
            inParts ? storage.store().startParts(url) : null,
            inParts ? Math.max(config.partSize().asLongValue(), sizeBytes / MAX_PARTS + 1) : 0);
    writes.command(new RecordFact(terms));
    return new Issued(token, terms);
  }

  /** The terms of a grant that is real and has not expired. */
  public UploadGranted redeem(String token) {
    UploadGranted terms = find(token);
    if (Nanos.of(Instant.now()) > terms.getExpiresAtEpochNanos()) {
      throw CatalogException.of(
          ErrorCode.FORBIDDEN, "The upload's grant has expired. Upload again.");
    }
    return terms;
  }

  void write(String token, InputStream body, long sizeBytes) {
    UploadGranted terms = redeem(token);
    if (terms.getPartsId() != null) {
      throw CatalogException.invalid("This grant is for an upload in parts.");
    }
    checkSize(terms.getFile().getSizeBytes(), sizeBytes);
    var hashed = new HashingInputStream(Hashing.sha256(), body);
    storage.store().create(storage.url(terms.getFile()), hashed, sizeBytes);
    uploads.record(null, terms.getFile(), hashed.hash().toString());
  }

  /** Returns the part's tag. */
  String writePart(String token, int number, InputStream body, long sizeBytes) {
    UploadGranted terms = redeem(token);
    checkPart(terms, number);
    long offset = (number - 1) * terms.getPartBytes();
    checkSize(Math.min(terms.getPartBytes(), terms.getFile().getSizeBytes() - offset), sizeBytes);
    return storage
        .store()
        .writePart(
            storage.url(terms.getFile()), terms.getPartsId(), number, offset, body, sizeBytes);
  }

  /** Doing it again changes nothing. */
  public void complete(String token, List<String> tags) {
    var completion = new RequestId("upload/" + hash(token));
    if (writes.repeat(completion).isPresent()) {
      return;
    }
    UploadGranted terms = redeem(token);
    if (tags.isEmpty() || tags.size() != partCount(terms)) {
      throw CatalogException.invalid(
          "The upload has %d parts, not %d.", partCount(terms), tags.size());
    }
    storage.store().completeParts(storage.url(terms.getFile()), terms.getPartsId(), tags);
    uploads.record(completion, terms.getFile(), null);
  }

  public void abort(String token) {
    UploadGranted terms = find(token);
    if (terms.getPartsId() != null) {
      storage.store().abortParts(storage.url(terms.getFile()), terms.getPartsId());
    }
  }

  /** None for an upload in one request. */
  public static int partCount(UploadGranted terms) {
    return terms.getPartsId() == null
        ? 0
        : (int) ((terms.getFile().getSizeBytes() - 1) / terms.getPartBytes() + 1);
  }

  public static void checkPart(UploadGranted terms, int number) {
    if (number < 1 || number > partCount(terms)) {
      throw CatalogException.invalid(
          "The upload has %d parts, so no part %d.", partCount(terms), number);
    }
  }

  private UploadGranted find(String token) {
    return database
        .first(
            "SELECT definition FROM grants WHERE token_hash = ?",
            Database.stored(UploadGranted.class),
            hash(token))
        .orElseThrow(
            () -> CatalogException.of(ErrorCode.FORBIDDEN, "This server gave no such grant."));
  }

  private static void checkKey(String key) {
    if (key.length() > MAX_KEY_CHARS
        || !Splitter.on('/').splitToStream(key).allMatch(KEY_PART.asMatchPredicate())) {
      throw CatalogException.invalid(
          "A key needs at most %d ASCII letters, digits and any of ._- in parts between slashes that"
              + " neither start nor end with a dot, and '%s' is not one.",
          MAX_KEY_CHARS, key);
    }
  }

  private static void checkSize(long granted, long sent) {
    if (granted != sent) {
      throw CatalogException.invalid(
          "The grant is for %,d bytes, but the request has %,d.", granted, sent);
    }
  }

  private static String hash(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }
}
