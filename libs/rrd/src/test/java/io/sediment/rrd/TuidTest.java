package io.sediment.rrd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import org.junit.jupiter.api.Test;

class TuidTest {
  private static final Tuid ID = new Tuid(0x18AB00000000CDEFL, 0xFF0000000000000AL);

  @Test
  void hasRerunsTextForm() {
    assertThat(ID).hasToString("18AB00000000CDEFff0000000000000a");
    assertThat(Tuid.parse("chunk_18ab00000000cdefFF0000000000000A")).isEqualTo(ID);
    assertThatThrownBy(() -> Tuid.parse("18AB")).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void isPickedFromBytesAndSortsUnsigned() {
    assertThat(Tuid.of(ByteString.copyFrom(Bytes.concat(Tuid.random().toBytes(), ID.toBytes())), 1))
        .isEqualTo(ID);
    assertThat(ID).isGreaterThan(new Tuid(ID.nanos(), 1));
  }
}
