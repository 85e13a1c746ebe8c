package io.sediment.formats.values;

import com.google.common.base.Ascii;
import io.sediment.rows.DataException;

/** A value that its column cannot hold. Whoever knows where it stood makes the refusal. */
public final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int QUOTED_CHARACTERS = 80;

  private final String found;

  /**
   * @param wanted what the column takes, as a noun phrase
   */
  public BadValue(String wanted, String found) {
    super(wanted, null, false, false);
    this.found = Ascii.truncate(found, QUOTED_CHARACTERS, "…");
  }

  /**
   * The refusal of the file that held the value.
   *
   * @param place such as "Line 7"
   */
  public DataException at(String place, String column) {
    return DataException.invalid(
            "%s does not fit column '%s', which takes %s.", place, column, getMessage())
        .quoting("It has '%s' there.", found);
  }
}
