package io.gannet.api.index;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.api.cluster.NodeUsage;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.JsonOut;
import io.gannet.common.ShardId;
import io.gannet.replication.CopyStats;
import io.gannet.replication.Recovery;
import io.gannet.replication.Recovery.Progress;
import io.gannet.replication.ShardClient;
import io.gannet.security.Privilege;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code _recovery}: how each open copy got, or is getting, its data. */
public record RecoveryApi(Admin admin, ShardClient shards) {

  public List<Operation> operations() {
    return List.of(
        admin
            .reading("indices.recovery", Privilege.VIEW, this::recovery)
            .at("GET", "/_recovery", "/{index}/_recovery")
            .taking(IndexOptions.PARAMETERS)
            .taking("active_only"));
  }

  public static String percent(Progress progress) {
    double share = progress.needed() == 0 ? 1 : (double) progress.done() / progress.needed();
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  private CompletableFuture<Response> recovery(Request request, ClusterState state) {
    List<IndexMetadata> indices = request.resolve(state, IndexOptions.VISIBLE);
    return admin.then(
        shards.stats(request.task()),
        stats -> Response.ok(out -> write(out, state, select(request, state, indices, stats))));
  }

  /** The open copies that a request asks for, in order. It fails if one's node did not answer. */
  public static List<CopyStats> select(
      Request request,
      ClusterState state,
      List<IndexMetadata> indices,
      Map<String, List<CopyStats>> byNode) {
    Set<ShardId> wanted = new HashSet<>();
    for (IndexMetadata index : indices) {
      for (ShardRouting shard : state.shards(index.name())) {
        wanted.add(shard.id());
        for (Copy copy : shard.copies()) {
          if (!copy.isOffline() && !byNode.containsKey(copy.nodeId())) {
            throw NodeUsage.silent(state, copy.nodeId(), "its copy of [" + index.name() + "]");
          }
        }
      }
    }
    boolean activeOnly = request.parameters().bool("active_only", false);
    return byNode.values().stream()
        .flatMap(List::stream)
        .filter(copy -> wanted.contains(copy.shard()))
        .filter(copy -> !activeOnly || copy.recovery().stage() != Recovery.Stage.DONE)
        .sorted(Comparator.comparing(CopyStats::shard).thenComparing(CopyStats::nodeId))
        .toList();
  }

  private static void write(JsonOut out, ClusterState state, List<CopyStats> copies) {
    out.object();
    copies.stream()
        .collect(
            Collectors.groupingBy(copy -> copy.shard().index(), TreeMap::new, Collectors.toList()))
        .forEach(
            (index, own) -> {
              out.object(index).array("shards");
              own.forEach(copy -> writeCopy(out, state, copy));
              out.end().end();
            });
    out.end();
  }

  private static void writeCopy(JsonOut out, ClusterState state, CopyStats stats) {
    Recovery recovery = stats.recovery();
    ShardRouting shard = state.shards(stats.shard().index()).get(stats.shard().shard());
    Copy copy = shard.copyOn(stats.nodeId());
    out.object().field("id", stats.shard().shard());
    out.field("type", recovery.type().name()).field("stage", recovery.stage().name());
    out.field("primary", copy != null && shard.isPrimary(copy));
    out.field("start_time_in_millis", recovery.startMillis());
    if (recovery.stage() == Recovery.Stage.DONE) {
      out.field("stop_time_in_millis", recovery.startMillis() + recovery.elapsedMillis());
    }
    out.field("total_time_in_millis", recovery.elapsedMillis());
    writeNode(out.object("source"), state, recovery.sourceNodeId()).end();
    writeNode(out.object("target"), state, stats.nodeId()).end();
    out.object("index");
    writeProgress(out.object("size"), "_in_bytes", recovery.bytesTotal(), recovery.bytes()).end();
    writeProgress(out.object("files"), "", recovery.filesTotal(), recovery.files()).end();
    out.end().object("translog").field("recovered", recovery.records()).end().end();
  }

  private static JsonOut writeProgress(JsonOut out, String unit, long total, Progress progress) {
    out.field("total" + unit, total).field("reused" + unit, total - progress.needed());
    return out.field("recovered" + unit, progress.done()).field("percent", percent(progress));
  }

  private static JsonOut writeNode(JsonOut out, ClusterState state, @Nullable String id) {
    NodeInfo node = id == null ? null : state.node(id);
    if (node != null) {
      out.field("id", id).field("host", node.host()).field("ip", node.host());
      out.field("transport_address", node.transportAddress()).field("name", node.name());
    }
    return out;
  }
}
