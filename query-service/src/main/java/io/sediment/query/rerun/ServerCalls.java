package io.sediment.query.rerun;

import com.google.protobuf.Empty;
import com.google.protobuf.UnsafeByteOperations;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.storage.Storage;
import io.sediment.query.grpc.Call;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.schemas.rerun.BandwidthReply;
import io.sediment.schemas.rerun.BandwidthRequest;
import io.sediment.schemas.rerun.Texts;
import io.sediment.schemas.rerun.VersionReply;
import io.sediment.schemas.rerun.WhoAmIReply;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.SplittableRandom;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** What the server says of itself. */
@Singleton
final class ServerCalls implements RpcProvider {
  private static final int PROTOCOL_LEVEL = 3;
  private static final int MAX_BANDWIDTH_BYTES = 32 << 20;
  private static final int BANDWIDTH_MESSAGE_BYTES = 1 << 20;

  private final String version;
  private final WhoAmIReply identity;

  ServerCalls(
      @ConfigProperty(name = "quarkus.application.version") String version, Storage storage) {
    this.version = "Sediment " + version;
    Texts.Builder capabilities =
        Texts.newBuilder()
            .addValues("dataset:find_chunks")
            .addValues("catalog:write:segment_id_override")
            .addValues("catalog:write:staging")
            .addValues("catalog:write:register:file");
    if (storage.hasS3()) {
      capabilities.addValues("catalog:write:register:s3");
    }
    identity =
        WhoAmIReply.newBuilder()
            .setCanRead(true)
            .setCanWrite(true)
            .setCapabilities(capabilities)
            .setProtocolLevel(PROTOCOL_LEVEL)
            .build();
  }

  /** Clients up to Rerun 0.31 ask for this before they connect. */
  void install(@Observes Router router) {
    router.get("/version").handler(context -> context.end(version + "\n"));
  }

  @Override
  public void register(Rpcs rpcs) {
    rpcs.unary("WhoAmI", Empty.parser(), (call, request) -> identity);
    rpcs.unary(
        "Version",
        Empty.parser(),
        (call, request) ->
            VersionReply.newBuilder()
                .setVersion(version)
                .addFeatures("per_segment_index_values")
                .build());
    rpcs.stream("DoBandwidthTest", BandwidthRequest.parser(), ServerCalls::sendNoise);
  }

  private static void sendNoise(Call call, BandwidthRequest request) {
    if (Long.compareUnsigned(request.getSizeBytes(), MAX_BANDWIDTH_BYTES) > 0) {
      throw CatalogException.invalid(
          "A bandwidth test may ask for %,d bytes at most.", MAX_BANDWIDTH_BYTES);
    }
    for (long left = request.getSizeBytes(); left > 0; left -= BANDWIDTH_MESSAGE_BYTES) {
      var noise = new byte[(int) Math.min(left, BANDWIDTH_MESSAGE_BYTES)];
      new SplittableRandom().nextBytes(noise);
      call.send(
          BandwidthReply.newBuilder().setPayload(UnsafeByteOperations.unsafeWrap(noise)).build());
    }
  }
}
