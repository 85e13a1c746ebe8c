package io.sediment.standalone.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.standalone.host.DataFolder;
import io.sediment.standalone.host.Loopback;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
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

  private static String freeAddress() {
    return Loopback.INTERNAL_HOST + ":" + Loopback.freeInternalPort();
  }

  private static Map<String, Object> client(String address) {
    return Map.of("bootstrap.servers", address);
  }
}
