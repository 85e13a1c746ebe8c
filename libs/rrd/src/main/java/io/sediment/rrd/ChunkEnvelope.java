package io.sediment.rrd;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.sediment.schemas.rerun.ChunkMessage;
import io.sediment.schemas.rerun.StoreId;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A {@code ChunkMessage}, read without copying its payload. */
record ChunkEnvelope(StoreId store, Payload payload) {
  private static final int STORE =
      ChunkMessage.STORE_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;
  private static final int COMPRESSION = ChunkMessage.COMPRESSION_FIELD_NUMBER << 3;
  private static final int SIZE = ChunkMessage.UNCOMPRESSED_BYTES_FIELD_NUMBER << 3;
  private static final int ENCODING = ChunkMessage.ENCODING_FIELD_NUMBER << 3;
  private static final int PAYLOAD =
      ChunkMessage.PAYLOAD_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;

  static ChunkEnvelope parse(ByteBuffer body) {
    return requireNonNull(parse(body, body.remaining()));
  }

  /**
   * Reads the first bytes of a body, which may end inside the payload. Null if they do not say how
   * to decode it and the body has more.
   */
  static @Nullable ChunkEnvelope parse(ByteBuffer start, long bodyBytes) {
    boolean whole = start.remaining() == bodyBytes;
    CodedInputStream input =
        CodedInputStream.newInstance(start.array(), start.arrayOffset(), start.remaining());
    StoreId store = StoreId.getDefaultInstance();
    int compression = 0;
    int encoding = 0;
    long statedBytes = 0;
    int storedBytes = 0;
    ByteBuffer stored = null;
    try {
      while (!input.isAtEnd() && (whole || stored == null)) {
        int tag = input.readTag();
        switch (tag) {
          case STORE -> {
            ByteString bytes = input.readBytes();
            store = whole ? StoreId.parseFrom(bytes) : store;
          }
          case COMPRESSION -> compression = input.readEnum();
          case SIZE -> statedBytes = input.readUInt64();
          case ENCODING -> encoding = input.readInt32();
          case PAYLOAD -> {
            storedBytes = input.readRawVarint32();
            int offset = input.getTotalBytesRead();
            input.skipRawBytes(
                whole ? storedBytes : Math.min(storedBytes, start.remaining() - offset));
            stored = start.slice(offset, input.getTotalBytesRead() - offset);
          }
          default -> input.skipField(tag);
        }
      }
    } catch (IOException e) {
      if (whole) {
        throw RrdException.damaged("a chunk is not a valid message", e);
      }
      return null;
    }
    if (!whole && (stored == null || encoding == 0)) {
      return null;
    }
    if (stored == null) {
      throw RrdException.damaged("a chunk has no payload");
    }
    return new ChunkEnvelope(
        store, Payload.of(encoding, compression, stored, storedBytes, statedBytes));
  }
}
