package io.gannet.api.index;

import io.gannet.api.Operation;
import io.gannet.api.Request;
import io.gannet.api.Response;
import io.gannet.api.cluster.Admin;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.ShardId;
import io.gannet.search.ClusterCaches;
import io.gannet.security.Privilege;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** {@code _cache/clear}. */
public record CacheApi(Admin admin, ClusterCaches caches) {
  public List<Operation> operations() {
    return List.of(
        admin
            .reading("indices.clear_cache", Privilege.MANAGE, this::clear)
            .at("POST", "/_cache/clear", "/{index}/_cache/clear")
            .taking(IndexOptions.PARAMETERS)
            .taking("request", "query"));
  }

  private CompletableFuture<Response> clear(Request request, ClusterState state) {
    boolean requests = request.parameters().bool("request", false);
    boolean filters = request.parameters().bool("query", false);
    Set<ShardId> shards = new HashSet<>();
    List<String> nodeOfEachCopy = new ArrayList<>();
    int copies = 0;
    for (IndexMetadata index : request.resolve(state, IndexOptions.SEARCH)) {
      for (ShardRouting shard : state.shards(index.name())) {
        shards.add(shard.id());
        shard.startedCopies().forEach(copy -> nodeOfEachCopy.add(copy.nodeId()));
        copies += index.wantedCopies();
      }
    }
    int total = copies;
    // Naming neither cache means both.
    ClusterCaches.Clear clear =
        new ClusterCaches.Clear(
            requests || !filters ? shards : Set.of(), filters || !requests ? shards : Set.of());
    return admin.then(
        caches.visit(Set.copyOf(nodeOfEachCopy), clear, request.task()),
        answers -> {
          long cleared = nodeOfEachCopy.stream().filter(answers::containsKey).count();
          return Response.ok(
              out -> {
                out.object().object("_shards").field("total", total).field("successful", cleared);
                out.field("failed", nodeOfEachCopy.size() - cleared).end().end();
              });
        });
  }
}
