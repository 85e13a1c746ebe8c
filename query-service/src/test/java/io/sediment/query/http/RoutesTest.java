package io.sediment.query.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import io.sediment.rrd.Ipc;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RoutesTest {
  private static final Schema NUMBERS =
      new Schema(List.of(Field.nullable("n", new ArrowType.Int(64, true))));

  private final Vertx vertx = Vertx.vertx();
  private final Router router = Router.router(vertx);
  private final Routes routes = new Routes(new Workers(), new ObjectMapper());
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private int port;

  @BeforeEach
  void listen() {
    var options = new HttpServerOptions().setHost("127.0.0.1").setMaxInitialLineLength(1 << 20);
    var server = vertx.createHttpServer(options).requestHandler(router).listen(0);
    port = server.toCompletionStage().toCompletableFuture().join().actualPort();
  }

  @AfterEach
  void stop() {
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }

  @Test
  void streamsALargeBodyBothWays() throws Exception {
    serve(
        exchange -> {
          byte[] body = read(exchange);
          exchange.replyBytes(
              200, "a/b", -1, out -> ((ReplyBody) out).write(ByteBuffer.wrap(body)));
        });
    byte[] sent = new byte[9 << 20];
    new Random(1).nextBytes(sent);
    HttpRequest request =
        request("").expectContinue(true).POST(HttpRequest.BodyPublishers.ofByteArray(sent)).build();
    byte[] received = client.send(request, HttpResponse.BodyHandlers.ofByteArray()).body();
    assertThat(Arrays.mismatch(received, sent)).isEqualTo(-1);
  }

  @Test
  void takesThousandsOfParametersAndRefusesOthers() throws Exception {
    serve(
        exchange -> {
          exchange.allowOnly("column", "limit");
          exchange.number("limit");
          exchange.replyJson(200, exchange.queries("column").size());
        });
    assertThat(post("column=a;b&".repeat(2000)).body()).isEqualTo("2000");
    assertThat(post("colum=a").body()).contains("no parameter 'colum'. Did you mean 'column'?");
    assertThat(post("limit=1&limit=2").body()).contains("Give it once");
    assertThat(post("limit=x").statusCode()).isEqualTo(400);
  }

  @Test
  void tellsAnEarlyFailureAndCutsALateOne() throws Exception {
    serve(
        exchange -> {
          int rows = Math.toIntExact(exchange.number("rows").orElseThrow());
          Supplier<Rows> failure =
              () -> {
                throw DataException.invalid("No more.");
              };
          exchange.replyRows(
              Streams.concat(NUMBERS, List.of(() -> numbers(rows), failure).iterator()));
        });
    assertThat(post("rows=1").body()).contains("\"status\":400", "No more.");
    for (String format : List.of("arrow", "csv")) {
      assertThatThrownBy(() -> post("rows=200000&format=" + format))
          .isInstanceOf(IOException.class);
    }
  }

  @Test
  void repliesInTheFormatThatIsPreferred() throws Exception {
    serve(exchange -> exchange.replyRows(numbers(2)));
    assertThat(post("").body()).isEqualTo("{\"n\":0}\n{\"n\":1}\n");
    HttpRequest request =
        request("").header("Accept", "application/x-ndjson;q=0.2, text/csv;q=0.9").build();
    assertThat(client.send(request, HttpResponse.BodyHandlers.ofString()).body().lines())
        .containsExactly("n", "0", "1");
  }

  @Test
  void failsABodyThatBreaksOff() throws Exception {
    var begun = new CompletableFuture<Void>();
    var abandoned = new CompletableFuture<Void>();
    var outcome = new CompletableFuture<byte[]>();
    serve(
        exchange -> {
          exchange.onAbandoned(() -> abandoned.complete(null));
          begun.complete(null);
          outcome.completeAsync(() -> read(exchange), Runnable::run).join();
        });
    sendAndLeave("Transfer-Encoding: chunked\r\n\r\n1\r\nx\r\n", begun);
    assertThatThrownBy(outcome::get).hasMessageContaining("broke off");
    assertThat(abandoned).succeedsWithin(Duration.ofSeconds(30));
  }

  @Test
  void stopsAFruitlessSearchOnceTheClientHasLeft() throws Exception {
    var begun = new CompletableFuture<Void>();
    var closed = new CompletableFuture<Void>();
    serve(
        exchange -> {
          Supplier<Rows> nothing = () -> numbers(0);
          Rows endless = Streams.concat(NUMBERS, Stream.generate(() -> nothing).iterator());
          begun.complete(null);
          exchange.replyRows(Streams.onClose(endless, () -> closed.complete(null)));
        });
    sendAndLeave("Content-Length: 0\r\n\r\n", begun);
    assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
  }

  private void sendAndLeave(String rest, CompletableFuture<Void> begun) throws Exception {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write(("POST / HTTP/1.1\r\nHost: a\r\n" + rest).getBytes(UTF_8));
      begun.get();
    }
  }

  private void serve(Consumer<Exchange> handler) {
    routes.add(router, HttpMethod.POST, "/", handler);
  }

  private HttpRequest.Builder request(String query) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/?" + query))
        .POST(HttpRequest.BodyPublishers.noBody());
  }

  private HttpResponse<String> post(String query) throws Exception {
    return client.send(request(query).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static byte[] read(Exchange exchange) {
    try {
      return exchange.body().readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Rows numbers(int count) {
    VectorSchemaRoot batch = VectorSchemaRoot.create(NUMBERS, Ipc.ALLOCATOR);
    IntStream.range(0, count).forEach(i -> ((BigIntVector) batch.getVector(0)).setSafe(i, i));
    batch.setRowCount(count);
    return Streams.of(batch);
  }
}
