package io.sediment.rrd;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Random;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.Test;

class Lz4PrefixTest {
  @Test
  void givesTheRightBytesOrNoneFromAnyPartOfABlock() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      byte[] plain = repetitive(random);
      byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(plain);
      int wanted = 1 + random.nextInt(plain.length);
      ByteBuffer expected = ByteBuffer.wrap(plain, 0, wanted);

      assertThat(Lz4Prefix.decode(ByteBuffer.wrap(block), wanted)).isEqualTo(expected);
      assertThat(Lz4Prefix.decode(ByteBuffer.wrap(block, 0, random.nextInt(block.length)), wanted))
          .isIn(expected, null);
    }
  }

  private static byte[] repetitive(Random random) {
    byte[] bytes = new byte[1 + random.nextInt(4000)];
    random.nextBytes(bytes);
    for (int start = 1; start < bytes.length; start += random.nextInt(400)) {
      int distance = 1 + random.nextInt(Math.min(start, 40));
      for (int end = Math.min(bytes.length, start + random.nextInt(600)); start < end; start++) {
        bytes[start] = bytes[start - distance];
      }
    }
    return bytes;
  }
}
