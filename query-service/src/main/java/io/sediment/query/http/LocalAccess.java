package io.sediment.query.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.ErrorCode;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/**
 * There is no login, so only this machine may call. A web page in the user's browser is on this
 * machine too: its Origin gives it away, or its Host if it has rebound a name to the loopback.
 */
@Singleton
final class LocalAccess {
  private static final Pattern ORIGIN = Pattern.compile("https?://(.+?)(?::\\d+)?");

  private final Set<String> hosts;
  private final Set<String> origins;

  LocalAccess(AccessConfig config, @ConfigProperty(name = "quarkus.http.host") String address) {
    if (!isLocal(address)) {
      throw new IllegalStateException(
          "Sediment has no login, so it listens on a loopback address only, and not on " + address);
    }
    hosts = config.allowedHosts().orElse(Set.of());
    origins = config.allowedOrigins().orElse(Set.of());
  }

  void install(@Observes Router router) {
    router.route().order(Integer.MIN_VALUE).handler(this::check);
  }

  private void check(RoutingContext context) {
    HttpServerRequest request = context.request();
    HostAndPort host = request.authority();
    String origin = request.getHeader("origin");
    if (host == null || !(isLocal(host.host()) || hosts.contains(host.host()))) {
      refuse(context, "Host", "SEDIMENT_HTTP_ALLOWED_HOSTS");
    } else if (origin == null) {
      context.next();
    } else if (origins.contains(origin) || isLocalOrigin(origin)) {
      allowPage(context, origin);
    } else {
      refuse(context, "Origin", "SEDIMENT_HTTP_ALLOWED_ORIGINS");
    }
  }

  private static void allowPage(RoutingContext context, String origin) {
    HttpServerResponse response =
        context
            .response()
            .putHeader("access-control-allow-origin", origin)
            .putHeader(
                "access-control-expose-headers",
                "grpc-status, grpc-message, etag, content-range, sediment-version")
            .putHeader("vary", "origin");
    if (!context.request().method().equals(HttpMethod.OPTIONS)) {
      context.next();
      return;
    }
    String headers = context.request().getHeader("access-control-request-headers");
    response
        .putHeader("access-control-allow-methods", "GET, POST, PUT, PATCH, DELETE")
        .putHeader("access-control-allow-headers", requireNonNullElse(headers, ""))
        .putHeader("access-control-max-age", "600")
        .setStatusCode(204)
        .end();
  }

  private static void refuse(RoutingContext context, String header, String setting) {
    Problem.of(
            CatalogException.of(
                ErrorCode.FORBIDDEN,
                "The request's %s is neither local nor listed in %s.",
                header,
                setting))
        .send(context);
  }

  private static boolean isLocalOrigin(String origin) {
    Matcher parts = ORIGIN.matcher(origin);
    return parts.matches() && isLocal(parts.group(1));
  }

  /** Never asks DNS, which whoever owns the name controls. */
  private static boolean isLocal(String host) {
    String address =
        host.startsWith("[") && host.endsWith("]") ? host.substring(1, host.length() - 1) : host;
    return Ascii.equalsIgnoreCase(host, "localhost")
        || (InetAddresses.isInetAddress(address)
            && InetAddresses.forString(address).isLoopbackAddress());
  }
}
