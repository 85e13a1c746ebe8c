package io.sediment.rrd;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntityPathTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      '' | /
      q//r/ | /q/r
      a b! | /a\\ b\\!
      a\\qb | /aqb
      a\\/b | /a\\/b
      y\\ | /y\\\\
      tab\\t | /tab\\t
      é² | /é²
      €😀 | /\\u{20AC}\\u{1F600}
      """)
  void spellsAPathAsRerunDoes(String text, String canonical) {
    assertThat(EntityPath.parse(text))
        .hasToString(canonical)
        .isEqualTo(EntityPath.parse(canonical));
  }

  @Test
  void sortsAsRerunsServerDoes() {
    List<EntityPath> sorted =
        Splitter.on(' ')
            .splitToStream(
                "/ 001 01 1 9 _z A A3 Aa Ab a a/b a! a-b a.b a01a a02 a1b a2 a10 a_b aa aB B b Z é __properties __z")
            .map(EntityPath::parse)
            .toList();
    List<EntityPath> shuffled = new ArrayList<>(sorted);
    Collections.shuffle(shuffled, new Random(1));
    Collections.sort(shuffled);

    assertThat(shuffled).isEqualTo(sorted);
  }

  @Test
  void propertiesAreOneSubtree() {
    assertThat(
            Stream.of("__properties", "/__properties/a", "/__properties2", "/a/__properties")
                .map(path -> EntityPath.parse(path).isProperty()))
        .containsExactly(true, true, false, false);
  }
}
