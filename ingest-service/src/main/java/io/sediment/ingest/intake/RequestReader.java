package io.sediment.ingest.intake;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.AvroFormat;
import io.sediment.schemas.log.Request;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** Reads a producer's request: Avro in Confluent's wire format, or JSON of the same shape. */
final class RequestReader {
  /** Binds the Avro classes' fields, and refuses others: a misspelt "layers" would mean all. */
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.ALL, Visibility.NONE)
          .setVisibility(PropertyAccessor.FIELD, Visibility.ANY)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private record Writer(Schema schema, DatumReader<Request> reader) {}

  private final LoadingCache<Integer, Writer> writers;

  RequestReader(IntFunction<Optional<Schema>> schemas) {
    writers =
        Caffeine.newBuilder()
            .maximumSize(100)
            .build(
                id ->
                    schemas
                        .apply(id)
                        .map(schema -> new Writer(schema, AvroFormat.REQUEST.readerOf(schema)))
                        .orElseThrow(() -> malformed("the schema registry has no schema " + id)));
  }

  /** Returns a request with an id and exactly one action, or says what is wrong with it. */
  Request read(byte @Nullable [] value) {
    if (value == null || value.length == 0) {
      throw malformed("it is empty");
    }
    Request request = value[0] == 0 ? fromAvro(value) : fromJson(value);
    if (request == null || !AvroFormat.REQUEST.isComplete(request)) {
      throw malformed(
          "it needs an 'id', a 'dataset' and, to register, 'urls', with no nulls in lists");
    }
    if (Stream.of(request.getCreate(), request.getRegister(), request.getUnregister())
            .filter(Objects::nonNull)
            .count()
        != 1) {
      throw malformed("it needs exactly one of 'create', 'register' and 'unregister'");
    }
    return request;
  }

  /** The id of a request that could not be read as a whole, if it has one. */
  @Nullable String idOf(byte @Nullable [] value) {
    if (value == null || value.length == 0) {
      return null;
    }
    try {
      return value[0] == 0 ? fromAvro(value).getId() : JSON.readTree(value).path("id").textValue();
    } catch (IOException | CatalogException unreadable) {
      return null;
    }
  }

  private Request fromAvro(byte[] value) {
    try {
      ByteBuffer bytes = ByteBuffer.wrap(value).position(1);
      Writer writer = writers.get(bytes.getInt());
      // Reading allocates by the lengths that it finds. Skipping checks them first, and does not.
      GenericDatumReader.skip(
          writer.schema(),
          DecoderFactory.get().binaryDecoder(value, bytes.position(), bytes.remaining(), null));
      return AvroFormat.REQUEST.decode(writer.reader(), bytes);
    } catch (CatalogException e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
      throw malformed("it is not an Avro request (" + e + ")");
    }
  }

  private static @Nullable Request fromJson(byte[] value) {
    try {
      return JSON.readValue(value, Request.class);
    } catch (UnrecognizedPropertyException e) {
      throw malformed(
          "'%s' is not one of %s".formatted(e.getPropertyName(), e.getKnownPropertyIds()));
    } catch (JsonProcessingException e) {
      throw malformed("it is not a JSON request (" + e.getOriginalMessage() + ")");
    } catch (IOException e) {
      throw malformed("it is not text");
    }
  }

  private static CatalogException malformed(String reason) {
    return CatalogException.invalid("The request is malformed: %s.", reason);
  }
}
