package io.sediment.query.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import com.google.protobuf.BytesValue;
import com.google.protobuf.Empty;
import io.sediment.query.http.Workers;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ClientStreamTest {
  private final Vertx vertx = Vertx.vertx();
  private final HttpClient client =
      vertx.createHttpClient(
          new HttpClientOptions()
              .setProtocolVersion(HttpVersion.HTTP_2)
              .setHttp2ClearTextUpgrade(false));
  private final BlockingQueue<ByteString> received = new LinkedBlockingQueue<>();
  private final CompletableFuture<Empty> outcome = new CompletableFuture<>();
  private HttpClientRequest request;

  @BeforeEach
  void call() {
    RpcProvider provider =
        rpcs ->
            rpcs.clientStream(
                "/Load",
                BytesValue.parser(),
                (call, messages) ->
                    outcome.completeAsync(() -> load(messages), Runnable::run).join());
    Router router = Router.router(vertx);
    new GrpcEndpoint(List.of(provider), new Workers()).install(router);
    int port =
        await(vertx.createHttpServer().requestHandler(router).listen(0, "127.0.0.1")).actualPort();
    request =
        await(client.request(HttpMethod.POST, port, "127.0.0.1", "/Load"))
            .setChunked(true)
            .putHeader("content-type", "application/grpc");
  }

  @AfterEach
  void stop() {
    await(vertx.close());
  }

  @Test
  void handsOverMessagesOfAnySize() {
    List<ByteString> sent =
        Stream.of(0, 3, 6 << 20, 0, 70_000).map(ClientStreamTest::noise).toList();
    sent.forEach(value -> request.write(Buffer.buffer(framed(value))));
    request.end();
    outcome.join();
    assertThat(List.copyOf(received).equals(sent)).isTrue();
  }

  @Test
  void throwsIfTheStreamEndsInsideAMessage() {
    request.end(Buffer.buffer(Arrays.copyOf(framed(noise(100)), 50)));
    assertThatThrownBy(outcome::join).hasMessageContaining("ends inside a message");
  }

  @Test
  void throwsIfTheClientResetsBetweenMessages() throws InterruptedException {
    sendOne();
    request.reset(0);
    assertThatThrownBy(outcome::join).hasMessageContaining("broke off");
  }

  @Test
  void throwsIfTheClientDisconnectsBetweenMessages() throws InterruptedException {
    sendOne();
    client.close();
    assertThatThrownBy(outcome::join).hasMessageContaining("broke off");
  }

  private void sendOne() throws InterruptedException {
    request.write(Buffer.buffer(framed(noise(10))));
    received.take();
  }

  private Empty load(Iterator<BytesValue> messages) {
    messages.forEachRemaining(
        message -> received.add(ByteString.copyFrom(message.getValue().toByteArray())));
    return Empty.getDefaultInstance();
  }

  private static ByteString noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return ByteString.copyFrom(bytes);
  }

  private static byte[] framed(ByteString value) {
    byte[] message = BytesValue.of(value).toByteArray();
    return Bytes.concat(Call.frame(message.length), message);
  }

  private static <T> T await(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
