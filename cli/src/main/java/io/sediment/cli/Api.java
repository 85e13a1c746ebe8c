package io.sediment.cli;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import okhttp3.Call;
import okhttp3.ConnectionSpec;
import okhttp3.EventListener;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** The REST API. Every call fails with a {@link CommandException} that is ready to show. */
final class Api {
  private static final MediaType JSON = MediaType.get("application/json");
  private static final String IDEMPOTENCY_KEY = "Idempotency-Key";
  private static final String PAGE_ROWS = "1000";

  interface BodyReader {
    void read(BufferedSource body) throws IOException;
  }

  private interface Handler<T> {
    T handle(Response response) throws IOException;
  }

  private final ServerAddress address;
  private final OkHttpClient reads;
  private final OkHttpClient patient;

  Api(ServerAddress address) {
    this.address = address;
    OkHttpClient.Builder client =
        new OkHttpClient.Builder()
            .followRedirects(false)
            .readTimeout(Duration.ofMinutes(1))
            .writeTimeout(Duration.ofMinutes(5));
    if (!address.url().isHttps()) {
      // Setting up TLS takes longer than the rest of a command.
      client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
    }
    reads = client.build();
    // A write or a query takes as long as its data needs; the server decides when to give up.
    patient = reads.newBuilder().readTimeout(Duration.ZERO).build();
  }

  static String newRequestId() {
    return UUID.randomUUID().toString();
  }

  static void addIfGiven(HttpUrl.Builder url, String name, @Nullable Object value) {
    if (value != null) {
      url.addQueryParameter(name, value.toString());
    }
  }

  HttpUrl url(String... path) {
    return address.resource(path);
  }

  JsonObject get(HttpUrl url) {
    return send(reads, new Request.Builder().url(url).build()).orThrow();
  }

  /** Like {@link #get}, but empty where the server has no such thing. */
  Optional<JsonObject> find(HttpUrl url) {
    Reply reply = send(reads, new Request.Builder().url(url).build());
    return reply.status() == 404 ? Optional.empty() : Optional.of(reply.orThrow());
  }

  /** The rows under {@code key} of every page. */
  List<JsonObject> list(HttpUrl url, String key) {
    HttpUrl.Builder next = url.newBuilder().setQueryParameter("limit", PAGE_ROWS);
    List<JsonObject> rows = new ArrayList<>();
    while (true) {
      JsonObject page = get(next.build());
      rows.addAll(Json.rows(page, key));
      String after = Json.text(page, "next");
      if (after.isEmpty()) {
        return rows;
      }
      next.setQueryParameter("after", after);
    }
  }

  /** Streams a reply. With a question, posts it. A reply that breaks off is a failure. */
  void download(HttpUrl url, @Nullable JsonObject question, BodyReader reader) {
    Request.Builder request = new Request.Builder().url(url);
    if (question != null) {
      request.post(body(question));
    }
    call(
        patient,
        request.build(),
        response -> {
          if (!response.isSuccessful()) {
            throw new CommandException(Json.text(parse(response), "detail"));
          }
          try {
            reader.read(response.body().source());
            return response;
          } catch (IOException failure) {
            throw new CommandException(
                "The reply from %s broke off, so the output is incomplete. The server's log may say why."
                    .formatted(address),
                failure);
          }
        });
  }

  JsonObject post(HttpUrl url, JsonObject body) {
    return post(url, body(body), newRequestId());
  }

  JsonObject post(HttpUrl url, RequestBody body, String requestId) {
    return write(new Request.Builder().url(url).post(body), requestId);
  }

  JsonObject patch(HttpUrl url, JsonObject body) {
    return write(new Request.Builder().url(url).patch(body(body)), newRequestId());
  }

  void delete(HttpUrl url) {
    write(new Request.Builder().url(url).delete(), newRequestId());
  }

  /** Stores bytes. The URL names their checksum, so repeating the call is harmless. */
  JsonObject put(HttpUrl url, RequestBody body) {
    return send(patient, new Request.Builder().url(url).put(body).build()).orThrow();
  }

  private static RequestBody body(JsonObject json) {
    return RequestBody.create(json.toString(), JSON);
  }

  private JsonObject write(Request.Builder request, String requestId) {
    // With a key, OkHttp's retry on a broken connection cannot apply a write twice.
    request.header(IDEMPOTENCY_KEY, requestId);
    return send(patient, request.build()).orThrow();
  }

  private Reply send(OkHttpClient client, Request request) {
    return call(
        client,
        request,
        response ->
            new Reply(
                response.code(), response.code() == 204 ? new JsonObject() : parse(response)));
  }

  private <T> T call(OkHttpClient client, Request request, Handler<T> handler) {
    Delivery delivery = new Delivery();
    Call call = client.newBuilder().eventListener(delivery).build().newCall(request);
    try (Response response = call.execute()) {
      return handler.handle(response);
    } catch (IOException failure) {
      throw new CommandException(
          delivery.begun ? brokenOff(request, failure) : silent(failure), failure);
    }
  }

  private JsonObject parse(Response response) throws IOException {
    String foreign =
        "The server at %s answered HTTP %d, but not as Sediment does. Check --url."
            .formatted(address, response.code());
    try {
      if (JsonParser.parseString(response.body().string()) instanceof JsonObject body
          && (response.isSuccessful() || body.has("detail"))) {
        return body;
      }
      throw new CommandException(foreign);
    } catch (JsonParseException malformed) {
      throw new CommandException(foreign, malformed);
    }
  }

  private String silent(IOException failure) {
    String reason = failure instanceof ConnectException ? "" : " (" + failure.getMessage() + ")";
    return "No server answers at %s%s: start one with 'sediment serve', or name another with --url."
        .formatted(address, reason);
  }

  private String brokenOff(Request request, IOException failure) {
    String cause = "The server at %s did not reply (%s).".formatted(address, failure.getMessage());
    String id = request.header(IDEMPOTENCY_KEY);
    return id == null
        ? cause + " Check that it is running, then try again."
        : cause + " The change may have been made; " + url("requests", id) + " will tell.";
  }

  private record Reply(int status, JsonObject body) {
    JsonObject orThrow() {
      if (status >= 300) {
        throw new CommandException(Json.text(body, "detail"));
      }
      return body;
    }
  }

  /** Tells a request that never left from one whose outcome is unknown. */
  private static final class Delivery extends EventListener {
    private boolean begun;

    @Override
    public void requestHeadersStart(Call call) {
      begun = true;
    }
  }
}
