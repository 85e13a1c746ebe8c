package io.sediment.standalone.host;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.Set;

/** An address that only this machine can reach, and its ports. */
public final class Loopback {
  /** For the listeners that no user connects to. */
  public static final String INTERNAL_HOST = "127.0.0.1";

  /** The system may offer a port twice before anything listens on it. */
  private static final Set<Integer> CLAIMED = new HashSet<>();

  private final InetAddress address;

  private Loopback(InetAddress address) {
    this.address = address;
  }

  public static Loopback of(String host) {
    String literal =
        host.equalsIgnoreCase("localhost") ? INTERNAL_HOST : host.replaceAll("^\\[|]$", "");
    if (!InetAddresses.isInetAddress(literal)
        || !InetAddresses.forString(literal).isLoopbackAddress()) {
      throw new StartException(
          "The server has no login, so it listens only on loopback, and --host %s is not: use 127.0.0.1."
              .formatted(host));
    }
    return new Loopback(InetAddresses.forString(literal));
  }

  public static int freeInternalPort() {
    return of(INTERNAL_HOST).freePort();
  }

  public String host() {
    return InetAddresses.toAddrString(address);
  }

  public String withPort(int port) {
    return InetAddresses.toUriString(address) + ":" + port;
  }

  /** Returns the port if it can be listened on, and otherwise names the option that chose it. */
  public int claim(int port, String option) {
    try {
      probe(port);
    } catch (IOException e) {
      throw new StartException(
          "Port %d on %s cannot be used (%s): stop what listens there, or choose another with %s."
              .formatted(port, host(), e.getMessage(), option),
          e);
    }
    isNewClaim(port);
    return port;
  }

  public int freePort() {
    try {
      int port = probe(0);
      return isNewClaim(port) ? port : freePort();
    } catch (IOException e) {
      throw new StartException(
          "There is no free port on %s (%s).".formatted(host(), e.getMessage()), e);
    }
  }

  private static synchronized boolean isNewClaim(int port) {
    return CLAIMED.add(port);
  }

  private int probe(int port) throws IOException {
    try (var socket = new ServerSocket(port, 1, address)) {
      return socket.getLocalPort();
    }
  }
}
