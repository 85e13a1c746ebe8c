package io.sediment.ingest.intake;

import io.sediment.catalog.Lane;
import io.sediment.ingest.inspection.Inspector;
import io.sediment.platform.log.Publisher;
import io.sediment.platform.log.Topic;
import io.sediment.platform.log.WireFormat;
import io.sediment.schemas.log.Inspection;
import io.smallrye.common.annotation.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;

/** Takes the inspections that the other services ask for. */
@Singleton
final class InspectionIntake {
  private final Inspector inspector;
  private final Publisher publisher;
  private final Lane lane = new Lane("inspection", 128);

  InspectionIntake(Inspector inspector, Publisher publisher) {
    this.inspector = inspector;
    this.publisher = publisher;
  }

  @Incoming("inspections")
  @Blocking
  CompletionStage<Void> take(Message<byte[]> message) {
    ConsumerRecord<byte[], byte[]> record = Lane.recordOf(message);
    Inspection inspection = WireFormat.decode(Topic.INSPECTIONS, record.headers(), record.value());
    return lane.admit(
        message,
        workers ->
            CompletableFuture.completedFuture(inspection)
                .thenComposeAsync(each -> publisher.send(inspector.inspect(each)), workers));
  }

  @PreDestroy
  void stop() {
    lane.close();
  }
}
