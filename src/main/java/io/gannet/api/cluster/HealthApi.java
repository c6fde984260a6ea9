package io.gannet.api.cluster;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.GannetException;
import io.gannet.common.JsonOut;
import io.gannet.security.Access;
import io.gannet.security.Privilege;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code _cluster/health}. */
public record HealthApi(Admin admin) {
  private enum Level {
    CLUSTER,
    INDICES,
    SHARDS
  }

  /** A request's view of one state. An index that it names is waited for, and is red meanwhile. */
  private record View(
      ClusterState state, List<IndexMetadata> indices, boolean missing, Health health, long now) {

    static View of(
        ClusterState state, Access access, List<String> names, IndexOptions options, long now) {
      boolean missing = false;
      List<IndexMetadata> indices;
      try {
        indices = IndexResolver.indices(state, access, names, options);
      } catch (GannetException notFound) {
        missing = true;
        indices = IndexResolver.indices(state, access, names, options.lenient());
      }
      return new View(state, indices, missing, Health.of(state, indices, now), now);
    }

    boolean meets(HealthWait wait) {
      return !missing && wait.isMet(health, state.nodes().size());
    }
  }

  public List<Operation> operations() {
    return List.of(
        admin
            .reading("cluster.health", Privilege.MONITOR_CLUSTER, this::health)
            .at("GET", "/_cluster/health", "/_cluster/health/{index}")
            .taking("expand_wildcards", "level", "timeout", "wait_for_status", "wait_for_nodes")
            .taking("wait_for_active_shards", "wait_for_events")
            .taking("wait_for_no_relocating_shards", "wait_for_no_initializing_shards")
            .within(Duration.ofDays(1)));
  }

  private CompletableFuture<Response> health(Request request, ClusterState current) {
    HealthWait wait = HealthWait.read(request.parameters());
    Level level = request.parameters().choice("level", Level.CLUSTER);
    IndexOptions options = IndexOptions.ALL.read(request.parameters());
    List<String> names = request.indices();
    long now = request.task().clock().epochMillis();
    View first = View.of(current, request.task().access(), names, options, now);
    if (first.meets(wait)) {
      return answer(first, level, false).now();
    }
    return admin.then(
        admin.awaitOrTimeOut(
            request,
            state ->
                admin.cluster().leader() != null
                    && View.of(state, request.task().access(), names, options, now).meets(wait)),
        state -> {
          if (admin.cluster().leader() == null && !request.parameters().bool("local", false)) {
            throw new GannetException(
                503, "master_not_discovered_exception", "this node has lost the cluster's leader");
          }
          View view =
              View.of(
                  state,
                  request.task().access(),
                  names,
                  options,
                  request.task().clock().epochMillis());
          return answer(view, level, !view.meets(wait));
        });
  }

  private Response answer(View view, Level level, boolean timedOut) {
    Health health = view.health();
    var nodes = view.state().nodes().values();
    return Response.json(
        timedOut ? 408 : 200,
        out -> {
          out.object().field("cluster_name", admin.clusterName());
          out.field("status", (view.missing() ? Health.Status.RED : health.status()).label());
          out.field("timed_out", timedOut).field("number_of_nodes", nodes.size());
          out.field("number_of_data_nodes", nodes.stream().filter(NodeInfo::holdsData).count());
          health.writeCounts(out.field("active_primary_shards", health.activePrimaries()));
          out.field("delayed_unassigned_shards", health.delayed());
          out.field("number_of_pending_tasks", 0).field("number_of_in_flight_fetch", 0);
          out.field("task_max_waiting_in_queue_millis", 0);
          out.field("active_shards_percent_as_number", health.activePercent());
          if (level != Level.CLUSTER) {
            out.object("indices");
            view.indices().forEach(index -> writeIndex(out, view, index, level));
            out.end();
          }
          out.end();
        });
  }

  private static void writeIndex(JsonOut out, View view, IndexMetadata index, Level level) {
    Health health = Health.of(view.state(), List.of(index), view.now());
    out.object(index.name()).field("status", health.status().label());
    out.field("number_of_shards", index.numberOfShards());
    out.field("number_of_replicas", index.settings().numberOfReplicas());
    health.writeCounts(out.field("active_primary_shards", health.activePrimaries()));
    if (level == Level.SHARDS) {
      out.object("shards");
      for (ShardRouting shard : view.state().shards(index.name())) {
        Health own = Health.of(view.state(), index, shard, view.now());
        out.object(String.valueOf(shard.id().shard())).field("status", own.status().label());
        own.writeCounts(out.field("primary_active", shard.hasStartedPrimary()));
        out.end();
      }
      out.end();
    }
    out.end();
  }
}
