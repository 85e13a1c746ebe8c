package io.sediment.rrd;

import io.sediment.schemas.rerun.StoreId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads a file message by message, for when no footer describes all of it. */
final class StreamScan {
  private final Input input;
  private final boolean salvage;
  private final StoreIds storeIds = new StoreIds();
  private final Map<StoreId, ScannedStore> stores = new LinkedHashMap<>();
  private long position = Framing.STREAM_HEADER_BYTES;
  private boolean incomplete;

  private record Frame(long kind, long bodyOffset, long bodyBytes) {}

  StreamScan(Input input, boolean salvage) {
    this.input = input;
    this.salvage = salvage;
  }

  /** The stores that are announced before any other message. */
  static List<StoreId> leadingAnnouncements(Input input) {
    StreamScan scan = new StreamScan(input, true);
    List<StoreId> stores = new ArrayList<>();
    scan.attempt(
        () -> {
          for (Frame frame = scan.nextFrame();
              frame.kind == Framing.ANNOUNCEMENT;
              frame = scan.nextFrame()) {
            stores.add(input.withBody(frame.bodyOffset, frame.bodyBytes, scan.storeIds::announce));
          }
        });
    return stores;
  }

  List<Recording> read() {
    attempt(
        () -> {
          while (position < input.size()) {
            if (Framing.isStreamHeader(peek(Framing.STREAM_HEADER_BYTES))) {
              Framing.checkStreamHeader(take(Framing.STREAM_HEADER_BYTES));
            } else {
              readMessage(nextFrame());
            }
          }
        });
    List<Recording> recordings = new ArrayList<>();
    stores.forEach((id, store) -> recordings.add(store.finish(id, incomplete)));
    return recordings;
  }

  /** When salvaging, damage ends this step and not the scan. */
  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (RrdException e) {
      if (!salvage || !e.isSalvageable()) {
        throw e;
      }
      incomplete = true;
    }
  }

  private Frame nextFrame() {
    long start = position;
    ByteBuffer header = take(Framing.MESSAGE_HEADER_BYTES);
    Frame frame = new Frame(header.getLong(0), position, header.getLong(Long.BYTES));
    if (frame.kind < Framing.END || frame.kind > Framing.BLUEPRINT_ACTIVATION) {
      throw RrdException.damaged("no message starts at byte " + start);
    }
    if (frame.bodyBytes < 0 || frame.bodyBytes > input.size() - position) {
      throw RrdException.cut(start);
    }
    position += frame.bodyBytes;
    return frame;
  }

  private void readMessage(Frame frame) {
    if (frame.kind == Framing.END) {
      leaveStream(frame);
    } else if (frame.kind == Framing.ANNOUNCEMENT) {
      attempt(() -> input.withBody(frame.bodyOffset, frame.bodyBytes, storeIds::announce));
    } else if (frame.kind == Framing.CHUNK) {
      attempt(
          () ->
              input.withBody(
                  frame.bodyOffset,
                  frame.bodyBytes,
                  body -> readChunk(frame, ChunkEnvelope.parse(body))));
    }
  }

  private boolean readChunk(Frame frame, ChunkEnvelope envelope) {
    StoreId id = storeIds.complete(envelope.store());
    return envelope
        .payload()
        .read(
            stream -> {
              Chunk chunk = Chunk.decode(stream);
              // Rerun drops a chunk that held only indicators, and its times with it.
              if (chunk.schema().components().isEmpty()) {
                return false;
              }
              ScannedStore store = Objects.requireNonNullElseGet(stores.get(id), ScannedStore::new);
              store.add(
                  chunk, frame.bodyOffset, frame.bodyBytes, envelope.payload().uncompressedBytes());
              stores.put(id, store);
              return true;
            });
  }

  /** A trailer follows an End that holds a footer, and may follow an empty one. */
  private void leaveStream(Frame end) {
    if (end.bodyBytes > 0 || Framing.isTrailer(peek(Framing.TRAILER_BYTES))) {
      if (!Framing.isTrailer(take(Framing.TRAILER_BYTES))) {
        throw RrdException.damaged("the footer at byte " + end.bodyOffset + " is not closed");
      }
    }
    if (position < input.size() && !Framing.isStreamHeader(peek(Framing.STREAM_HEADER_BYTES))) {
      throw RrdException.damaged(
          "what follows the end of a recording, at byte " + position + ", is not another one");
    }
  }

  private ByteBuffer peek(int atMost) {
    return input.readAhead(position, (int) Math.min(atMost, input.size() - position));
  }

  private ByteBuffer take(int length) {
    ByteBuffer bytes = peek(length);
    if (bytes.limit() < length) {
      throw RrdException.cut(position);
    }
    position += length;
    return bytes;
  }
}
