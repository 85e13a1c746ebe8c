package io.sediment.formats;

import io.sediment.rows.DataException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** A column of a CSV file: its type, and the check that its cells have just one reading. */
final class CsvColumn {
  private static final Pattern DAY_OR_MONTH_FIRST =
      Pattern.compile("0?([1-9]|1[0-2])\\D0?([1-9]|1[0-2])\\D\\d{4}");
  private static final Pattern FRACTION_OR_THOUSAND = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

  private final int position;
  private final String name;
  private final @Nullable Field known;
  private final @Nullable DateTimeFormatter dates;
  private final boolean semicolons;
  private final Guess guess = new Guess();
  private @Nullable DataException doubt;
  private boolean settled;

  /**
   * @param known the table's field, if it has this column
   */
  CsvColumn(int position, String name, @Nullable Field known, CsvDialect dialect) {
    this.position = position;
    this.name = name;
    this.known = known;
    String format = dialect.dateFormatAt(position);
    dates = format == null || format.equals("%Y-%m-%d") ? null : formatter(format);
    semicolons = dialect.separator() == ';';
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
    if (cell == null || cell.isBlank()) {
      return;
    }
    String value = cell.strip();
    if (known == null) {
      guess.add(plain(value));
    }
    if (!settled && dates != null && !plain(value).equals(value)) {
      weigh(line, value, DAY_OR_MONTH_FIRST, "Write dates as 2024-01-31.");
    } else if (!settled && semicolons && value.contains(".")) {
      weigh(line, value, FRACTION_OR_THOUSAND, "Write numbers as 1234.5, between commas.");
    }
  }

  /** Whether the column is new, and its values are all text. */
  boolean isNewText() {
    return known == null && guess.isText();
  }

  /** Whether the column is new, and its name is not text. */
  boolean isNamedLikeAValue() {
    Guess heading = new Guess();
    heading.add(plain(name));
    return known == null && !heading.isText();
  }

  /** The column's field, once all cells have been added. */
  Field field() {
    Field field = known == null ? Field.nullable(name, guess.type()) : known;
    if (doubt != null && !settled && !isText(field.getType())) {
      throw doubt;
    }
    return field;
  }

  /** The cell as the parser of that type takes it. */
  @Nullable String value(@Nullable String cell, ArrowType type) {
    if (cell == null || isText(type)) {
      return cell;
    }
    return cell.isBlank() && !canBeEmpty(type) ? null : plain(cell.strip());
  }

  private void weigh(long line, String value, Pattern twoReadings, String remedy) {
    if (!twoReadings.matcher(value).matches()) {
      settled = true;
    } else if (doubt == null) {
      doubt =
          DataException.invalid(
                  "Line %d can be read in two ways in column '%s', and no other line tells which."
                      + " %s",
                  line, name, remedy)
              .quoting("It has '%s' there.", value);
    }
  }

  /** A date in ISO 8601, and any other value as it is. */
  private String plain(String value) {
    try {
      return dates == null ? value : LocalDate.parse(value, dates).toString();
    } catch (DateTimeParseException otherForm) {
      return value;
    }
  }

  private static DateTimeFormatter formatter(String strptime) {
    String pattern = strptime.replace("%d", "d").replace("%m", "M").replace("%Y", "uuuu");
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  private static boolean isText(ArrowType type) {
    return type instanceof ArrowType.Utf8 || type instanceof ArrowType.LargeUtf8;
  }
}
