package io.sediment.registry.streams;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Notes the offset of the last command that a poll brought, which is the moment to commit: a lone
 * command never waits, and a burst shares one transaction. No commit interval gives both.
 */
public final class PollEnd implements ConsumerInterceptor<byte[], byte[]> {
  /** The consumer setting whose value is the {@link AtomicLong} to keep up to date. */
  static final String TARGET = "sediment.poll.end";

  private AtomicLong target = new AtomicLong();

  @Override
  public void configure(Map<String, ?> settings) {
    target = (AtomicLong) requireNonNull(settings.get(TARGET));
  }

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
    records.forEach(record -> target.set(record.offset()));
    return records;
  }

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void close() {}
}
