package io.sediment.registry.catalog;

import static io.sediment.registry.Commands.A;
import static io.sediment.registry.Commands.createDataset;
import static io.sediment.registry.Commands.properties;
import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.registry.GivenCatalog;
import io.sediment.schemas.log.DeleteProperties;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.PropertiesChanged;
import io.sediment.schemas.log.PropertiesRemoval;
import io.sediment.schemas.log.SetProperties;
import io.sediment.schemas.log.VersionCommitted;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertiesDeciderTest {
  private final GivenCatalog catalog = new GivenCatalog();

  @BeforeEach
  void givenASegmentWithProperties() {
    catalog.given(createDataset(A, "drives"), new SetProperties(A, "s", properties(11), 0L));
  }

  @Test
  void theExpectedRevisionIsReplacedInANewVersion() {
    catalog
        .when(new SetProperties(A, "s", properties(12), 11L))
        .thenChanges(
            new PropertiesChanged(A, 2L, "s", properties(12)),
            new VersionCommitted(A, 2L, 0L, 0L, 0L));
  }

  @ParameterizedTest
  @CsvSource({"s, 0", "s, 10", "t, 11"})
  void anotherRevisionIsRefused(String segment, long expected) {
    catalog
        .when(new SetProperties(A, segment, properties(12), expected))
        .thenRefused(ErrorCode.PRECONDITION_FAILED, "'" + segment + "'");
  }

  @Test
  void expectingNoRevisionOverwritesAny() {
    catalog.given(new SetProperties(A, "s", properties(12), null));

    assertThat(catalog.state().find(Key.properties(A, "s"))).contains(properties(12));
  }

  @Test
  void deletingPassesOverWhatIsAbsentOrHasAnotherRevision() {
    catalog
        .when(delete(new PropertiesRemoval("s", 10L), new PropertiesRemoval("t", null)))
        .thenChanges();
  }

  @Test
  void deletingIsOneVersionAndFreesTheSegment() {
    catalog
        .when(delete(new PropertiesRemoval("s", 11L), new PropertiesRemoval("s", null)))
        .thenChanges(
            new PropertiesChanged(A, 2L, "s", null), new VersionCommitted(A, 2L, 0L, 0L, 0L));

    catalog.when(new SetProperties(A, "s", properties(12), 0L)).thenAccepted();
  }

  private static DeleteProperties delete(PropertiesRemoval... removals) {
    return new DeleteProperties(A, List.of(removals));
  }
}
