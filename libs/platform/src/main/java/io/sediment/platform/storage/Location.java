package io.sediment.platform.storage;

import io.sediment.storage.ObjectUrl;

/** A folder or S3 prefix that the operator has named. */
public record Location(String alias, ObjectUrl root, boolean readOnly) {
  public static final String DEFAULT = "default";

  /** Clients' files are written below this key and nowhere else. */
  public static final String UPLOADS = "uploads/";
}
