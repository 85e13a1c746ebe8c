package io.sediment.standalone.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoopbackTest {
  @ParameterizedTest
  @CsvSource({
    "localhost, 127.0.0.1:80",
    "127.0.0.2, 127.0.0.2:80",
    "::1, [::1]:80",
    "[::1], [::1]:80"
  })
  void takesLoopbackInAnySpelling(String host, String address) {
    assertThat(Loopback.of(host).withPort(80)).isEqualTo(address);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1", "example.invalid"})
  void refusesAnyOtherHost(String host) {
    assertThatThrownBy(() -> Loopback.of(host)).hasMessageContainingAll(host, "no login");
  }

  @Test
  void refusesATakenPort() throws IOException {
    InetAddress address = InetAddress.getLoopbackAddress();
    try (var taken = new ServerSocket(0, 1, address)) {
      int port = taken.getLocalPort();

      assertThatThrownBy(() -> Loopback.of(address.getHostAddress()).claim(port, "--kafka-port"))
          .hasMessageContainingAll("Port " + port, "--kafka-port");
    }
  }
}
