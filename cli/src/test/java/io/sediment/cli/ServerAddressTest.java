package io.sediment.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerAddressTest {
  @ParameterizedTest
  @CsvSource({
    "rerun+http://127.0.0.1:9/,http://127.0.0.1:9",
    "rerun://localhost:9,https://localhost:9",
    "localhost:9,http://localhost:9",
    "https://localhost/catalog/,https://localhost/catalog"
  })
  void takesRerunsSchemesToo(String typed, String plain) {
    ServerAddress address = ServerAddress.parse(typed);
    assertThat(address).hasToString(plain);
    assertThat(address.resource("entries")).hasToString(plain + "/api/v1/entries");
  }

  @Test
  void refusesOtherSchemes() {
    assertThatThrownBy(() -> ServerAddress.parse("s3://fleet")).hasMessageContaining("s3://fleet");
  }

  @Test
  void aNameStaysOnePartOfThePath() {
    assertThat(ServerAddress.DEFAULT.resource("entries", "a/b c#?%2e").pathSegments())
        .containsExactly("api", "v1", "entries", "a/b c#?%2e");
    assertThatThrownBy(() -> ServerAddress.DEFAULT.resource("entries", ".."))
        .hasMessageContaining("id");
  }
}
