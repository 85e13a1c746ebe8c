package io.sediment.rrd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationsTest {
  @Test
  void singularArchetypesBecomePlural() {
    Field old =
        field(
            Map.of(
                "rerun.kind",
                "data",
                "rerun.archetype",
                "rerun.archetypes.SeriesPoint",
                "rerun.archetype_field",
                "marker_size",
                "rerun.component",
                "rerun.components.MarkerSize"));

    assertThat(Migrations.since(null).apply(old).getMetadata())
        .isEqualTo(
            Map.of(
                Sorbet.KIND,
                "data",
                Sorbet.ARCHETYPE,
                "rerun.archetypes.SeriesPoints",
                Sorbet.COMPONENT,
                "SeriesPoints:marker_sizes",
                Sorbet.COMPONENT_TYPE,
                "rerun.components.MarkerSize"));
  }

  @ParameterizedTest
  @CsvSource({
    "0.1.1, rerun:component, CoordinateFrame:frame_id, CoordinateFrame:frame",
    "0.1.2, rerun:component, CoordinateFrame:frame_id, CoordinateFrame:frame_id",
    "0.1.1, rerun:component_type, rerun.components.PoseScale3D, rerun.components.Scale3D",
    "0.1.2, rerun:component_type, rerun.components.SeriesVisible, rerun.components.Visible",
    "0.1.3, rerun:component_type, rerun.components.SeriesVisible, rerun.components.SeriesVisible"
  })
  void aStepAppliesOnlyToOlderChunks(String version, String key, String before, String after) {
    assertThat(Migrations.since(version).apply(field(Map.of(key, before))).getMetadata())
        .isEqualTo(Map.of(key, after));
  }

  private static Field field(Map<String, String> metadata) {
    return Fields.withMetadata(Field.nullable("column", ArrowType.Null.INSTANCE), metadata);
  }
}
