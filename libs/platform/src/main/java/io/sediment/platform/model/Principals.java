package io.sediment.platform.model;

/** Who a request can come from. */
public final class Principals {
  /** A caller of the gateway. There is no login, so all are on this machine and are the same. */
  public static final String LOCAL = "local";

  /** An outside producer. Kafka does not tell a consumer who wrote a record. */
  public static final String PRODUCER = "unverified:kafka";

  /** A table's writer, reporting its commits. The writes in them keep their own principals. */
  public static final String WRITER = "writer";

  public static final String MAINTENANCE = "maintenance";

  private Principals() {}
}
