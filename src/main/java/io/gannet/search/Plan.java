package io.gannet.search;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexOptions;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.query.Lookup;
import io.gannet.query.QueryParser;
import io.gannet.search.fanout.Copies;
import io.gannet.search.node.ShardTarget;
import io.gannet.security.Access;
import io.gannet.security.Privilege;
import io.gannet.shard.SearchSource;
import io.gannet.shard.execution.Slice;
import io.gannet.task.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The shards of a search, in the order that breaks ties, and where each can be read. */
public record Plan(List<ShardTarget> shards, Copies copies) {
  /** Holds a body to the limits of these indices, and applies its boosts and its slice. */
  public Plan fit(SearchRequest request, boolean scrolls, ClusterState state, Task task) {
    SearchSource source = request.source();
    Slice slice = source.query().slice();
    Map<String, Float> boosts =
        boosts(source, request.scope().indexOptions(), state, task.identity().to(Privilege.READ));
    boolean unchanged = slice == null && boosts.isEmpty();
    List<ShardTarget> fitted = unchanged ? shards : new ArrayList<>(shards.size());
    IndexMetadata index = null;
    for (ShardTarget target : shards) {
      if (index == null || !index.name().equals(target.shard().index())) {
        // The shards of an index that has just been deleted stay in the plan, and fail.
        index = state.index(target.shard());
        if (index != null) {
          state.checkReadable(index);
          SearchLimits.check(source, scrolls, index.settings());
        }
      }
      if (unchanged) {
        continue;
      }
      float boost = boosts.getOrDefault(target.shard().index(), 1f);
      int shardCount = index == null ? 1 : index.numberOfShards();
      int shard = target.shard().shard();
      if (slice == null || index == null) {
        fitted.add(target.with(boost, null));
      } else if (slice.max() <= shardCount) {
        if (shard % slice.max() == slice.id()) {
          fitted.add(target.with(boost, null));
        }
      } else if (slice.id() % shardCount == shard) {
        int parts = Math.ceilDiv(slice.max() - shard, shardCount);
        fitted.add(
            target.with(boost, parts == 1 ? null : slice.with(slice.id() / shardCount, parts)));
      }
    }
    return new Plan(fitted, copies);
  }

  /** The documents that the filters of its aliases take terms from. */
  List<Lookup> lookups() {
    List<Lookup> lookups = new ArrayList<>();
    JsonNode parsed = null;
    for (ShardTarget target : shards) {
      if (target.filter() != null && !target.filter().equals(parsed)) {
        parsed = target.filter();
        QueryParser parser = new QueryParser();
        parser.parse(parsed);
        lookups.addAll(parser.lookups());
      }
    }
    return lookups;
  }

  /** The first entry of {@code indices_boost} that names an index decides its boost. */
  private static Map<String, Float> boosts(
      SearchSource source, IndexOptions options, ClusterState state, Access access) {
    if (source.indicesBoost().isEmpty()) {
      return Map.of();
    }
    Map<String, Float> boosts = new HashMap<>();
    for (SearchSource.IndexBoost entry : source.indicesBoost()) {
      for (IndexMetadata index :
          IndexResolver.indices(state, access, List.of(entry.pattern()), options)) {
        boosts.putIfAbsent(index.name(), entry.boost());
      }
    }
    return boosts;
  }
}
