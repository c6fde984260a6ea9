package io.gannet.api.search;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.CopyView;
import io.gannet.api.cluster.RootApi;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.cluster.state.NodeInfo;
import io.gannet.cluster.state.Role;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.JsonOut;
import io.gannet.common.Wildcards;
import io.gannet.search.Plan;
import io.gannet.search.Scope;
import io.gannet.search.node.ShardTarget;
import io.gannet.security.Access;
import io.gannet.security.Privilege;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** {@code _search_shards}: the shards that a search would read, each with its copies in order. */
public record SearchShardsApi(Searches searches) {

  public List<Operation> operations() {
    return List.of(
        Operation.of("search_shards", Privilege.READ, this::show)
            .at("GET,POST", "/_search_shards", "/{index}/_search_shards")
            .taking(Scope.PARAMETERS)
            // A search plans from this node's state, so the answer never waits for the leader.
            .taking("local", "master_timeout"));
  }

  private CompletableFuture<Response> show(Request request) {
    Scope scope = Scope.EVERYWHERE.read(request.parameters());
    return searches
        .coordinator()
        .plan(scope, request.task())
        .thenApply(
            plan ->
                Response.ok(
                    out ->
                        write(
                            out,
                            request.task().access(),
                            scope,
                            plan,
                            searches.cluster().state())));
  }

  private static void write(
      JsonOut out, Access access, Scope scope, Plan plan, ClusterState state) {
    Set<String> nodeIds = new TreeSet<>();
    out.object().array("shards");
    for (ShardTarget target : plan.shards()) {
      ShardRouting routing = state.shard(target.shard());
      out.array();
      for (String nodeId : plan.copies().nodesFor(target.shard())) {
        Copy copy = routing == null ? null : routing.copyOn(nodeId);
        if (routing != null && copy != null) {
          nodeIds.add(nodeId);
          CopyView.of(state, routing, copy).write(out);
        }
      }
      out.end();
    }
    out.end().object("nodes");
    state.nodes().values().stream()
        .filter(node -> nodeIds.contains(node.id()))
        .forEach(node -> writeNode(out, node));
    out.end().object("indices");
    String last = "";
    for (ShardTarget target : plan.shards()) {
      if (!target.shard().index().equals(last)) {
        last = target.shard().index();
        writeIndex(out, state.requireIndex(last), access, scope, target.filter());
      }
    }
    out.end().end();
  }

  private static void writeNode(JsonOut out, NodeInfo node) {
    out.object(node.id())
        .field("name", node.name())
        .field("ephemeral_id", Long.toHexString(node.incarnation()))
        .field("external_id", node.name())
        .field("transport_address", node.transportAddress())
        .field("version", RootApi.API_VERSION)
        .field("min_index_version", RootApi.INDEX_VERSION)
        .field("max_index_version", RootApi.INDEX_VERSION);
    out.name("roles").any(node.roles().stream().sorted().map(Role::label).toList());
    out.name("attributes").any(node.attributes()).end();
  }

  private static void writeIndex(
      JsonOut out, IndexMetadata index, Access access, Scope scope, @Nullable JsonNode filter) {
    out.object(index.name());
    List<String> aliases =
        IndexResolver.aliases(index, access).keySet().stream()
            .filter(alias -> Wildcards.matchesAny(scope.indices(), alias))
            .toList();
    if (!aliases.isEmpty()) {
      out.name("aliases").any(aliases);
    }
    if (filter != null) {
      out.name("filter").tree(filter);
    }
    out.end();
  }
}
