package io.sediment.standalone.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.sediment.standalone.host.DataFolder;
import io.sediment.standalone.host.Loopback;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedKafkaTest {
  private static final TopicPartition PARTITION = new TopicPartition("kept", 0);

  @TempDir Path root;

  @Test
  void keepsRecordsAndOffsetsThroughAnUncleanStopAndAMove() throws Exception {
    Path first = root.resolve("first");
    String address = freeAddress();
    try (DataFolder data = DataFolder.lock(first);
        var kafka = new EmbeddedKafka(data, address)) {
      kafka.start();
      try (Admin admin = Admin.create(client(address));
          var producer =
              new KafkaProducer<>(
                  client(address), new StringSerializer(), new StringSerializer())) {
        admin.createTopics(List.of(new NewTopic(PARTITION.topic(), 1, (short) 1))).all().get();
        producer.send(new ProducerRecord<>(PARTITION.topic(), "value")).get();
        admin
            .alterConsumerGroupOffsets("group", Map.of(PARTITION, new OffsetAndMetadata(1)))
            .all()
            .get();
      }
    }
    Files.delete(first.resolve("kafka/.kafka_cleanshutdown"));

    address = freeAddress();
    try (DataFolder data = DataFolder.lock(Files.move(first, root.resolve("moved here")));
        var kafka = new EmbeddedKafka(data, address)) {
      kafka.start();
      try (Admin admin = Admin.create(client(address))) {
        assertThat(
                admin
                    .listOffsets(Map.of(PARTITION, OffsetSpec.latest()))
                    .partitionResult(PARTITION)
                    .get()
                    .offset())
            .isEqualTo(1);
        assertThat(admin.listConsumerGroupOffsets("group").partitionsToOffsetAndMetadata().get())
            .containsEntry(PARTITION, new OffsetAndMetadata(1));
      }
    }
  }

  @Test
  void finishesACommitThatACrashCutShort() throws Exception {
    Path running = root.resolve("running");
    Path crashed = root.resolve("crashed");
    String address = freeAddress();
    try (DataFolder data = DataFolder.lock(running);
        var kafka = new EmbeddedKafka(data, address)) {
      kafka.start();
      Map<String, Object> transactional =
          Map.of("bootstrap.servers", address, "transactional.id", "writer");
      try (Admin admin = Admin.create(client(address));
          var producer =
              new KafkaProducer<>(transactional, new StringSerializer(), new StringSerializer())) {
        admin.createTopics(List.of(new NewTopic(PARTITION.topic(), 1, (short) 1))).all().get();
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(PARTITION.topic(), "value")).get();
        producer.commitTransaction();
        await().until(() -> stateOfWriter(admin) == TransactionState.COMPLETE_COMMIT);
      }
      // A copy of a running broker's files is what a crash leaves.
      try (Stream<Path> files = Files.walk(running)) {
        for (Path file : files.toList()) {
          Files.copy(file, crashed.resolve(running.relativize(file)));
        }
      }
    }
    // Back to the moment after the commit was decided, before its marker was written.
    dropLastBatch(crashed.resolve("kafka/kept-0"));
    dropLastBatch(crashed.resolve("kafka/__transaction_state-0"));

    address = freeAddress();
    try (DataFolder data = DataFolder.lock(crashed);
        var kafka = new EmbeddedKafka(data, address)) {
      kafka.start();
      try (Admin admin = Admin.create(client(address))) {
        await().until(() -> stateOfWriter(admin) == TransactionState.COMPLETE_COMMIT);
        var committed =
            admin.listOffsets(
                Map.of(PARTITION, OffsetSpec.latest()),
                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
        assertThat(committed.partitionResult(PARTITION).get().offset())
            .as("the record and its marker")
            .isEqualTo(2);
      }
    }
  }

  private static TransactionState stateOfWriter(Admin admin) throws Exception {
    return admin.describeTransactions(List.of("writer")).description("writer").get().state();
  }

  private static void dropLastBatch(Path partition) throws Exception {
    try (var log = FileRecords.open(partition.resolve("0".repeat(20) + ".log").toFile())) {
      log.truncateTo(Objects.requireNonNull(Iterables.getLast(log.batches())).position());
    }
  }

  private static String freeAddress() {
    return Loopback.INTERNAL_HOST + ":" + Loopback.freeInternalPort();
  }

  private static Map<String, Object> client(String address) {
    return Map.of("bootstrap.servers", address);
  }
}
