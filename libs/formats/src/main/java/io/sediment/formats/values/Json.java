package io.sediment.formats.values;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** The one dialect of JSON that rows are read and written in. */
public final class Json {
  /** The longest row of a text format. In Base64, that is 48 MiB of bytes. */
  public static final int MAX_ROW_CHARACTERS = 64 << 20;

  private static final int MAX_DEPTH = 64;

  public static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .rootValueSeparator("")
          // Python writes NaN and Infinity bare.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          // A reply that breaks off must not be completed, and its stream is the caller's.
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(MAX_ROW_CHARACTERS)
                  .maxNestingDepth(MAX_DEPTH)
                  .build())
          .build();

  interface Content {
    void writeTo(JsonGenerator json) throws IOException;
  }

  private Json() {}

  static String text(Content content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
      content.writeTo(json);
    }
    return bytes.toString(StandardCharsets.UTF_8);
  }

  /** Consumes the value that the parser is at. Its numbers keep their digits. */
  static String textOf(JsonParser from) throws IOException {
    return text(
        to -> {
          int depth = 0;
          do {
            JsonToken token = from.currentToken();
            if (token.isNumeric()) {
              to.writeNumber(from.getText());
            } else {
              to.copyCurrentEvent(from);
            }
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
          } while (depth > 0 && from.nextToken() != null);
        });
  }
}
