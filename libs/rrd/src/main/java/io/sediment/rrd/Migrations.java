package io.sediment.rrd;

import static java.util.Objects.requireNonNullElse;

import io.sediment.schemas.pack.Component;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Brings old Sorbet metadata up to version 0.1.3, as clients do to each chunk that they receive.
 * Later steps touch only blueprints, and clients apply them to our schemas as well.
 */
final class Migrations {
  private static final int COLON_KEYS = version(0, 1, 0);
  private static final int NO_INDICATORS = version(0, 1, 1);
  private static final int NO_POSE_TYPES = version(0, 1, 2);
  private static final int SHARED_VISIBLE = version(0, 1, 3);

  /** A footer states no version, and the first SDK to write footers wrote this one. */
  static final Migrations FOOTER = new Migrations(NO_POSE_TYPES);

  private static final String COMPONENTS = "rerun.components.";
  private static final Pattern VERSION = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})");
  private static final Pattern POSE_TYPE =
      Pattern.compile(
          "^(rerun\\.components\\.)Pose(Translation3D|RotationAxisAngle|RotationQuat|Scale3D|TransformMat3x3)$");
  private static final Map<String, Set<String>> MADE_PLURAL =
      Map.of(
          "rerun.archetypes.Scalar", Set.of("scalar"),
          "rerun.archetypes.SeriesLine", Set.of("color", "width", "name"),
          "rerun.archetypes.SeriesPoint", Set.of("color", "marker", "name", "marker_size"));

  private final int from;

  private Migrations(int from) {
    this.from = from;
  }

  /** Like Rerun, leaves a chunk as it is if its version makes no sense. */
  static Migrations since(@Nullable String version) {
    Matcher parts = VERSION.matcher(requireNonNullElse(version, "0.0.1"));
    return new Migrations(
        parts.matches()
            ? version(
                Integer.parseInt(parts.group(1)),
                Integer.parseInt(parts.group(2)),
                Integer.parseInt(parts.group(3)))
            : Integer.MAX_VALUE);
  }

  private static int version(int major, int minor, int patch) {
    return (major * 1000 + minor) * 1000 + patch;
  }

  String entityPath(String path) {
    return from < COLON_KEYS && path.equals(EntityPath.PROPERTIES + "/recording")
        ? EntityPath.PROPERTIES
        : path;
  }

  Field apply(Field field) {
    Map<String, String> metadata = new HashMap<>(field.getMetadata());
    if (from < COLON_KEYS) {
      useColonKeys(field.getName(), metadata);
    }
    if (from < NO_POSE_TYPES) {
      metadata.computeIfPresent(
          Sorbet.COMPONENT_TYPE, (key, type) -> POSE_TYPE.matcher(type).replaceFirst("$1$2"));
      metadata.replace(Sorbet.COMPONENT, "CoordinateFrame:frame_id", "CoordinateFrame:frame");
      if (metadata.replace(
          Sorbet.COMPONENT, "Transform3D:axis_length", "TransformAxes3D:axis_length")) {
        metadata.put(Sorbet.ARCHETYPE, "rerun.archetypes.TransformAxes3D");
      }
    }
    if (from < SHARED_VISIBLE) {
      metadata.replace(Sorbet.COMPONENT_TYPE, COMPONENTS + "SeriesVisible", COMPONENTS + "Visible");
    }
    return Fields.withMetadata(field, metadata);
  }

  /** Whether a migrated field is an indicator: a marker without data, which readers drop. */
  boolean drops(Field field) {
    if (from >= NO_INDICATORS) {
      return false;
    }
    String flag = field.getMetadata().get("rerun:is_indicator");
    String component = Sorbet.value(field, Sorbet.COMPONENT);
    return flag != null
        ? flag.equals("true")
        : component.startsWith(COMPONENTS) && component.endsWith("Indicator");
  }

  private static void useColonKeys(String name, Map<String, String> metadata) {
    String type = metadata.remove("rerun.component");
    String archetype = metadata.remove("rerun.archetype");
    String member = metadata.remove("rerun.archetype_field");
    boolean dotted = type != null;
    for (String key : List.copyOf(metadata.keySet())) {
      if (key.startsWith("rerun.")) {
        dotted = true;
        metadata.put(key.replaceFirst("\\.", ":"), metadata.remove(key));
      }
    }
    if (dotted && name.endsWith("Indicator")) {
      metadata.put(
          Sorbet.COMPONENT,
          requireNonNullElse(type, name.startsWith("rerun.") ? name : COMPONENTS + name));
    } else if (type != null) {
      metadata.putAll(Sorbet.metadata(component(type, archetype, member)));
    }
    metadata.replaceAll((key, value) -> value.replace("RecordingProperties", "RecordingInfo"));
  }

  /** Components used to be known by their type, with the archetype and its member as mere tags. */
  private static Component component(
      String type, @Nullable String archetype, @Nullable String member) {
    Component.Builder component = Component.newBuilder().setName(requireNonNullElse(member, type));
    if (member == null && (archetype == null || type.endsWith("Indicator"))) {
      return component.build();
    }
    component.setType(type);
    if (archetype != null) {
      Set<String> plurals = MADE_PLURAL.getOrDefault(archetype, Set.of());
      component.setArchetype(plurals.isEmpty() ? archetype : archetype + "s");
      if (member != null) {
        String owner =
            component.getArchetype().replaceFirst("^rerun\\.(blueprint\\.)?archetypes\\.", "");
        component.setName(owner + ":" + member + (plurals.contains(member) ? "s" : ""));
      }
    }
    return component.build();
  }
}
