package io.sediment.schemas;

import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.Inspection;
import io.sediment.schemas.log.MaintainTable;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.Request;
import io.sediment.schemas.log.Stored;
import io.sediment.schemas.log.TableWrite;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;

/** The binary form of one top-level record. It reads what any release wrote. */
public final class AvroFormat<T> {
  public static final AvroFormat<Request> REQUEST = new AvroFormat<>(Request.class);
  public static final AvroFormat<Inspection> INSPECTION = new AvroFormat<>(Inspection.class);
  public static final AvroFormat<Command> COMMAND = new AvroFormat<>(Command.class);
  public static final AvroFormat<Event> EVENT = new AvroFormat<>(Event.class);
  public static final AvroFormat<Outcome> OUTCOME = new AvroFormat<>(Outcome.class);
  public static final AvroFormat<TableWrite> TABLE_WRITE = new AvroFormat<>(TableWrite.class);
  public static final AvroFormat<MaintainTable> UPKEEP = new AvroFormat<>(MaintainTable.class);
  static final AvroFormat<Stored> STORED = new AvroFormat<>(Stored.class);
  static final List<AvroFormat<?>> ALL =
      List.of(REQUEST, INSPECTION, COMMAND, EVENT, OUTCOME, TABLE_WRITE, UPKEEP, STORED);

  private final SpecificData model;
  private final Schema schema;
  private final long fingerprint;
  private final DatumWriter<T> writer;
  private final Map<Long, DatumReader<T>> readers = new ConcurrentHashMap<>();

  private AvroFormat(Class<T> type) {
    model = SpecificData.getForClass(type);
    schema = model.getSchema(type);
    fingerprint = SchemaNormalization.parsingFingerprint64(schema);
    writer = new SpecificDatumWriter<>(schema, model);
    readers.put(fingerprint, readerOf(schema));
  }

  public Schema schema() {
    return schema;
  }

  public long fingerprint() {
    return fingerprint;
  }

  /** Whether every field that may not be null has a value. */
  public boolean isComplete(T value) {
    return model.validate(schema, value);
  }

  /** Returns the prefix followed by the record. */
  public byte[] encode(byte[] prefix, T value) {
    var bytes = new ByteArrayOutputStream(512);
    bytes.writeBytes(prefix);
    BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
    try {
      writer.write(value, encoder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Reads a record that Sediment wrote with the schema of that fingerprint. */
  public T decode(long writtenWith, ByteBuffer bytes) {
    return decode(
        readers.computeIfAbsent(writtenWith, key -> readerOf(ReleasedSchemas.find(key))), bytes);
  }

  public T decode(DatumReader<T> reader, ByteBuffer bytes) {
    int start = bytes.arrayOffset() + bytes.position();
    try {
      return reader.read(
          null, DecoderFactory.get().binaryDecoder(bytes.array(), start, bytes.remaining(), null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes a reader, worth keeping, for records that were written with another schema. */
  public DatumReader<T> readerOf(Schema writtenWith) {
    return new SpecificDatumReader<>(writtenWith, schema, model);
  }
}
