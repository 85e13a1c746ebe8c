package io.sediment.query.http;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import com.google.common.primitives.Longs;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.sediment.formats.Format;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.RequestId;
import io.sediment.rows.Rows;
import io.sediment.rows.Suggestions;
import io.sediment.rrd.Ipc;
import io.sediment.schemas.log.ErrorCode;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request and its reply, for a worker thread. A reply ends only when the handler returns.
 * If the handler throws instead, the client gets a {@link Problem} or, if some of the reply has
 * left already, a cut connection.
 */
public final class Exchange {
  public static final String REQUEST_ID = "Idempotency-Key";

  private static final Logger LOG = Logger.getLogger(Exchange.class);
  private static final int MAX_JSON_BYTES = 16 << 20;
  private static final String FORMAT = "format";

  private final RoutingContext context;
  private final ObjectMapper mapper;
  private final RequestBody body;
  private final Outflow outflow;
  private final MultiMap headers = HttpHeaders.headers();
  private final Supplier<Map<String, List<String>>> parameters =
      Suppliers.memoize(this::parseQuery);
  private @Nullable ReplyBody reply;

  /** Must be called on the request's event loop. */
  Exchange(RoutingContext context, ObjectMapper mapper) {
    this.context = context;
    this.mapper = mapper;
    this.outflow = new Outflow(context);
    this.body = new RequestBody(context);
  }

  public String path(String name) {
    return requireNonNull(context.pathParam(name));
  }

  /** A parameter that may be given once at most. */
  public Optional<String> query(String name) {
    List<String> values = queries(name);
    if (values.size() > 1) {
      throw CatalogException.invalid("'%s' is given %d times. Give it once.", name, values.size());
    }
    return values.stream().findFirst();
  }

  public List<String> queries(String name) {
    return parameters.get().getOrDefault(name, List.of());
  }

  public Optional<Long> number(String name) {
    return query(name)
        .map(
            text -> {
              Long number = Longs.tryParse(text);
              if (number == null) {
                throw CatalogException.invalid("'%s' must be an integer, not '%s'.", name, text);
              }
              return number;
            });
  }

  /** False if it is not given. */
  public boolean flag(String name) {
    String text = query(name).orElse("false");
    if (!text.equals("true") && !text.equals("false")) {
      throw CatalogException.invalid("'%s' must be true or false, not '%s'.", name, text);
    }
    return text.equals("true");
  }

  /** Refuses other parameters than these and {@code format}, so a misspelt one is not ignored. */
  public void allowOnly(String... names) {
    List<String> known = Stream.concat(Stream.of(names), Stream.of(FORMAT)).toList();
    for (String name : parameters.get().keySet()) {
      if (!known.contains(name)) {
        throw CatalogException.invalid(
            "This call has no parameter '%s'.%s", name, Suggestions.nearest(name, known));
      }
    }
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(context.request().getHeader(name));
  }

  public @Nullable RequestId requestId() {
    return header(REQUEST_ID).map(RequestId::new).orElse(null);
  }

  /** Reading it throws if the client breaks off. */
  public InputStream body() {
    return body;
  }

  public <T> T json(Class<T> type) {
    try {
      byte[] bytes = body.readNBytes(MAX_JSON_BYTES + 1);
      if (bytes.length > MAX_JSON_BYTES) {
        throw CatalogException.of(
            ErrorCode.TOO_LARGE, "A JSON body may have %,d bytes at most.", MAX_JSON_BYTES);
      }
      T value =
          bytes.length == 0
              ? null
              : mapper
                  .readerFor(type)
                  .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                  .readValue(bytes);
      if (value == null) {
        throw CatalogException.invalid("The request needs a JSON body.");
      }
      return value;
    } catch (IOException e) {
      throw Problem.unreadableJson(e);
    }
  }

  /**
   * The body, in the format that its Content-Type names.
   *
   * @param expected the types that text is parsed as, if they are known
   */
  public Rows rows(@Nullable Schema expected) {
    if (header("content-encoding").filter(name -> !name.equals("identity")).isPresent()) {
      throw CatalogException.invalid("The body has a Content-Encoding. Send it uncompressed.");
    }
    return Negotiation.ofContent(header("content-type").orElse(""))
        .read(body, expected, Ipc.ALLOCATOR);
  }

  /** For the reply, but not for a problem. */
  public void setHeader(String name, String value) {
    headers.set(name, value);
  }

  public void replyJson(int status, Object value) {
    try {
      byte[] bytes = mapper.writeValueAsBytes(value);
      open(status, "application/json", bytes.length).write(bytes, 0, bytes.length);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends rows in the format that the client asks for, and closes them. */
  public void replyRows(Rows rows) {
    try (rows) {
      Format format =
          query(FORMAT)
              .map(Negotiation::ofName)
              .orElseGet(() -> Negotiation.ofAccepted(context.parsedHeaders().accept()));
      format.write(new ReplyRows(rows, outflow), open(200, format.mediaType(), -1));
    }
  }

  /** The length is -1 if it is not known. */
  public void replyBytes(int status, String mediaType, long length, Consumer<OutputStream> writer) {
    writer.accept(open(status, mediaType, length));
  }

  /** The action runs if the client leaves before the reply has ended. It must not block. */
  public void onAbandoned(Runnable action) {
    outflow.onAbandoned(action);
  }

  void finish() {
    (reply == null ? new ReplyBody(context.response(), outflow, 200, headers, 0) : reply).finish();
  }

  void fail(CatalogException error) {
    if (reply == null || !reply.hasStarted()) {
      outflow.end(() -> Problem.of(error).send(context));
    } else if (!outflow.isAbandoned()) {
      LOG.warnf("The reply to %s was cut: %s", context.request().path(), error.getMessage());
      outflow.cut();
    }
  }

  private ReplyBody open(int status, String mediaType, long length) {
    checkState(reply == null, "There is a reply already");
    headers.set("content-type", mediaType);
    reply = new ReplyBody(context.response(), outflow, status, headers, length);
    return reply;
  }

  /** Vert.x would drop parameters after the 1,024th, and split them at semicolons. */
  private Map<String, List<String>> parseQuery() {
    try {
      return new QueryStringDecoder(context.request().uri(), UTF_8, true, Integer.MAX_VALUE, true)
          .parameters();
    } catch (IllegalArgumentException e) {
      throw CatalogException.invalid("The URL's query has a stray '%%'. Write it as %%25.");
    }
  }
}
