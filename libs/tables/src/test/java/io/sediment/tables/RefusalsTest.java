package io.sediment.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.TableWrite;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Predicates and tables on which Lance would end the process, or wait for good. */
class RefusalsTest {
  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "array_length(range(0, 9000000000000)) > 0",
        "\"lpad\" /**/ (name, 2000000000) = 'a'",
        "`LPAD` (name, 2000000000) = 'a'",
        "arrow_cast(name, 'FixedSizeBinary(-1)') = name",
        "CAST(id AS DECIMAL(99, 2)) > 1",
        "name = 'commit conflict' AND",
        "id = 'no such file'",
        "image IS NULL",
        "id.part = 1",
        "name LIKE 'a' ESCAPE 'ab'"
      })
  void refusesAPredicate(String predicate) {
    try (GivenTable table = oneRow()) {
      TableWrite delete = table.request(new Change.DeleteWhere(predicate));
      table.write(delete);

      assertThat(table.refusal(delete).map(DataException::code)).contains(ErrorCode.INVALID);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPPER (name) = 'RANGE(IMAGE) 🤖' AND NOT (id IN (2))",
        "CAST(id AS DECIMAL(38, 2)) = CAST(1 AS DECIMAL(38, 2))",
        "id = arrow_cast('1', 'Int64') AND arrow_cast('1.5', 'Decimal128(5, 2)') IS NOT NULL",
        "name LIKE 'range(%'"
      })
  void answersAPredicate(String predicate) {
    try (GivenTable table = oneRow();
        Snapshot now = table.open()) {
      assertThat(Values.read(now.scan(new Scan(null, predicate)))).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"data", "_versions"})
  void saysThatAFileIsDamaged(String folder) throws IOException {
    try (GivenTable table = oneRow();
        Stream<Path> files =
            Files.list(Path.of(URI.create(table.folder.file(folder).toString())))) {
      for (Path file : files.toList()) {
        byte[] bytes = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOfRange(bytes, bytes.length / 2, bytes.length));
      }

      assertThatThrownBy(
              () -> {
                try (Snapshot adopted = table.folder.openNewest()) {
                  Values.read(adopted.scan(Scan.ALL));
                }
              })
          .isInstanceOf(DataException.class)
          .hasMessageContaining("is damaged");
    }
  }

  private GivenTable oneRow() {
    var table =
        new GivenTable(root, 0, Values.number("id"), Values.text("name"), Values.blob("image"));
    table.commit(
        table.stage(WriteMode.INSERT, List.of(Map.of("id", 1L, "name", "range(image) 🤖"))));
    return table;
  }
}
