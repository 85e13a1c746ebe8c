package io.sediment.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaNormalization;
import org.junit.jupiter.api.Test;

class ReleasedSchemasTest {
  @Test
  void holdEverySchemaThatThisBuildWrites() throws IOException {
    List<String> released =
        ReleasedSchemas.all().stream().map(SchemaNormalization::toParsingForm).toList();
    List<String> missing =
        AvroFormat.ALL.stream()
            .map(format -> SchemaNormalization.toParsingForm(format.schema()))
            .filter(schema -> !released.contains(schema))
            .toList();
    Files.write(Path.of("target/unreleased.jsonl"), missing);

    assertThat(missing.size()).as("append target/unreleased.jsonl to released.jsonl").isZero();
  }

  @Test
  void canAllBeReadByThisBuild() {
    for (Schema written : ReleasedSchemas.all()) {
      assertThat(AvroFormat.ALL)
          .filteredOn(format -> format.schema().getFullName().equals(written.getFullName()))
          .singleElement()
          .satisfies(
              format ->
                  assertThat(
                          SchemaCompatibility.checkReaderWriterCompatibility(
                                  format.schema(), written)
                              .getResult()
                              .getIncompatibilities())
                      .isEmpty());
    }
  }

  @Test
  void anUnknownSchemaAsksForAnUpgrade() {
    assertThatThrownBy(() -> AvroFormat.EVENT.decode(42, ByteBuffer.allocate(8)))
        .hasMessageContaining("Upgrade");
  }
}
