package io.sediment.standalone.schemas;

import com.fasterxml.jackson.databind.JsonNode;
import io.sediment.standalone.schemas.SchemaStore.Version;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/**
 * The part of Confluent's schema registry API that serializers call. It takes Avro only, and checks
 * no compatibility between versions.
 */
@Path("/schema-registry")
@Consumes({
  MediaType.APPLICATION_JSON,
  "application/vnd.schemaregistry.v1+json",
  "application/vnd.schemaregistry+json"
})
@Produces({
  MediaType.APPLICATION_JSON,
  "application/vnd.schemaregistry.v1+json",
  "application/vnd.schemaregistry+json"
})
public class SchemaRegistryResource {
  private final SchemaStore store;

  SchemaRegistryResource(SchemaStore store) {
    this.store = store;
  }

  @POST
  @Path("subjects/{subject}/versions")
  public Version register(@RestPath String subject, @Nullable JsonNode request) throws IOException {
    return store.register(subject, schemaOf(request));
  }

  @POST
  @Path("subjects/{subject}")
  public Version lookUp(@RestPath String subject, @Nullable JsonNode request) {
    return store.lookUp(subject, schemaOf(request));
  }

  @GET
  @Path("schemas/ids/{id}")
  public Map<String, String> schema(@RestPath int id) {
    return Map.of("schema", store.schema(id));
  }

  @GET
  @Path("subjects")
  public List<String> subjects() {
    return store.subjects();
  }

  @GET
  @Path("subjects/{subject}/versions")
  public List<Integer> versions(@RestPath String subject) {
    return store.versions(subject).stream().map(Version::version).toList();
  }

  @GET
  @Path("subjects/{subject}/versions/{version}")
  public Version version(@RestPath String subject, @RestPath String version) {
    return store.version(subject, version);
  }

  @ServerExceptionMapper
  public Response refuse(RegistryException refusal) {
    return Response.status(refusal.httpStatus())
        .type(MediaType.APPLICATION_JSON)
        .entity(
            Map.of("error_code", refusal.code(), "message", String.valueOf(refusal.getMessage())))
        .build();
  }

  private static String schemaOf(@Nullable JsonNode request) {
    if (request == null || !request.path("schema").isTextual()) {
      throw new RegistryException(
          RegistryException.INVALID_SCHEMA,
          "The request needs the schema as a string in \"schema\".");
    }
    if (!request.path("schemaType").asText("AVRO").equals("AVRO")
        || !request.path("references").isEmpty()) {
      throw new RegistryException(
          RegistryException.INVALID_SCHEMA,
          "This registry takes only Avro schemas without references.");
    }
    return request.path("schema").asText();
  }
}
