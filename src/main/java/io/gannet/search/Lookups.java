package io.gannet.search;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.state.DocumentTarget;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import io.gannet.query.Lookup;
import io.gannet.replication.Get;
import io.gannet.replication.GetResult;
import io.gannet.replication.ShardClient;
import io.gannet.search.fanout.Copies;
import io.gannet.search.fanout.FanOut;
import io.gannet.search.fanout.Phase;
import io.gannet.search.fanout.ShardFailure;
import io.gannet.security.Privilege;
import io.gannet.shard.store.StoredDocument;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Gets the documents that queries take their terms from, once for all shards. */
final class Lookups implements Phase<Lookups.Wanted, Lookups.Found> {
  record Wanted(int position, ShardId shard, Lookup lookup) implements Phase.Target {}

  record Found(Map<Lookup, List<Object>> values, List<ShardFailure> failures)
      implements Phase.Reply {}

  private final ShardClient client;
  private final Executor pool;
  private final Map<Lookup, List<Object>> values = new HashMap<>();

  private Lookups(ShardClient client, Executor pool) {
    this.client = client;
    this.pool = pool;
  }

  static CompletableFuture<Map<Lookup, List<Object>>> resolve(
      Set<Lookup> lookups,
      Plan plan,
      Cluster cluster,
      Copies copies,
      ShardClient client,
      Executor pool,
      @Nullable Duration limit,
      Task task) {
    List<Wanted> wanted = new ArrayList<>();
    for (Lookup lookup : lookups) {
      String name = lookup.index().equals(Lookup.SEARCHED_INDEX) ? onlyIndex(plan) : lookup.index();
      DocumentTarget target =
          IndexResolver.forGet(cluster.state(), task.identity().to(Privilege.READ), name);
      IndexMetadata index = target.index();
      int shard = index.shardFor(lookup.id(), target.routing(lookup.routing()));
      wanted.add(new Wanted(wanted.size(), index.shardId(shard), lookup));
    }
    Lookups phase = new Lookups(client, pool);
    return FanOut.run(phase, wanted, copies, limit, task)
        .thenApply(
            failures -> {
              if (!failures.isEmpty()) {
                throw failures.getFirst().cause();
              }
              return phase.values;
            });
  }

  private static String onlyIndex(Plan plan) {
    List<String> names =
        plan.shards().stream().map(target -> target.shard().index()).distinct().toList();
    if (names.size() != 1) {
      throw GannetException.illegalArgument(
          "a document in a query needs its [_index] unless exactly one index is searched");
    }
    return names.getFirst();
  }

  @Override
  public CompletableFuture<Found> call(String nodeId, List<Wanted> wanted, Task task) {
    List<Get> gets = wanted.stream().map(one -> new Get(one.shard, one.lookup.id(), true)).toList();
    return client
        .get(nodeId, gets, task)
        .thenApplyAsync(results -> read(nodeId, wanted, results, task), pool);
  }

  private static Found read(
      String nodeId, List<Wanted> wanted, List<GetResult> results, Task task) {
    Found found = new Found(new HashMap<>(), new ArrayList<>());
    for (int i = 0; i < wanted.size(); i++) {
      Wanted one = wanted.get(i);
      GetResult result = results.get(i);
      StoredDocument document = result.document();
      if (result.error() != null) {
        found.failures.add(new ShardFailure(one.position, one.shard, nodeId, result.error()));
      } else {
        found.values.put(
            one.lookup,
            document == null
                ? List.of()
                : one.lookup.valuesIn(task.parseDocument(document.source())));
      }
    }
    return found;
  }

  @Override
  public void accept(String nodeId, List<Wanted> wanted, Found found) {
    values.putAll(found.values);
  }
}
