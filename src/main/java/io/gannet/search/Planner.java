package io.gannet.search;

import io.gannet.cluster.Cluster;
import io.gannet.cluster.routing.Preference;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexResolver;
import io.gannet.cluster.state.SearchTarget;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import io.gannet.search.fanout.Copies;
import io.gannet.search.node.ShardTarget;
import io.gannet.security.Privilege;
import io.gannet.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Turns the scope of a request into shards and their copies. */
final class Planner {
  /** How long a search waits for the shards of a new index or a restarted node to open. */
  private static final Duration OPENING = Duration.ofSeconds(5);

  private static final Duration CATCHING_UP = Duration.ofMillis(500);

  private final Cluster cluster;
  private final String localNodeId;

  /** The copies in the newest state, so that a retry finds a shard that has just moved. */
  private record LiveCopies(Cluster cluster, Preference preference) implements Copies {
    @Override
    public List<String> nodesFor(ShardId shard) {
      ShardRouting routing = cluster.state().shard(shard);
      return routing == null ? List.of() : preference.nodesFor(routing);
    }

    @Override
    public CompletableFuture<?> catchUp(Task task) {
      return task.within(CATCHING_UP, cluster::latest);
    }

    @Override
    public GannetException unavailable(ShardId shard) {
      ShardRouting routing = cluster.state().shard(shard);
      return routing == null
          ? GannetException.indexNotFound(shard.index())
          : preference.unavailable(routing);
    }
  }

  Planner(Cluster cluster, String localNodeId) {
    this.cluster = cluster;
    this.localNodeId = localNodeId;
  }

  /**
   * Plans at once, unless a short wait may save the request from failing.
   *
   * @param patience a limit on such a wait, or null
   */
  CompletableFuture<Plan> plan(Scope scope, @Nullable Duration patience, Task task) {
    ClusterState state = cluster.state();
    if (!state.isBootstrapped()) {
      // A node that has not joined knows no index, and must not answer that there is none.
      return task.within(
              shorter(patience, OPENING),
              joining -> cluster.await(ClusterState::isBootstrapped, joining))
          .exceptionally(
              _ -> {
                throw new GannetException(
                    503, "master_not_discovered_exception", "this node has not joined its cluster");
              })
          .thenCompose(_ -> plan(scope, patience, task));
    }
    List<SearchTarget> targets;
    try {
      targets = resolve(scope, state, task);
    } catch (GannetException missing) {
      if (missing.status() != 404 || state.nodes().size() == 1) {
        throw missing;
      }
      // The index may have been created through another node a moment ago.
      return planAfter(task.within(shorter(patience, CATCHING_UP), cluster::latest), scope, task);
    }
    if (!anyOpening(targets)) {
      return CompletableFuture.completedFuture(plan(scope, targets, state));
    }
    return planAfter(
        task.within(
            shorter(patience, OPENING),
            wait -> cluster.await(next -> !anyOpening(resolve(scope, next, task)), wait)),
        scope,
        task);
  }

  /** Any started copy, in turn. */
  Copies anyCopy() {
    return new LiveCopies(cluster, Preference.of(null, cluster.state(), localNodeId));
  }

  private CompletableFuture<Plan> planAfter(CompletableFuture<?> event, Scope scope, Task task) {
    return event.handle(
        (_, _) -> {
          ClusterState state = cluster.state();
          return plan(scope, resolve(scope, state, task), state);
        });
  }

  private Plan plan(Scope scope, List<SearchTarget> targets, ClusterState state) {
    Preference preference = Preference.of(scope.preference(), state, localNodeId);
    List<ShardTarget> shards = new ArrayList<>();
    for (SearchTarget target : targets) {
      for (ShardRouting shard : target.shards()) {
        if (preference.includes(shard.id().shard())) {
          shards.add(ShardTarget.of(shards.size(), shard.id(), target.filters()));
        }
      }
    }
    return new Plan(shards, new LiveCopies(cluster, preference));
  }

  private static List<SearchTarget> resolve(Scope scope, ClusterState state, Task task) {
    return IndexResolver.forSearch(
        state,
        task.identity().to(Privilege.READ),
        scope.indices(),
        scope.indexOptions(),
        scope.routing());
  }

  private static boolean anyOpening(List<SearchTarget> targets) {
    for (SearchTarget target : targets) {
      for (ShardRouting shard : target.shards()) {
        Copy primary = shard.primary();
        if (primary != null
            && primary.state() == Copy.State.INITIALIZING
            && shard.startedCopies().isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }

  private static Duration shorter(@Nullable Duration first, Duration second) {
    return first != null && first.compareTo(second) < 0 ? first : second;
  }
}
