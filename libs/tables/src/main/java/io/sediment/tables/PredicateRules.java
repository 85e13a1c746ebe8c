package io.sediment.tables;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import io.sediment.rows.DataException;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses the predicates that Lance would answer wrongly, or end the process on. */
final class PredicateRules {
  /** None makes a value much larger than it is given: failing to allocate one is fatal. */
  private static final Set<String> FUNCTIONS =
      ImmutableSortedSet.copyOf(
          Splitter.on(' ')
              .split(
                  "abs array_contains array_has array_has_all array_has_any array_length btrim cast"
                      + " ceil char_length coalesce concat contains date_part date_trunc ends_with"
                      + " exp floor greatest isnan least left length ln log10 lower ltrim now nullif"
                      + " octet_length power regexp_like regexp_match right round rtrim split_part"
                      + " sqrt starts_with strpos to_timestamp upper"));

  private static final Set<String> KEYWORDS =
      Set.of("and", "or", "not", "in", "between", "like", "ilike", "timestamp", "datetime");

  private static final Pattern NAME =
      Pattern.compile("(?:`(?<quoted>[^`]*+)`|(?<bare>[\\p{L}\\p{N}_]++))(?<call>\\s*+\\()?");

  /** A quoted name, a cast of a constant to a flat type that is sure to exist, or a text. */
  private static final Pattern TEXT =
      Pattern.compile(
          """
          (`[^`]*+`)
          |arrow_cast\\( (?:X?(?:'[^']*+')++|[-\\w.]++) ,\\s*+'
            (?:Utf8|Boolean|U?Int\\d++|Float\\d++|Date\\d++|Decimal128\\((?:[12]?\\d|3[0-8]),\\s*+-?(?:[12]?\\d|3[0-8])\\)
              |(?:Timestamp|Duration|Time\\d++)\\([^']*+) '\\)
          |'[^']*+'""",
          Pattern.COMMENTS);

  private static final Pattern DIGITS =
      Pattern.compile(" *+([12]?\\d|3[0-8]) *+(, *+[12]?\\d *+)?\\)");

  private PredicateRules() {}

  /** Takes what {@link Predicates#forLance} gives. */
  static void check(String filter, TableSchema columns) {
    String code = TEXT.matcher(filter).replaceAll(" $1");
    Set<String> blobs = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    columns.names().stream().filter(columns::isBlob).forEach(blobs::add);
    for (Matcher word = NAME.matcher(code); word.find(); ) {
      String name = requireNonNullElse(word.group("quoted"), word.group("bare"));
      if (word.group("call") != null) {
        checkCall(
            name.toLowerCase(Locale.ROOT), DIGITS.matcher(code).region(word.end(), code.length()));
      } else if (blobs.contains(name) && code.charAt(word.start() - 1) != '.') {
        // Whether Lance sees a blob's null depends on the rows that were written before it.
        throw DataException.invalid(
            "A predicate cannot test the blob column '%s'. SQL can, or use another column.", name);
      }
    }
  }

  private static void checkCall(String name, Matcher digits) {
    if (name.equals("decimal")) {
      if (!digits.lookingAt()) {
        throw DataException.invalid(
            "A decimal in a predicate has 38 digits at most, 29 of them after the point.");
      }
    } else if (!FUNCTIONS.contains(name) && !KEYWORDS.contains(name)) {
      throw DataException.invalid(
              "A predicate can call only these functions: %s.", String.join(", ", FUNCTIONS))
          .quoting("It calls %s.", Ascii.truncate(name, 60, "…"));
    }
  }
}
