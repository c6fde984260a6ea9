package io.gannet.api.cluster;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.cluster.routing.NodeSelector;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.Role;
import io.gannet.common.JsonOut;
import io.gannet.security.Privilege;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** {@code _nodes}, which clients sniff addresses from. */
public record NodesApi(Admin admin, long maxBodyBytes) {
  private static final List<String> INFO = List.of("http", "transport");

  /** Elasticsearch's other sections, which must not be taken for the name of a node. */
  private static final Set<String> ABSENT =
      Set.of(
          "settings",
          "os",
          "process",
          "jvm",
          "thread_pool",
          "plugins",
          "ingest",
          "aggregations",
          "indices",
          "hot_threads",
          "usage");

  public List<Operation> operations() {
    return List.of(
        Operation.of("nodes.info", Privilege.MONITOR_CLUSTER, this::info)
            .at("GET", "/_nodes", "/_nodes/{node_id}", "/_nodes/{node_id}/{metric}")
            .taking("timeout", "flat_settings"));
  }

  /** The members that describe a node wherever one is shown. */
  static void writeIdentity(JsonOut out, NodeInfo node) {
    out.field("name", node.name()).field("transport_address", node.transportAddress());
    out.field("host", node.host()).field("ip", node.host()).field("version", RootApi.API_VERSION);
    out.name("roles").any(node.roles().stream().sorted().map(Role::label).toList());
    out.name("attributes").any(new TreeMap<>(node.attributes()));
  }

  /** Answered from this node's own state, so sniffing works while there is no leader. */
  private CompletableFuture<Response> info(Request request) {
    List<String> selectors = request.parameters().commaList("node_id");
    List<String> asked = request.parameters().commaList("metric");
    // A lone path segment holds metrics if it can, as in /_nodes/http.
    boolean onlyMetrics =
        asked.isEmpty()
            && selectors.stream().allMatch(each -> INFO.contains(each) || ABSENT.contains(each));
    List<String> metrics = Metrics.chosen(onlyMetrics ? selectors : asked, INFO);
    List<NodeInfo> nodes = select(onlyMetrics ? List.of() : selectors);
    return Response.ok(
            out -> {
              begin(out, nodes.size(), nodes.size());
              for (NodeInfo node : nodes) {
                writeIdentity(out.object(node.id()), node);
                RootApi.writeBuild(out);
                out.field("index_version", RootApi.INDEX_VERSION);
                out.field("transport_version", RootApi.TRANSPORT_VERSION);
                out.object("component_versions").end();
                for (String metric : metrics) {
                  String at = metric.equals("http") ? node.httpAddress() : node.transportAddress();
                  out.object(metric).array("bound_address").value(at).end();
                  out.field("publish_address", at);
                  if (metric.equals("http")) {
                    out.field("max_content_length_in_bytes", maxBodyBytes);
                  } else {
                    out.object("profiles").end();
                  }
                  out.end();
                }
                out.end();
              }
              out.end().end();
            })
        .now();
  }

  void begin(JsonOut out, int total, int successful) {
    out.object().object("_nodes").field("total", total).field("successful", successful);
    out.field("failed", total - successful).end();
    out.field("cluster_name", admin.clusterName()).object("nodes");
  }

  List<NodeInfo> select(List<String> selectors) {
    ClusterState state = admin.cluster().state();
    NodeInfo leader = admin.cluster().leader();
    List<String> resolved =
        selectors.stream()
            .map(each -> each.equals("_master") && leader != null ? leader.id() : each)
            .toList();
    Set<String> ids =
        selectors.isEmpty()
            ? state.nodes().keySet()
            : NodeSelector.select(resolved, state, admin.cluster().localNode().id());
    return state.nodes().values().stream()
        .filter(node -> ids.contains(node.id()))
        .sorted(Comparator.comparing(NodeInfo::name))
        .toList();
  }
}
