package io.sediment.ingest.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.platform.error.CatalogException;
import io.sediment.platform.log.Topic;
import io.sediment.platform.log.WireFormat;
import io.sediment.schemas.log.CreateRequest;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.RegisterRequest;
import io.sediment.schemas.log.Request;
import io.sediment.schemas.log.UnregisterRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestReaderTest {
  private static final Request REGISTER =
      new Request(
          "r",
          null,
          new RegisterRequest("drives", List.of("file:///a.rrd"), "labels", OnDuplicate.replace),
          null);
  private static final String REGISTER_JSON =
      """
      {"id": "r", "register": {"dataset": "drives", "urls": ["file:///a.rrd"], "layer": "labels", "on_duplicate": "replace"}}
      """;

  /** A producer's own schema, which has only the part of ours that it uses. */
  private static final Schema CREATE_ONLY =
      SchemaBuilder.record("Request")
          .namespace("io.sediment.schemas.log")
          .fields()
          .requiredString("id")
          .name("create")
          .type(CreateRequest.getClassSchema())
          .noDefault()
          .endRecord();

  private static final Map<Integer, Schema> SCHEMAS =
      Map.of(1, Request.getClassSchema(), 2, CREATE_ONLY, 3, Schema.create(Schema.Type.LONG));

  private final RequestReader reader =
      new RequestReader(id -> Optional.ofNullable(SCHEMAS.get(id)));

  @Test
  void readsAvroAndJsonAlike() {
    assertThat(reader.read(avro(1, REGISTER))).isEqualTo(REGISTER);
    assertThat(reader.read(json(REGISTER_JSON))).isEqualTo(REGISTER);
  }

  @Test
  void readsAvroByTheSchemaThatItWasWrittenWith() {
    // Two strings, each after its doubled length.
    byte[] value = {0, 0, 0, 0, 2, 2, 'r', 2, 'd'};

    assertThat(reader.read(value)).isEqualTo(new Request("r", new CreateRequest("d"), null, null));
  }

  @Test
  void whatJsonLeavesOutIsNull() {
    assertThat(
            reader.read(
                json("{'id':'r','create':null,'unregister':{'dataset':'d','layers':['base']}}")))
        .isEqualTo(new Request("r", null, null, new UnregisterRequest("d", null, List.of("base"))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      hello                                                                | not a JSON request
      []                                                                   | not a JSON request
      {'id':'r','create':{'dataset':'d'}                                   | not a JSON request
      {'id':'r','create':{'dataset':'d'}} {}                               | not a JSON request
      {'id':'r','register':{'dataset':'d','urls':'file:///a'}}             | not a JSON request
      {'id':'r','register':{'dataset':'d','urls':[],'on_duplicate':'x'}}   | not a JSON request
      null                                                                 | needs an 'id'
      {'create':{'dataset':'d'}}                                           | needs an 'id'
      {'id':'r','create':{}}                                               | a 'dataset'
      {'id':'r','register':{'dataset':'d'}}                                | 'urls'
      {'id':'r','unregister':{'dataset':'d','segments':[null]}}            | no nulls
      {'id':'r'}                                                           | exactly one
      {'id':'r','create':{'dataset':'d'},'unregister':{'dataset':'d'}}     | exactly one
      {'id':'r','unregister':{'dataset':'d','layer':['base']}}             | 'layer' is not one of
      """)
  void saysWhatIsWrongWithJson(String text, String cause) {
    assertMalformed(json(text), cause);
  }

  @Test
  void saysWhatIsWrongWithOtherBytes() {
    byte[] whole = avro(1, REGISTER);

    assertMalformed(null, "empty");
    assertMalformed(new byte[0], "empty");
    assertMalformed(avro(9, REGISTER), "no schema 9");
    assertMalformed(avro(3, REGISTER), "not an Avro request");
    assertMalformed(avro(1, new Request("r", null, null, null)), "exactly one");
    for (int length = 1; length < whole.length; length++) {
      assertMalformed(Arrays.copyOf(whole, length), "not an Avro request");
    }
  }

  @Test
  void findsTheIdOfAMalformedRequestIfItHasOne() {
    assertThat(reader.idOf(json("{'id':'r','misspelt':1}"))).isEqualTo("r");
    assertThat(reader.idOf(avro(1, new Request("r", null, null, null)))).isEqualTo("r");
    assertThat(reader.idOf(json("{'id':[]}"))).isNull();
    assertThat(reader.idOf(json(" "))).isNull();
    assertThat(reader.idOf(avro(9, REGISTER))).isNull();
    assertThat(reader.idOf(null)).isNull();
  }

  /** Any other exception would stop the consumer at this record for good. */
  @Test
  void garbageIsEitherARequestOrInvalid() {
    List<byte[]> samples = List.of(avro(1, REGISTER), json(REGISTER_JSON));
    int refused = 0;
    for (int seed = 0; seed < 3000; seed++) {
      var random = new Random(seed);
      byte[] value = samples.get(seed % 2).clone();
      for (int edits = 1 << random.nextInt(7); edits > 0; edits--) {
        value[random.nextInt(value.length)] = (byte) random.nextInt(256);
      }
      try {
        assertThat(reader.read(value).getId()).as("seed %d", seed).isNotNull();
      } catch (CatalogException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.INVALID);
        assertThatCode(() -> reader.idOf(value)).as("seed %d", seed).doesNotThrowAnyException();
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(2000);
  }

  private void assertMalformed(byte @Nullable [] value, String cause) {
    assertThatThrownBy(() -> reader.read(value))
        .hasMessageContaining(cause)
        .isInstanceOfSatisfying(
            CatalogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID));
  }

  private static byte[] avro(int schemaId, Request request) {
    return new WireFormat(topic -> schemaId).encode(Topic.REQUESTS, request);
  }

  private static byte[] json(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }
}
