package io.sediment.query.rerun;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.Empty;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.Nanos;
import io.sediment.platform.storage.Location;
import io.sediment.platform.storage.Storage;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.query.upload.Grants;
import io.sediment.query.upload.UploadRoutes;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.UploadGranted;
import io.sediment.schemas.rerun.FinishUploadRequest;
import io.sediment.schemas.rerun.Grant;
import io.sediment.schemas.rerun.GrantReply;
import io.sediment.schemas.rerun.GrantRequest;
import io.sediment.schemas.rerun.HttpCall;
import io.sediment.schemas.rerun.LocationInfo;
import io.sediment.schemas.rerun.LocationsReply;
import io.sediment.schemas.rerun.PartGrantsReply;
import io.sediment.schemas.rerun.PartGrantsRequest;
import io.sediment.schemas.rerun.Signing;
import io.sediment.schemas.rerun.UploadMethod;
import io.sediment.schemas.rerun.UploadedPart;
import io.sediment.storage.ObjectUrl;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Calls about storage locations, and the grants by which clients upload to them. */
@Singleton
final class UploadCalls implements RpcProvider {
  /** The client asks for the addresses of the other parts as it goes. */
  private static final int FIRST_PARTS = 16;

  private final Storage storage;
  private final Grants grants;

  UploadCalls(Storage storage, Grants grants) {
    this.storage = storage;
    this.grants = grants;
  }

  @Override
  public void register(Rpcs rpcs) {
    rpcs.unary("GetStorageLocations", Empty.parser(), (call, request) -> locations());
    rpcs.unary("GetWriteAccessGrant", GrantRequest.parser(), (call, request) -> grant(request));
    rpcs.unary(
        "GetMultipartUploadPartGrants",
        PartGrantsRequest.parser(),
        (call, request) -> parts(request));
    rpcs.unary(
        "CompleteMultipartUpload",
        FinishUploadRequest.parser(),
        (call, request) -> {
          grants.complete(request.getToken().toStringUtf8(), tags(request));
          return Empty.getDefaultInstance();
        });
    rpcs.unary(
        "AbortMultipartUpload",
        FinishUploadRequest.parser(),
        (call, request) -> {
          grants.abort(request.getToken().toStringUtf8());
          return Empty.getDefaultInstance();
        });
  }

  private LocationsReply locations() {
    LocationsReply.Builder reply =
        LocationsReply.newBuilder()
            .setLegacyDefault(Location.DEFAULT)
            .setFileDefault(Location.DEFAULT)
            .setTableDefault(Location.DEFAULT);
    for (Location location : storage.locations()) {
      ObjectUrl root = location.root();
      LocationInfo.Builder info =
          reply
              .addLocationsBuilder()
              .setAlias(location.alias())
              .setRegion(root.isRemote() ? storage.s3Region() : "local")
              .setBucket(root.bucket().orElse(root.path()))
              .setReadOnly(location.readOnly());
      String prefix = CharMatcher.is('/').trimFrom(root.path());
      if (root.isRemote() && !prefix.isEmpty()) {
        info.setPrefix(prefix);
      }
    }
    return reply.build();
  }

  private GrantReply grant(GrantRequest request) {
    if (request.getSigning() == Signing.SIGNING_UNSIGNED) {
      throw CatalogException.of(ErrorCode.UNSUPPORTED, "Sediment gives only signed grants.");
    }
    if (!request.hasSizeBytes()) {
      throw CatalogException.invalid("A grant needs the size of the file.");
    }
    List<UploadMethod> methods = request.getMethodsList();
    Grants.Issued issued =
        grants.issue(
            storage.location(request.hasLocation() ? request.getLocation() : Location.DEFAULT),
            request.getKey(),
            request.getSizeBytes(),
            methods.isEmpty() || methods.contains(UploadMethod.UPLOAD_SINGLE),
            methods.contains(UploadMethod.UPLOAD_MULTIPART));

    UploadGranted terms = issued.terms();
    Grant.Builder grant =
        Grant.newBuilder()
            .setExpiresAt(Wire.timestamp(Nanos.toInstant(terms.getExpiresAtEpochNanos())))
            .setSigning(Signing.SIGNING_SIGNED);
    if (terms.getPartsId() == null) {
      grant.setSingle(put(UploadRoutes.GRANTS + issued.token()));
    } else {
      grant
          .getMultipartBuilder()
          .setToken(ByteString.copyFromUtf8(issued.token()))
          .setPartBytes(terms.getPartBytes())
          .setMaxParts(Grants.MAX_PARTS)
          .addAllFirstParts(
              IntStream.rangeClosed(1, Math.min(FIRST_PARTS, Grants.partCount(terms)))
                  .mapToObj(number -> put(issued.token(), number))
                  .toList());
    }
    return GrantReply.newBuilder()
        .setUrl(storage.describe(terms.getFile()))
        .setGrant(grant)
        .setLocation(terms.getFile().getLocation())
        .build();
  }

  private PartGrantsReply parts(PartGrantsRequest request) {
    String token = request.getToken().toStringUtf8();
    UploadGranted terms = grants.redeem(token);
    request.getNumbersList().forEach(number -> Grants.checkPart(terms, number));
    return PartGrantsReply.newBuilder()
        .addAllCalls(Lists.transform(request.getNumbersList(), number -> put(token, number)))
        .build();
  }

  private static List<String> tags(FinishUploadRequest request) {
    return request.getPartsList().stream()
        .sorted(Comparator.comparingInt(UploadedPart::getNumber))
        .map(UploadedPart::getEtag)
        .toList();
  }

  private static HttpCall put(String token, int part) {
    return put(UploadRoutes.GRANTS + token + "/" + part);
  }

  private static HttpCall put(String path) {
    return HttpCall.newBuilder().setMethod("PUT").setUrl(path).setSameOrigin(true).build();
  }
}
