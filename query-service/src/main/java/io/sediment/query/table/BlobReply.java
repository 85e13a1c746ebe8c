package io.sediment.query.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.sediment.formats.Format;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.http.Exchange;
import io.sediment.query.http.Problem;
import io.sediment.rows.Rows;
import io.sediment.rrd.Ipc;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.tables.Blob;
import io.sediment.tables.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Answers with one blob, or with a range of its bytes. */
final class BlobReply {
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d{0,18})-(\\d{0,18})");
  private static final Pattern BARE =
      Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?|true|false");

  private BlobReply() {}

  static void send(Exchange call, Snapshot table) {
    String column = call.path("column");
    Blob blob =
        table
            .blob(column, position(call, table))
            .orElseThrow(
                () ->
                    CatalogException.of(ErrorCode.NOT_FOUND, "In that row, '%s' is null.", column));
    long size = blob.sizeBytes();
    call.setHeader("Accept-Ranges", "bytes");
    call.setHeader("X-Content-Type-Options", "nosniff");
    // HTTP lets a server ignore a header that it does not understand, such as several ranges.
    Matcher range = RANGE.matcher(call.header("range").orElse(""));
    if (!range.matches() || (range.group(1).isEmpty() && range.group(2).isEmpty())) {
      reply(call, 200, blob, 0, size);
      return;
    }
    boolean suffix = range.group(1).isEmpty();
    long start =
        suffix
            ? Math.max(0, size - Long.parseLong(range.group(2)))
            : Long.parseLong(range.group(1));
    long end =
        suffix || range.group(2).isEmpty()
            ? size
            : Math.min(size, Long.parseLong(range.group(2)) + 1);
    if (start >= end) {
      call.setHeader("Content-Range", "bytes */" + size);
      call.replyJson(
          416,
          new Problem(
              416,
              ErrorCode.INVALID,
              "The range is outside the blob's %,d bytes.".formatted(size)));
      return;
    }
    call.setHeader("Content-Range", "bytes %d-%d/%d".formatted(start, end - 1, size));
    reply(call, 206, blob, start, end - start);
  }

  private static void reply(Exchange call, int status, Blob blob, long offset, long length) {
    call.replyBytes(
        status,
        "application/octet-stream",
        length,
        out ->
            blob.read(
                offset,
                length,
                piece -> {
                  try {
                    out.write(piece);
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                }));
  }

  private static long position(Exchange call, Snapshot table) {
    List<String> values = call.queries("key");
    Optional<Long> position = call.number("position");
    if (position.isPresent() != values.isEmpty()) {
      throw CatalogException.invalid("Name the row by 'position' or by 'key'.");
    }
    return position.orElseGet(
        () ->
            table
                .positionOf(parseKey(table, values))
                .orElseThrow(
                    () ->
                        CatalogException.of(
                            ErrorCode.NOT_FOUND, "No row has the key %s.", values)));
  }

  /** By way of JSON Lines, so that each type is spelt as it is there. */
  private static Rows parseKey(Snapshot table, List<String> values) {
    List<String> key = table.columns().requireKey();
    if (values.size() != key.size()) {
      throw CatalogException.invalid("Give 'key' once for each of %s, in that order.", key);
    }
    ObjectNode row = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < key.size(); i++) {
      ArrowType type = table.columns().field(key.get(i)).getType();
      boolean bare =
          type instanceof ArrowType.Int
              || type instanceof ArrowType.FloatingPoint
              || type instanceof ArrowType.Bool;
      if (bare && BARE.matcher(values.get(i)).matches()) {
        row.putRawValue(key.get(i), new RawValue(values.get(i)));
      } else {
        row.put(key.get(i), values.get(i));
      }
    }
    return Format.JSONL.read(
        new ByteArrayInputStream(row.toString().getBytes(UTF_8)), table.schema(), Ipc.ALLOCATOR);
  }
}
