package io.gannet.api.cluster;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.JsonOut;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.apache.lucene.util.BytesRef;

/** {@code _cluster/state}. */
public record StateApi(Admin admin) {
  private static final List<String> METRICS =
      List.of("version", "master_node", "nodes", "metadata", "routing_table");

  public List<Operation> operations() {
    return List.of(
        admin
            .reading("cluster.state", Privilege.MONITOR_CLUSTER, this::state)
            .at("GET", "/_cluster/state", "/_cluster/state/{metric}")
            .at("GET", "/_cluster/state/{metric}/{index}")
            .taking(IndexOptions.PARAMETERS)
            .taking("flat_settings"));
  }

  private CompletableFuture<Response> state(Request request, ClusterState state) {
    List<String> metrics = Metrics.chosen(request.parameters().commaList("metric"), METRICS);
    List<IndexMetadata> indices = request.resolve(state, IndexOptions.ALL.lenient());
    NodeInfo leader = admin.cluster().leader();
    return Response.ok(
            out -> {
              out.object().field("cluster_name", admin.clusterName());
              out.field("cluster_uuid", state.clusterUuid());
              for (String metric : metrics) {
                out.name(metric);
                switch (metric) {
                  case "version" -> out.value(state.version());
                  case "master_node" -> out.value(leader == null ? null : leader.id());
                  case "nodes" -> writeNodes(out, state);
                  case "metadata" -> writeMetadata(out, request, state, indices);
                  default -> writeRouting(out, state, indices);
                }
              }
              out.end();
            })
        .now();
  }

  private static void writeNodes(JsonOut out, ClusterState state) {
    out.object();
    for (NodeInfo node : state.nodes().values()) {
      NodesApi.writeIdentity(out.object(node.id()), node);
      out.field("ephemeral_id", Long.toHexString(node.incarnation())).end();
    }
    out.end();
  }

  private static void writeMetadata(
      JsonOut out, Request request, ClusterState state, List<IndexMetadata> indices) {
    out.object().field("cluster_uuid", state.clusterUuid()).object("indices");
    for (IndexMetadata index : indices) {
      out.object(index.name()).field("state", index.isClosed() ? "close" : "open");
      out.field("mapping_version", index.mappingVersion());
      out.name("settings").tree(SettingsView.of(request, index.settings().values()));
      out.object("mappings").name("_doc").raw(new BytesRef(index.mappingSource())).end();
      out.name("aliases").any(index.aliases().keySet());
      List<ShardRouting> shards = state.shards(index.name());
      out.object("primary_terms");
      shards.forEach(shard -> out.field(number(shard), shard.term()));
      out.end().object("in_sync_allocations");
      shards.forEach(shard -> out.name(number(shard)).any(new TreeSet<>(shard.inSync())));
      out.end().end();
    }
    out.end().end();
  }

  private static void writeRouting(JsonOut out, ClusterState state, List<IndexMetadata> indices) {
    out.object().object("indices");
    for (IndexMetadata index : indices) {
      out.object(index.name()).object("shards");
      for (ShardRouting shard : state.shards(index.name())) {
        out.array(number(shard));
        CopyView.of(state, index, shard).forEach(view -> view.write(out));
        out.end();
      }
      out.end().end();
    }
    out.end().end();
  }

  private static String number(ShardRouting shard) {
    return String.valueOf(shard.id().shard());
  }
}
