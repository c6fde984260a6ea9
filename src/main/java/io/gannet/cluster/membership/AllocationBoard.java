package io.gannet.cluster.membership;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.SharedMaps;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.Clock;
import io.gannet.common.Futures;
import io.gannet.common.Json;
import io.gannet.common.JsonOut;
import io.gannet.task.Tasks;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.lucene.util.BytesRef;

/** Keeps the latest allocation in a shared map for event-bus clients, while this node leads. */
public final class AllocationBoard {
  public static final String MAP = "allocation";
  public static final String KEY = "current";

  private static final int FORMAT = 1;
  private static final Duration PERIOD = Duration.ofMillis(500);

  /** Hazelcast may lose the entry, or bring back an older one, without the state changing. */
  private static final int PERIODS_PER_REWRITE = 60;

  private final Cluster cluster;
  private final SharedMaps.SharedMap map;
  private final Tasks tasks;
  private final Executor pool;
  private CompletableFuture<Long> published = CompletableFuture.completedFuture(-1L);
  private int periods;

  public AllocationBoard(Cluster cluster, SharedMaps maps, Tasks tasks, Executor pool) {
    this.cluster = cluster;
    this.map = maps.map(MAP);
    this.tasks = tasks;
    this.pool = pool;
  }

  public Clock.Timer start() {
    return tasks.clock().repeat(PERIOD, this::publishIfDue);
  }

  private void publishIfDue() {
    ClusterState state = cluster.state();
    if (cluster.localNode().equals(cluster.leader())
        && published.isDone()
        && (published.resultNow() != state.version() || ++periods % PERIODS_PER_REWRITE == 0)) {
      published =
          Futures.call(pool, () -> allocation(state))
              .thenCompose(
                  json ->
                      map.put(
                          KEY, json, Duration.ZERO, tasks.unlisted(MAP, Duration.ofSeconds(10))))
              .handle((_, failure) -> failure == null ? state.version() : -1L);
    }
  }

  /** Where every shard is, as JSON for clients. It holds no mappings, settings or secrets. */
  private static byte[] allocation(ClusterState state) {
    BytesRef json = Json.write(out -> writeAllocation(out, state));
    return Arrays.copyOfRange(json.bytes, json.offset, json.offset + json.length);
  }

  private static void writeAllocation(JsonOut out, ClusterState state) {
    out.object().field("format", FORMAT).field("cluster_uuid", state.clusterUuid());
    out.field("version", state.version()).object("nodes");
    for (NodeInfo node : state.nodes().values()) {
      out.object(node.id()).field("name", node.name());
      out.field("transport_address", node.transportAddress());
      out.field("http_address", node.httpAddress()).end();
    }
    out.end().object("indices");
    for (IndexMetadata index : state.indices()) {
      out.object(index.name()).field("uuid", index.uuid());
      out.field("routing_shards", index.routingShards()).array("shards");
      for (ShardRouting shard : state.shards(index.name())) {
        Copy primary = shard.primary();
        out.object().field("term", shard.term());
        out.field("primary", primary == null ? null : primary.nodeId()).array("started");
        shard.startedCopies().forEach(copy -> out.value(copy.nodeId()));
        out.end().end();
      }
      out.end().end();
    }
    out.end().end();
  }
}
