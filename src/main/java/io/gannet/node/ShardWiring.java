package io.gannet.node;

import io.gannet.api.Operation;
import io.gannet.api.shard.UpkeepApi;
import io.gannet.common.Pool;
import io.gannet.common.Pools;
import io.gannet.replication.HandOver;
import io.gannet.replication.Host;
import io.gannet.replication.LocalShards;
import io.gannet.replication.ShardClient;
import io.gannet.replication.ShardHandlers;
import io.gannet.shard.store.DiskStores;
import io.gannet.shard.store.Shards;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Builds this node's shard copies, and the client that reaches everybody's. */
final class ShardWiring implements AutoCloseable {

  private static final int CLOSE_SECONDS = 30;

  private final Vertx vertx;
  private final Host host;
  private final LocalShards shards;
  private final ShardClient client;
  private final List<Pool> ownPools;

  ShardWiring(Basics basics, ClusterWiring cluster) {
    vertx = cluster.vertx();
    Pools pools = basics.pools();
    int cores = pools.write().threadCount();
    // Only admitted work reaches these, a few steps for each copy, so no queue limit applies.
    Pool io = new Pool("shard-io", Math.max(8, 2 * cores), Integer.MAX_VALUE);
    Pool segments = new Pool("segments", Math.max(4, cores), Integer.MAX_VALUE);
    Pool merges = new Pool("force-merge", Math.max(2, cores / 4), Integer.MAX_VALUE);
    ownPools = List.of(io, segments, merges);
    host =
        new Host(
            cluster.transport(),
            cluster.cluster(),
            basics.tasks(),
            new DiskStores(
                basics.data(), basics.disk(), basics.clock(), basics.budget(), pools.background()),
            pools.write()::submit,
            pools.get()::submit,
            io,
            segments,
            pools.background(),
            merges);
    shards = new LocalShards(host);
    client = new ShardClient(host.transport(), host.cluster());
  }

  Shards shards() {
    return shards;
  }

  ShardClient client() {
    return client;
  }

  List<Operation> operations() {
    return new UpkeepApi(host.cluster(), client).operations();
  }

  CompletableFuture<Void> start() {
    return vertx
        .deployVerticle(new ReplicationVerticle(new ShardHandlers(host, shards)))
        .toCompletionStage()
        .toCompletableFuture()
        .thenAccept(_ -> {});
  }

  /** Gives this node's primaries away before it closes its copies. */
  @Override
  public void close() {
    try {
      HandOver.run(host, shards).join();
      shards.stop().orTimeout(CLOSE_SECONDS, TimeUnit.SECONDS).join();
    } finally {
      ownPools.forEach(Pool::close);
    }
  }

  /** Takes the writes, gets and replication messages for this node off the bus. */
  private static final class ReplicationVerticle extends VerticleBase {
    private final ShardHandlers handlers;

    ReplicationVerticle(ShardHandlers handlers) {
      this.handlers = handlers;
    }

    @Override
    public Future<?> start() {
      handlers.serve();
      return Future.succeededFuture();
    }
  }
}
