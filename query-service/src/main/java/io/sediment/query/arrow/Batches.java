package io.sediment.query.arrow;

import io.sediment.platform.error.CatalogException;
import io.sediment.rrd.Ipc;
import io.sediment.rrd.IpcBatch;
import io.sediment.rrd.RrdException;
import io.sediment.schemas.rerun.ArrowBatch;
import java.util.function.Supplier;

/** Reads the Arrow batches that clients send. */
public final class Batches {
  private Batches() {}

  public static IpcBatch read(ArrowBatch batch) {
    return checked(() -> Ipc.read(batch));
  }

  /** Runs code that reads a client's batch, whose values are checked only as they are read. */
  public static <T> T checked(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (RrdException e) {
      throw CatalogException.invalid("The request's Arrow batch %s", e.getMessage());
    }
  }
}
