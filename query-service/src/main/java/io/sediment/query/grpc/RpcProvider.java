package io.sediment.query.grpc;

/** A group of calls that belong together. */
public interface RpcProvider {
  void register(Rpcs rpcs);
}
