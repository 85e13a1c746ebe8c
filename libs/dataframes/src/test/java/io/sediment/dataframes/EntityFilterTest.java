package io.sediment.dataframes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.rrd.EntityPath;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EntityFilterTest {
  private static final List<EntityPath> ENTITIES =
      Stream.of("/", "/a", "/a/b", "/a/b/c", "/ab", "/x\\ y", "/__properties", "/__properties/p")
          .map(EntityPath::parse)
          .toList();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /**                                     | /,/a,/a/b,/a/b/c,/ab,/x\\ y
          /a                                      | /a
          a/**                                    | /a,/a/b,/a/b/c
          + /a/** - /a/b                          | /a,/a/b/c
          /a/b/c -/a/b/** /a/**                   | /a,/a/b/c
          -/a /a/**                               | /a/b,/a/b/c
          /a -/a /ab                              | /ab
          /x\\ y                                  | /x\\ y
          /__properties/**                        | /__properties,/__properties/p
          /__properties/p                         | /__properties/p
          /a -/missing                            | /a
          """)
  void selects(String rules, String expected) {
    assertThat(new EntityFilter(List.of(rules)).select(ENTITIES))
        .map(EntityPath::toString)
        .containsExactlyInAnyOrder(expected.split(",", -1));
  }

  @Test
  void noRulesSelectNothing() {
    assertThat(new EntityFilter(List.of()).select(ENTITIES)).isEmpty();
  }

  @Test
  void refusesARuleThatIncludesNothing() {
    assertThatThrownBy(() -> new EntityFilter(List.of("/a /a/b/d/**")).select(ENTITIES))
        .hasMessageContainingAll("no entity '/a/b/d'", "Did you mean '/a/b/c'");
  }
}
