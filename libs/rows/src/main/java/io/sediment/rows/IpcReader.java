package io.sediment.rows;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Bytes;
import io.sediment.rrd.Ipc;
import io.sediment.rrd.RrdException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Follows the messages of an IPC stream, or of the stream inside a file. */
final class IpcReader implements Pieces.Source {
  private static final int MAX_HEADER_BYTES = 8 << 20;
  private static final int CONTINUATION = -1;
  private static final byte[] FILE_MAGIC = "ARROW1".getBytes(US_ASCII);
  private static final int FOOTER_BLOCK_BYTES = 64 << 10;

  private final IpcInput input;
  private final boolean isFile;
  private final Schema schema;
  private final Shape shape;
  private final Scope scope;
  private final Dictionaries dictionaries;
  private boolean ended;

  IpcReader(IpcInput input, BufferAllocator allocator) {
    this.input = input;
    byte[] frame = input.read(Long.BYTES);
    this.isFile = Bytes.indexOf(frame, FILE_MAGIC) == 0;
    if (isFile) {
      do { // Some writers pad the magic to 64 bytes.
        frame = input.read(Long.BYTES);
      } while (Arrays.equals(frame, new byte[Long.BYTES]));
    }
    if (frame.length < Long.BYTES || wrap(frame).getInt() != CONTINUATION) {
      throw DataException.invalid(
          "The data is not Arrow. Send an Arrow IPC stream or file, or name its real format.");
    }
    try {
      this.schema = Ipc.readSchemaWithIds(wrap(Bytes.concat(frame, header(frame))));
    } catch (RrdException e) {
      throw malformed("its schema cannot be read, or is nested too deeply");
    }
    this.shape = Shape.of(schema);
    shape.children().forEach(column -> checkSupported(column.name(), column));
    this.scope = new Scope(allocator, 2L * Scope.MAX_BYTES);
    this.dictionaries = new Dictionaries(shape, allocator);
  }

  static DataException malformed(String reason) {
    return DataException.invalid("The Arrow data is malformed: %s. Write it again.", reason);
  }

  static DataException tooLarge() {
    return DataException.invalid(
        "An Arrow batch, or its dictionaries, would take more than 2 GiB. Send smaller batches.");
  }

  Schema schema() {
    return schema;
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public @Nullable Array next() {
    while (true) {
      scope.close();
      byte[] header = nextHeader();
      if (header == null) {
        return null;
      }
      Message message = decoding(() -> Message.getRootAsMessage(wrap(header)));
      ArrowBuf body = body(decoding(message::bodyLength));
      if (decoding(message::headerType) == MessageHeader.RecordBatch) {
        return decoding(() -> decoder(message.header(new RecordBatch()), body).batch(shape));
      }
      decoding(() -> addDictionary(message, body));
    }
  }

  @Override
  public void close() {
    scope.close();
    dictionaries.close();
    input.close();
  }

  private Array addDictionary(Message message, ArrowBuf body) {
    checkArgument(message.headerType() == MessageHeader.DictionaryBatch);
    DictionaryBatch batch = (DictionaryBatch) message.header(new DictionaryBatch());
    Array values = decoder(batch.data(), body).array(dictionaries.shapeOf(batch.id()));
    dictionaries.add(batch.id(), values, batch.isDelta());
    return values;
  }

  private BodyDecoder decoder(Object header, ArrowBuf body) {
    return new BodyDecoder((RecordBatch) header, body, dictionaries, scope);
  }

  /** Flatbuffers verifies nothing, so a bad offset surfaces as any unchecked exception. */
  private static <T> T decoding(Supplier<T> step) {
    try {
      return step.get();
    } catch (DataException | OutOfMemoryException e) {
      throw e;
    } catch (Scope.TooLarge e) {
      throw tooLarge();
    } catch (RuntimeException e) {
      throw malformed("a batch does not match its schema or its own lengths");
    }
  }

  private byte @Nullable [] nextHeader() {
    if (ended) {
      return null;
    }
    byte[] frame = input.read(Long.BYTES);
    // The format lets a stream end without its marker.
    byte[] header = frame.length == 0 && !isFile ? frame : header(frame);
    if (header.length > 0) {
      return header;
    }
    ended = true;
    if (isFile) {
      skipFooter();
    } else if (input.read(1).length > 0) {
      throw malformed("more bytes follow the end of its stream");
    }
    return null;
  }

  private byte[] header(byte[] frame) {
    if (frame.length < Long.BYTES) {
      throw cut();
    }
    int length = wrap(frame).getInt(Integer.BYTES);
    if (wrap(frame).getInt() != CONTINUATION || length < 0) {
      throw malformed("a message does not start where the last one ends");
    }
    if (length > MAX_HEADER_BYTES) {
      throw DataException.invalid(
          "An Arrow schema or batch header is larger than 8 MiB. Send fewer columns, or less"
              + " metadata.");
    }
    byte[] header = input.read(length);
    if (header.length < length) {
      throw cut();
    }
    return header;
  }

  private ArrowBuf body(long length) {
    if (length < 0) {
      throw malformed("a batch has a negative size");
    }
    if (length > Scope.MAX_BYTES) {
      throw tooLarge();
    }
    ArrowBuf body = input.body((int) length, scope);
    if (body == null) {
      throw cut();
    }
    return body;
  }

  private void skipFooter() {
    byte[] tail = {};
    byte[] block;
    do {
      block = input.read(FOOTER_BLOCK_BYTES);
      byte[] both = Bytes.concat(tail, block);
      tail = Arrays.copyOfRange(both, Math.max(0, both.length - FILE_MAGIC.length), both.length);
    } while (block.length > 0);
    if (!Arrays.equals(tail, FILE_MAGIC)) {
      throw cut();
    }
  }

  /** Refuses the types that Arrow's vectors would silently change, or native code choke on. */
  private static void checkSupported(String column, Shape shape) {
    if (shape.layout() != Layout.RUNS
        && shape.children().stream().map(Shape::name).distinct().count()
            < shape.children().size()) {
      throw DataException.invalid(
          "Column '%s' has two fields of the same name. Rename one of them.", column);
    }
    ArrowType type = shape.type();
    if ((type instanceof ArrowType.Union && shape.children().isEmpty())
        || (type instanceof ArrowType.Decimal decimal && !Decimals.isPossible(decimal))) {
      throw malformed("column '" + column + "' has an impossible type");
    }
    shape.children().forEach(child -> checkSupported(column, child));
  }

  private static DataException cut() {
    return DataException.invalid("The Arrow data ends inside a message. Send all of it.");
  }

  private static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }
}
