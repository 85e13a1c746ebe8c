package io.sediment.platform.log;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import jakarta.enterprise.inject.Default;
import jakarta.inject.Singleton;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.WebApplicationException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.rest.client.inject.RestClient;

/** The ids under which other programs find our schemas, and we find theirs. */
@Default
@Readiness
@Singleton
public final class SchemaRegistry implements HealthCheck {
  private final SchemaRegistryClient client;
  private final Map<Topic<?>, Integer> ids = new ConcurrentHashMap<>();

  SchemaRegistry(@RestClient SchemaRegistryClient client) {
    this.client = client;
  }

  /** Waits for as long as the registry is down, since nothing can be written without the id. */
  public int idOf(Topic<?> topic) {
    Integer known = ids.get(topic);
    return known != null ? known : patiently(() -> register(topic));
  }

  public Optional<Schema> find(int id) {
    return patiently(
            () -> {
              try {
                return Optional.of(client.schema(id).schema());
              } catch (WebApplicationException e) {
                if (e.getResponse().getStatus() == 404) {
                  return Optional.<String>empty();
                }
                throw e;
              }
            })
        .map(text -> new Schema.Parser().parse(text));
  }

  @Override
  public HealthCheckResponse call() {
    var response = HealthCheckResponse.named("schema registry");
    try {
      Topic.TYPED.forEach(this::register);
      return response.up().build();
    } catch (WebApplicationException | ProcessingException e) {
      return response.down().withData("cause", String.valueOf(e.getMessage())).build();
    }
  }

  private int register(Topic<?> topic) {
    return ids.computeIfAbsent(
        topic,
        key -> {
          var text = new SchemaRegistryClient.SchemaText(topic.format().schema().toString());
          return client.register(topic.name() + "-value", text).id();
        });
  }

  private static <T> T patiently(CheckedSupplier<T> call) {
    return Failsafe.with(
            RetryPolicy.<T>builder()
                .handle(List.of(WebApplicationException.class, ProcessingException.class))
                .withBackoff(Duration.ofMillis(50), Duration.ofSeconds(2))
                .withMaxRetries(-1)
                .build())
        .get(call);
  }
}
