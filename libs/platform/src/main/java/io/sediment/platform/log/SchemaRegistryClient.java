package io.sediment.platform.log;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import org.eclipse.microprofile.rest.client.inject.RegisterRestClient;

/** The two calls that Sediment needs of Confluent's schema registry API. */
@RegisterRestClient(configKey = "schema-registry")
public interface SchemaRegistryClient {
  @JsonIgnoreProperties(ignoreUnknown = true)
  record SchemaText(String schema) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Registered(int id) {}

  @POST
  @Path("subjects/{subject}/versions")
  @Consumes("application/json")
  Registered register(@PathParam("subject") String subject, SchemaText schema);

  @GET
  @Path("schemas/ids/{id}")
  SchemaText schema(@PathParam("id") int id);
}
