package io.sediment.ingest.intake;

import static java.util.Objects.requireNonNullElse;

import io.sediment.catalog.Lane;
import io.sediment.ingest.inspection.Inspector;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.log.Publisher;
import io.sediment.platform.log.SchemaRegistry;
import io.sediment.platform.model.EntryId;
import io.sediment.platform.model.Principals;
import io.sediment.platform.model.RequestId;
import io.sediment.platform.model.Sources;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.CreateDataset;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.IndexingPolicy;
import io.sediment.schemas.log.Inspection;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.Refuse;
import io.sediment.schemas.log.RegisterRequest;
import io.sediment.schemas.log.Request;
import io.sediment.schemas.log.Target;
import io.sediment.schemas.log.UnregisterLayers;
import io.sediment.schemas.log.UnregisterRequest;
import io.sediment.storage.StorageException;
import io.smallrye.common.annotation.Blocking;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jspecify.annotations.Nullable;

/** Takes the requests of outside producers, and keeps the order of those for one dataset. */
@Singleton
final class RequestIntake {

  private final RequestReader reader;
  private final Inspector inspector;
  private final Publisher publisher;
  private final Lane lane = new Lane("request", 128);

  /**
   * For each dataset with requests under way: completes when the newest has gone to the producer.
   */
  private final Map<String, CompletableFuture<?>> turns = new ConcurrentHashMap<>();

  RequestIntake(SchemaRegistry schemas, Inspector inspector, Publisher publisher) {
    this.reader = new RequestReader(schemas::find);
    this.inspector = inspector;
    this.publisher = publisher;
  }

  @Incoming("requests")
  @Blocking
  CompletionStage<Void> take(Message<byte[]> message) {
    ConsumerRecord<byte[], byte[]> record = Lane.recordOf(message);
    return lane.admit(message, workers -> start(record, workers));
  }

  @PreDestroy
  void stop() {
    lane.close();
  }

  private CompletableFuture<Void> start(ConsumerRecord<byte[], byte[]> record, Executor workers) {
    Request request = null;
    try {
      request = reader.read(record.value());
      return start(request, workers);
    } catch (CatalogException | StorageException malformed) {
      String id = request != null ? request.getId() : reader.idOf(record.value());
      var failure = new Failure(ErrorCode.INVALID, CatalogException.from(malformed).getMessage());
      var refusal =
          new Command(
              nameOf(id, record).origin(Principals.PRODUCER),
              new Refuse("Request", failure, List.of()));
      return CompletableFuture.allOf(
          publisher.sendDeadLetter(record, failure.getMessage()), publisher.send(refusal));
    }
  }

  private CompletableFuture<Void> start(Request request, Executor workers) {
    Origin origin = new RequestId(request.getId()).origin(Principals.PRODUCER);
    RegisterRequest register = request.getRegister();
    UnregisterRequest unregister = request.getUnregister();
    if (register != null) {
      var inspection =
          new Inspection(
              origin,
              new Target(EntryId.random().toString(), register.getDataset()),
              EntryKind.DATASET,
              Sources.detect(register.getUrls(), register.getLayer(), null),
              requireNonNullElse(register.getOnDuplicate(), OnDuplicate.error),
              false,
              false);
      return sendInTurn(
          register.getDataset(),
          CompletableFuture.supplyAsync(() -> inspector.inspect(inspection), workers));
    }
    String dataset =
        unregister != null ? unregister.getDataset() : request.getCreate().getDataset();
    Object action =
        unregister != null
            ? new UnregisterLayers(
                new Target(null, dataset), unregister.getSegments(), unregister.getLayers())
            : new CreateDataset(
                EntryId.random().toString(), dataset, new IndexingPolicy(null, null));
    return sendInTurn(dataset, CompletableFuture.completedFuture(new Command(origin, action)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The inner future is returned, unwrapped.
  private CompletableFuture<Void> sendInTurn(String dataset, CompletableFuture<Command> command) {
    CompletableFuture<?> previous = turns.getOrDefault(dataset, command);
    CompletableFuture<CompletableFuture<Void>> handedOver =
        command.thenCombine(previous, (ready, earlier) -> publisher.send(ready));
    turns.put(dataset, handedOver);
    return handedOver.thenCompose(
        stored -> {
          turns.remove(dataset, handedOver);
          return stored;
        });
  }

  /** Not by the record's key, which many requests may share. */
  private static RequestId nameOf(@Nullable String id, ConsumerRecord<byte[], byte[]> record) {
    return new RequestId(
        id != null && RequestId.isValid(id)
            ? id
            : record.topic() + "-" + record.partition() + "-" + record.offset());
  }
}
