package io.sediment.tables;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.CountingOutputStream;
import com.google.common.io.FileBackedOutputStream;
import com.google.common.primitives.Ints;
import io.sediment.rows.ArrowStreams;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rrd.Tuid;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.TableWrite;
import io.sediment.storage.ObjectUrl;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Changes on their way to a writer. The log only names a ticket, because it can never be erased;
 * the rows, keys and predicates are in this object: a length, the change as JSON, and an Arrow
 * stream.
 */
public final class Tickets {
  /** Up to this size, a write travels in its ticket and can share a fragment with others. */
  static final int SMALL_BYTES = 1 << 20;

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Lance lance;
  private final ObjectUrl folder;

  /** What a request needs in order to name a ticket. */
  public record Stub(Change change, String key, long sizeBytes) {
    /** Whether the writer's work on it is small, whatever the size of the table. */
    public boolean isQuick() {
      return change instanceof Change.WriteRows && sizeBytes <= 2 * SMALL_BYTES;
    }

    public TableWrite request(Origin origin, String entry, @Nullable Long expectedVersion) {
      return new TableWrite(origin, entry, change.action(), key, sizeBytes, expectedVersion);
    }
  }

  /** A ticket as the writer has opened it. */
  record Ticket(Change change, @Nullable Rows attached, boolean small) implements AutoCloseable {
    Rows rows() {
      return Batches.borrow(requireNonNull(attached));
    }

    List<String> columns() {
      return Batches.names(rows().schema());
    }

    @Override
    public void close() {
      if (attached != null) {
        attached.close();
      }
    }
  }

  public Tickets(Lance lance, ObjectUrl folder) {
    this.lance = lance;
    this.folder = folder;
  }

  public Stub issue(Change change) {
    return issue(change, null);
  }

  /** Closes the rows. */
  Stub issue(Change change, @Nullable Rows rows) {
    var spool = new FileBackedOutputStream(2 * SMALL_BYTES);
    try (rows;
        Closeable reset = spool::reset) {
      byte[] header = JSON.writeValueAsBytes(change);
      spool.write(Ints.toByteArray(header.length));
      spool.write(header);
      var body = new CountingOutputStream(new BufferedOutputStream(spool));
      if (rows != null) {
        ArrowStreams.write(rows, body);
      }
      body.close();
      long sizeBytes = Integer.BYTES + header.length + body.getCount();
      String key = Tuid.random().toString();
      try (InputStream content = spool.asByteSource().openStream()) {
        lance.store().create(folder.resolve(key), content, sizeBytes);
      }
      return new Stub(change, key, sizeBytes);
    } catch (IOException e) {
      throw DataException.of(
          ErrorCode.UNAVAILABLE, "The server could not stage the write: %s.", e.getMessage());
    }
  }

  /** For a request whose outcome the log has taken. */
  public void discard(TableWrite request) {
    lance.store().delete(folder.resolve(request.getTicket()));
  }

  Ticket read(TableWrite request) {
    long sizeBytes = request.getTicketBytes();
    InputStream content = lance.store().read(folder.resolve(request.getTicket()), sizeBytes);
    try {
      byte[] header = content.readNBytes(new DataInputStream(content).readInt());
      boolean hasRows = Integer.BYTES + header.length < sizeBytes;
      return new Ticket(
          JSON.readValue(header, Change.class),
          hasRows ? ArrowStreams.read(content, lance.allocator()) : null,
          sizeBytes <= 2 * SMALL_BYTES);
    } catch (IOException e) {
      throw DataException.of(
          ErrorCode.INTERNAL,
          "The staged write %s is damaged. Send it again.",
          request.getTicket());
    }
  }
}
