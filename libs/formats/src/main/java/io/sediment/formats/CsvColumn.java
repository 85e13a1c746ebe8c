package io.sediment.formats;

import static io.sediment.formats.Convention.AMERICAN;
import static io.sediment.formats.Convention.EUROPEAN;

import com.google.common.collect.Iterables;
import io.sediment.rows.DataException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Learns from all the cells of a column what its type is, and by which convention it is written.
 */
final class CsvColumn {
  /**
   * How to read the column.
   *
   * @param position its place in a record
   * @param convention how its numbers or dates are written, if it has any
   */
  record Reading(int position, Field field, @Nullable Convention convention) {
    /** The cell as programs write it. */
    @Nullable String normalize(@Nullable String cell) {
      if (cell == null || isText(field.getType())) {
        return cell;
      }
      String value = cell.strip();
      if (value.isEmpty()) {
        return canBeEmpty(field.getType()) ? value : null;
      }
      return convention == null ? value : convention.normalize(value);
    }
  }

  private enum Family {
    NUMBERS,
    DATES,
    OTHER
  }

  /** A cell that the conventions read differently. */
  private record Doubt(long line, String cell) {}

  private final int position;
  private final String name;
  private final @Nullable Field known;
  private final char separator;
  private final Map<Convention, Guess> possible = new EnumMap<>(Convention.class);
  private @Nullable Doubt doubt;

  /**
   * @param known the table's field, if it has this column
   */
  CsvColumn(int position, String name, @Nullable Field known, char separator) {
    this.position = position;
    this.name = name;
    this.known = known;
    this.separator = separator;
    if (known == null || familyOf(known.getType()) != Family.OTHER) {
      // Until a cell is in doubt, both see the same values.
      Guess shared = new Guess();
      possible.put(AMERICAN, shared);
      possible.put(EUROPEAN, shared);
    }
  }

  /** Whether the type has an empty value, which is not the same as null. */
  static boolean canBeEmpty(ArrowType type) {
    return isText(type)
        || type instanceof ArrowType.Binary
        || type instanceof ArrowType.LargeBinary;
  }

  int position() {
    return position;
  }

  void add(long line, @Nullable String cell) {
    if (possible.isEmpty() || cell == null || cell.isBlank()) {
      return;
    }
    String value = cell.strip();
    if (possible.size() == 2) {
      compare(line, value);
    } else {
      follow(possible.keySet().iterator().next(), value);
    }
  }

  /** Whether the column is new, and its name is just like its values, which are not text. */
  boolean isNamedLikeItsValues() {
    Guess heading = new Guess();
    heading.add(candidates().stream().findFirst().orElse(AMERICAN).normalize(name));
    return known == null && !heading.isText() && familyOf(heading.type()) == family();
  }

  /** Whether the column is new, and its values are all text. */
  boolean isNewText() {
    return known == null && candidates().isEmpty();
  }

  /**
   * @param columns all of the file's, which may settle what this one leaves open
   */
  Reading reading(List<CsvColumn> columns) {
    Convention convention = convention(columns);
    return new Reading(position, field(convention), convention);
  }

  /** Takes in a value while both conventions are possible. */
  private void compare(long line, String value) {
    String american = AMERICAN.read(value);
    String european = EUROPEAN.read(value);
    if ((american == null) != (european == null)) {
      possible.remove(american == null ? AMERICAN : EUROPEAN);
    } else if (doubt == null && !Objects.equals(american, european)) {
      doubt = new Doubt(line, value);
      possible.computeIfPresent(EUROPEAN, (convention, shared) -> shared.copy());
    }
    guess(AMERICAN, Objects.requireNonNullElse(american, value));
    if (doubt != null || possible.size() == 1) {
      guess(EUROPEAN, Objects.requireNonNullElse(european, value));
    }
  }

  /** Takes in a value once just one convention is possible. */
  private void follow(Convention convention, String value) {
    String plain = convention.read(value);
    if (plain == null && convention.other().read(value) != null) {
      possible.clear();
    }
    guess(convention, Objects.requireNonNullElse(plain, value));
  }

  private void guess(Convention convention, String value) {
    Guess guess = possible.get(convention);
    if (known == null && guess != null) {
      guess.add(value);
    }
  }

  /** The conventions by which every cell is a value, and not just text. */
  private Set<Convention> candidates() {
    Set<Convention> candidates = EnumSet.noneOf(Convention.class);
    possible.forEach(
        (convention, guess) -> {
          if (known != null || !guess.isText()) {
            candidates.add(convention);
          }
        });
    // Between commas, "1,2" is more likely a list than a fraction.
    if (known == null
        && separator == ','
        && candidates.equals(Set.of(EUROPEAN))
        && familyOf(field(EUROPEAN).getType()) == Family.NUMBERS) {
      candidates.clear();
    }
    return candidates;
  }

  private @Nullable Convention convention(List<CsvColumn> columns) {
    Set<Convention> candidates = candidates();
    if (candidates.size() < 2 || doubt == null) {
      return Iterables.getFirst(candidates, null);
    }
    Family family = family();
    // Only where semicolons separate cells could 1.234 be a thousand.
    if (family == Family.NUMBERS && separator != ';' && !doubt.cell().contains(",")) {
      return AMERICAN;
    }
    Set<Convention> settled = EnumSet.noneOf(Convention.class);
    for (CsvColumn other : columns) {
      if (other.candidates().size() == 1 && other.family() == family) {
        settled.addAll(other.candidates());
      }
    }
    if (settled.size() == 1) {
      return Iterables.getOnlyElement(settled);
    }
    throw DataException.invalid(
            "Line %d can be read in two ways in column '%s', and no other line tells which. %s",
            doubt.line(),
            name,
            family == Family.DATES
                ? "Write dates as 2024-01-31."
                : "Write numbers as 1234.5, with commas between the cells.")
        .quoting(
            "'%s' is %s or %s.",
            doubt.cell(), AMERICAN.read(doubt.cell()), EUROPEAN.read(doubt.cell()));
  }

  private Field field(@Nullable Convention convention) {
    if (known != null) {
      return known;
    }
    Guess guess = convention == null ? null : possible.get(convention);
    return Field.nullable(name, guess == null ? ArrowType.Utf8.INSTANCE : guess.type());
  }

  private Family family() {
    return familyOf(field(Iterables.getFirst(candidates(), null)).getType());
  }

  private static Family familyOf(ArrowType type) {
    return switch (type.getTypeID()) {
      case Int, FloatingPoint, Decimal, Duration -> Family.NUMBERS;
      case Date, Timestamp -> Family.DATES;
      default -> Family.OTHER;
    };
  }

  private static boolean isText(ArrowType type) {
    return type instanceof ArrowType.Utf8 || type instanceof ArrowType.LargeUtf8;
  }
}
