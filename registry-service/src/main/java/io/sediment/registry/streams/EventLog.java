package io.sediment.registry.streams;

import io.sediment.schemas.log.Event;
import java.util.function.Consumer;

/** The committed events. */
interface EventLog {
  /**
   * Visits in order the events after that sequence number.
   *
   * @throws IllegalStateException if the log ends before it
   */
  void readAfter(long sequence, Consumer<Event> visitor);
}
