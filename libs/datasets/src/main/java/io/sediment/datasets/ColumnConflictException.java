package io.sediment.datasets;

/** Two columns of one name cannot be one column. The message gives what differs. */
public final class ColumnConflictException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ColumnConflictException(String inDataset, String inLayer) {
    super("is %s in the dataset but %s here".formatted(inDataset, inLayer), null, false, false);
  }
}
