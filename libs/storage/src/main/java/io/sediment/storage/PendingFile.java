package io.sediment.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.util.concurrent.Striped;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * A file that is written under a hidden name beside its own. A hard link publishes it because,
 * unlike a rename, a link never replaces anything.
 */
final class PendingFile {
  private static final String PREFIX = ".sediment-";
  private static final String SUFFIX = ".pending";
  private static final Pattern ID = Pattern.compile("[0-9a-f-]{36}");

  /** A part's offset, size and checksum: all that completion needs, so a restart loses nothing. */
  private static final Pattern TAG = Pattern.compile("(\\d{1,18})-(\\d{1,18})-(\\d{1,10})");

  /** Keeps a straggling part from writing into the file once it is verified. */
  private static final Striped<ReadWriteLock> UPLOADS = Striped.lazyWeakReadWriteLock(1 << 20);

  private final ObjectUrl url;
  private final Path target;
  private final Path folder;
  private final Path path;

  PendingFile(ObjectUrl url, String id) {
    if (!ID.matcher(id).matches()) {
      throw StorageException.noUpload(url);
    }
    this.url = url;
    this.target = url.toFile();
    this.folder = Objects.requireNonNullElse(target.getParent(), target);
    this.path = folder.resolve(PREFIX + id + SUFFIX);
  }

  static boolean isPending(Path path) {
    String name = path.getFileName().toString();
    return name.startsWith(PREFIX) && name.endsWith(SUFFIX);
  }

  static void create(ObjectUrl url, Body body) {
    var file = new PendingFile(url, UUID.randomUUID().toString());
    try (FileChannel channel = file.openNew()) {
      try {
        body.copy(body.remainingBytes(), Channels.newOutputStream(channel));
        file.publish(channel);
      } finally {
        file.discard();
      }
    } catch (IOException e) {
      throw FileErrors.explain("write", url, e);
    }
  }

  static String start(ObjectUrl url) {
    String id = UUID.randomUUID().toString();
    var file = new PendingFile(url, id);
    try {
      file.openNew().close();
      Folders.sync(file.folder);
      return id;
    } catch (IOException e) {
      throw FileErrors.explain("write", url, e);
    }
  }

  String writePart(long offset, Body body) {
    Lock lock = UPLOADS.get(path).readLock();
    lock.lock();
    try (FileChannel channel = openUnpublished()) {
      long sizeBytes = body.remainingBytes();
      var checksum = new CRC32C();
      body.copy(
          sizeBytes,
          new CheckedOutputStream(Channels.newOutputStream(channel.position(offset)), checksum));
      channel.force(true);
      return offset + "-" + sizeBytes + "-" + checksum.getValue();
    } catch (IOException e) {
      throw FileErrors.explain("write", url, e);
    } finally {
      lock.unlock();
    }
  }

  void complete(List<String> tags) {
    Lock lock = UPLOADS.get(path).writeLock();
    lock.lock();
    try (FileChannel channel = openUnpublished()) {
      channel.truncate(verify(channel, tags));
      publish(channel);
      discard();
    } catch (IOException e) {
      throw FileErrors.explain("write", url, e);
    } finally {
      lock.unlock();
    }
  }

  void discard() {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw FileErrors.explain("write", url, e);
    }
  }

  private FileChannel openNew() throws IOException {
    Folders.make(folder, url);
    return FileChannel.open(path, CREATE_NEW, WRITE);
  }

  private FileChannel openUnpublished() throws IOException {
    // After a crash between link and unlink, the hidden name is the published file itself.
    if (Files.exists(target)) {
      throw StorageException.exists(url);
    }
    try {
      return FileChannel.open(path, READ, WRITE);
    } catch (NoSuchFileException e) {
      throw StorageException.noUpload(url);
    }
  }

  /** Checks that the tags cover the file from its start and match its bytes. Returns their end. */
  private long verify(FileChannel channel, List<String> tags) throws IOException {
    if (tags.isEmpty()) {
      throw StorageException.wrongParts(url);
    }
    ByteBuffer buffer = ByteBuffer.allocate(256 << 10);
    for (String tag : tags) {
      Matcher part = TAG.matcher(tag);
      if (!part.matches() || Long.parseLong(part.group(1)) != channel.position()) {
        throw StorageException.wrongParts(url);
      }
      var checksum = new CRC32C();
      for (long left = Long.parseLong(part.group(2)); left > 0; left -= buffer.limit()) {
        if (channel.read(buffer.clear().limit((int) Math.min(left, buffer.capacity()))) < 0) {
          throw StorageException.wrongParts(url);
        }
        checksum.update(buffer.flip());
      }
      if (checksum.getValue() != Long.parseLong(part.group(3))) {
        throw StorageException.wrongParts(url);
      }
    }
    return channel.position();
  }

  private void publish(FileChannel channel) throws IOException {
    channel.force(true);
    try {
      Files.createLink(target, path);
    } catch (FileAlreadyExistsException e) {
      // The caller may now rely on the file, and its writer may have died before this step.
      Folders.sync(folder);
      throw StorageException.exists(url);
    }
    Folders.sync(folder);
  }
}
