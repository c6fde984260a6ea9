package io.gannet.search;

import io.gannet.cluster.Cluster;
import io.gannet.common.JsonOut;
import io.gannet.common.Pool;
import io.gannet.common.ShardId;
import io.gannet.search.node.RequestCache;
import io.gannet.shard.execution.CacheUse;
import io.gannet.shard.execution.FilterCache;
import io.gannet.task.Task;
import io.gannet.transport.Action;
import io.gannet.transport.Transport;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Reports on and clears the request and filter caches of any node. */
public final class ClusterCaches {
  public static final String REQUESTS = "request_cache";
  public static final String FILTERS = "query_cache";
  public static final List<String> METRICS = List.of(FILTERS, REQUESTS);

  private static final Action<Clear, Figures> VISIT =
      new Action<>("indices.caches", Clear.class, Figures.class);

  private final Transport transport;

  /** The shards whose entries are to leave each cache. */
  public record Clear(Set<ShardId> requests, Set<ShardId> filters) {
    public static final Clear NOTHING = new Clear(Set.of(), Set.of());
  }

  /** The two caches of one node. */
  public record Figures(Map<ShardId, CacheUse> requests, Map<ShardId, CacheUse> filters) {
    public Map<ShardId, CacheUse> of(String metric) {
      return metric.equals(REQUESTS) ? requests : filters;
    }
  }

  public ClusterCaches(
      Cluster cluster, Transport transport, Pool pool, RequestCache requests, FilterCache filters) {
    this.transport = transport;
    transport.serve(
        VISIT,
        (clear, _) ->
            pool.submit(
                () -> {
                  if (!clear.equals(Clear.NOTHING)) {
                    requests.clear(clear.requests);
                    filters.clear(clear.filters);
                  }
                  return new Figures(requests.counters().use(), filters.counters().use());
                }));
    cluster.onChange(
        (_, state) -> {
          Predicate<ShardId> deleted = shard -> state.index(shard) == null;
          requests.counters().forget(deleted);
          filters.counters().forget(deleted);
        });
  }

  /** Clears, and returns the figures after that by node id, less the nodes that did not answer. */
  public CompletableFuture<Map<String, Figures>> visit(
      Collection<String> nodeIds, Clear clear, Task task) {
    return transport.askEach(nodeIds, VISIT, clear, task);
  }

  /** Writes the members of one of the {@link #METRICS}. */
  public static JsonOut write(JsonOut out, String metric, CacheUse use) {
    out.field("memory_size_in_bytes", use.bytes()).field("evictions", use.evictions());
    out.field("hit_count", use.hits()).field("miss_count", use.misses());
    if (metric.equals(FILTERS)) {
      out.field("total_count", use.hits() + use.misses()).field("cache_size", use.entries());
      out.field("cache_count", use.entries() + use.evictions());
    }
    return out;
  }
}
