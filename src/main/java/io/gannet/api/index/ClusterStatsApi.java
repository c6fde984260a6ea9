package io.gannet.api.index;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.api.cluster.Health;
import io.gannet.api.cluster.NodeUsage;
import io.gannet.api.cluster.NodeUsage.Sample;
import io.gannet.api.cluster.RootApi;
import io.gannet.api.index.IndexSizes.Size;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.Role;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.JsonOut;
import io.gannet.replication.ShardClient;
import io.gannet.security.Privilege;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;

/** {@code _cluster/stats}: the sums of what the copies and the nodes report. */
public record ClusterStatsApi(Admin admin, ShardClient shards, NodeUsage usage) {

  public List<Operation> operations() {
    return List.of(
        admin
            .reading("cluster.stats", Privilege.MONITOR_CLUSTER, this::stats)
            .at("GET", "/_cluster/stats"));
  }

  private CompletableFuture<Response> stats(Request request, ClusterState state) {
    long now = request.task().clock().epochMillis();
    var sampled = usage.of(state.nodes().values(), request.task());
    return shards
        .stats(request.task())
        .thenCompose(
            stats ->
                admin.then(
                    sampled,
                    samples ->
                        Response.ok(
                            out -> write(out, state, new IndexSizes(stats), samples, now))));
  }

  private void write(
      JsonOut out, ClusterState state, IndexSizes sizes, Map<String, Sample> samples, long now) {
    List<ShardRouting> all =
        state.indices().stream().flatMap(index -> state.shards(index.name()).stream()).toList();
    Set<String> whole = new HashSet<>(samples.keySet());
    for (ShardRouting shard : all) {
      for (Copy copy : shard.startedCopies()) {
        if (sizes.of(shard, copy).silent() > 0) {
          whole.remove(copy.nodeId());
        }
      }
    }
    Health health = Health.of(state, state.indices(), now);
    out.object().object("_nodes").field("total", state.nodes().size());
    out.field("successful", whole.size())
        .field("failed", state.nodes().size() - whole.size())
        .end();
    out.field("cluster_name", admin.clusterName()).field("cluster_uuid", state.clusterUuid());
    out.field("timestamp", now).field("status", health.status().label());
    out.object("indices").field("count", state.indices().size());
    writeShards(out, health, sizes.primaries(all), sizes.total(all)).end();
    writeCounts(out.object("nodes"), state.nodes().values());
    writeUsage(out, samples.values()).end().end();
  }

  private static JsonOut writeShards(JsonOut out, Health health, Size primaries, Size total) {
    int replicas = health.active() - health.activePrimaries();
    out.object("shards")
        .field("total", health.active())
        .field("primaries", health.activePrimaries());
    out.field("replication", (double) replicas / Math.max(1, health.activePrimaries())).end();
    out.object("docs").field("count", primaries.documents()).field("deleted", primaries.deleted());
    out.field("total_size_in_bytes", primaries.bytes()).end();
    out.object("store").field("size_in_bytes", total.bytes());
    out.field("total_data_set_size_in_bytes", total.bytes()).end();
    return out.object("segments").field("count", total.segments()).end();
  }

  private static void writeCounts(JsonOut out, Collection<NodeInfo> nodes) {
    out.object("count").field("total", nodes.size());
    for (Role role : Role.values()) {
      out.field(role.label(), nodes.stream().filter(node -> node.roles().contains(role)).count());
    }
    out.end().array("versions").value(RootApi.API_VERSION).end();
  }

  private static JsonOut writeUsage(JsonOut out, Collection<Sample> samples) {
    out.object("os").field("available_processors", sum(samples, Sample::processors));
    out.object("mem").field("total_in_bytes", sum(samples, Sample::memoryTotalBytes));
    out.field("used_in_bytes", sum(samples, Sample::memoryUsedBytes)).end().end();
    long uptime = samples.stream().mapToLong(Sample::uptimeMillis).max().orElse(0);
    out.object("jvm").field("max_uptime_in_millis", uptime).object("mem");
    out.field("heap_used_in_bytes", sum(samples, Sample::heapUsedBytes));
    out.field("heap_max_in_bytes", sum(samples, Sample::heapMaxBytes)).end().end();
    out.object("fs").field("total_in_bytes", sum(samples, each -> each.disk().totalBytes()));
    return out.field("available_in_bytes", sum(samples, each -> each.disk().freeBytes())).end();
  }

  private static long sum(Collection<Sample> samples, ToLongFunction<Sample> figure) {
    return samples.stream().mapToLong(figure).sum();
  }
}
