package io.sediment.cli;

import okhttp3.HttpUrl;

/** Where a server listens. */
record ServerAddress(HttpUrl url) {
  static final String DEFAULT_HOST = "127.0.0.1";
  static final int DEFAULT_PORT = 51234;
  static final ServerAddress DEFAULT = of(DEFAULT_HOST, DEFAULT_PORT);

  static ServerAddress of(String host, int port) {
    return new ServerAddress(new HttpUrl.Builder().scheme("http").host(host).port(port).build());
  }

  /** Takes http and https URLs, Rerun's forms of them, and a bare host and port. */
  static ServerAddress parse(String text) {
    String plain = text.replaceFirst("^rerun\\+", "").replaceFirst("^rerun://", "https://");
    HttpUrl url = HttpUrl.parse(plain.contains("://") ? plain : "http://" + plain);
    if (url == null) {
      throw new CommandException(
          "'%s' is not a server's address. Give one like %s.".formatted(text, DEFAULT));
    }
    return new ServerAddress(url);
  }

  /** The URL of a REST resource. Each part is encoded, so it may hold any character. */
  HttpUrl resource(String... path) {
    HttpUrl.Builder resource = url.newBuilder().addPathSegments("api/v1");
    for (String part : path) {
      // URLs resolve these away, which would address some other resource.
      if (part.isEmpty() || part.equals(".") || part.equals("..")) {
        throw new CommandException(
            "'%s' cannot name an entry here. Give another name, or the entry's id."
                .formatted(part));
      }
      resource.addPathSegment(part);
    }
    return resource.build();
  }

  @Override
  public String toString() {
    return url.toString().replaceFirst("/$", "");
  }
}
