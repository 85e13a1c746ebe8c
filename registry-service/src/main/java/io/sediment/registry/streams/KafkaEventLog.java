package io.sediment.registry.streams;

import io.sediment.platform.log.KafkaSettings;
import io.sediment.platform.log.Topic;
import io.sediment.registry.EventReader;
import io.sediment.schemas.log.Event;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads the end of the event topic, and no more of it than it must. */
record KafkaEventLog(KafkaSettings kafka) implements EventLog {
  @Override
  public void readAfter(long sequence, Consumer<Event> visitor) {
    try (var events = new EventReader(kafka, EventReader.BRIEFLY)) {
      long end = events.end();
      // Offsets run ahead of sequence numbers, so step back until the wanted event is in sight.
      long start = end;
      for (long step = 16; start > 0; step *= 4) {
        start = Math.max(0, end - step);
        Optional<Event> first = events.firstBetween(start, end);
        if (first.isPresent() && first.get().getSequence() <= sequence) {
          break;
        }
      }

      long last = 0;
      events.seek(start);
      while (events.position() < end) {
        for (ConsumerRecord<byte[], byte[]> record : events.poll(EventReader.BRIEFLY)) {
          Event event = EventReader.decode(record);
          last = event.getSequence();
          if (last > sequence) {
            visitor.accept(event);
          }
        }
      }
      if (last < sequence) {
        throw new IllegalStateException(
            "%s ends at event %d, but the registry has applied %d. Restore the topic from a backup."
                .formatted(Topic.EVENTS.name(), last, sequence));
      }
    }
  }
}
