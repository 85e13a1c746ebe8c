package io.sediment.standalone.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.sediment.standalone.schemas.SchemaStore.Version;
import java.io.IOException;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaStoreTest {
  private static final String TEXT = "\"string\"";
  private static final String NUMBER = "\"long\"";

  @TempDir Path root;

  @Test
  void aSchemaKeepsItsIdAcrossSpellingsSubjectsAndRestarts() throws IOException {
    Version text = open().register("a", TEXT);
    Version number = open().register("a", NUMBER);

    assertThat(open().register("a", "{ \"type\": \"string\" }")).isEqualTo(text);
    assertThat(open().register("b", NUMBER)).isEqualTo(new Version("b", 1, number.id(), NUMBER));
    assertThat(open().schema(text.id())).isEqualTo(TEXT);
    assertThat(open().lookUp("a", NUMBER))
        .isEqualTo(open().version("a", "latest"))
        .isEqualTo(new Version("a", 2, 2, NUMBER));
    assertThat(open().subjects()).containsExactly("a", "b");
  }

  @Test
  void refusesWithConfluentsCodes() throws IOException {
    SchemaStore store = open();
    store.register("a", TEXT);

    assertRefused(40401, () -> store.versions("b"));
    assertRefused(40402, () -> store.version("a", "2"));
    assertRefused(40403, () -> store.schema(2));
    assertRefused(40403, () -> store.lookUp("a", NUMBER));
    assertRefused(42201, () -> store.register("a", "\"Undefined\""));
  }

  private SchemaStore open() throws IOException {
    return new SchemaStore(root.resolve("schemas.json"));
  }

  private static void assertRefused(int code, ThrowingCallable call) {
    assertThatExceptionOfType(RegistryException.class)
        .isThrownBy(call)
        .extracting(RegistryException::code)
        .isEqualTo(code);
  }
}
