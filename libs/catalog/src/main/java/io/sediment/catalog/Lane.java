package io.sediment.catalog;

import io.sediment.platform.concurrent.Threads;
import io.smallrye.reactive.messaging.kafka.api.IncomingKafkaRecordMetadata;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Message;

/**
 * Works on the records of one topic side by side, so that a slow file delays no other request. A
 * record is acknowledged once its command is in the log; a crash before that repeats the work, and
 * the registry drops the repeat by its id.
 */
public final class Lane implements AutoCloseable {
  private final Semaphore room;
  private final ExecutorService workers;

  public Lane(String name, int recordsUnderWay) {
    room = new Semaphore(recordsUnderWay);
    workers = Executors.newCachedThreadPool(Threads.named(name));
  }

  /** Blocks while the lane is full, which holds back the consumer. */
  @SuppressWarnings("FutureReturnValueIgnored") // The record's acknowledgement has the result.
  public CompletionStage<Void> admit(
      Message<?> record, Function<Executor, CompletableFuture<Void>> work) {
    room.acquireUninterruptibly();
    work.apply(workers)
        .whenComplete(
            (sent, failure) -> {
              room.release();
              if (failure == null) {
                record.ack();
              } else {
                record.nack(failure);
              }
            });
    return CompletableFuture.completedFuture(null);
  }

  /** Does not interrupt, since a read cut short that way would be recorded as a refusal. */
  @Override
  public void close() {
    workers.shutdown();
  }

  @SuppressWarnings("unchecked") // Every channel is configured with byte array deserializers.
  public static ConsumerRecord<byte[], byte[]> recordOf(Message<?> message) {
    return message.getMetadata(IncomingKafkaRecordMetadata.class).orElseThrow().getRecord();
  }
}
