package io.sediment.query.http;

import io.sediment.schemas.log.ErrorCode;

/** How an error is told in HTTP and in gRPC. */
public record WireStatus(int http, int grpc) {
  public static WireStatus of(ErrorCode code) {
    return switch (code) {
      // Not gRPC's RESOURCE_EXHAUSTED for a size limit: Rerun's client would keep retrying.
      case INVALID -> new WireStatus(400, 3);
      case TOO_LARGE -> new WireStatus(413, 3);
      case OUTCOME_UNKNOWN -> new WireStatus(504, 4);
      case NOT_FOUND -> new WireStatus(404, 5);
      case ALREADY_EXISTS -> new WireStatus(409, 6);
      case FORBIDDEN -> new WireStatus(403, 7);
      case CONFLICT, SOURCE_CHANGED -> new WireStatus(409, 9);
      case PRECONDITION_FAILED -> new WireStatus(412, 9);
      case UNSUPPORTED -> new WireStatus(501, 12);
      case INTERNAL -> new WireStatus(500, 13);
      case UNAVAILABLE -> new WireStatus(503, 14);
    };
  }
}
