package io.gannet.scroll;

import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import io.gannet.scroll.CursorHolder.Pin;
import io.gannet.scroll.CursorHolder.Pinned;
import io.gannet.search.Plan;
import io.gannet.search.ShardCounts;
import io.gannet.search.TimeLimit;
import io.gannet.search.fanout.Copies;
import io.gannet.search.fanout.FanOut;
import io.gannet.search.fanout.Phase;
import io.gannet.search.fanout.ShardFailure;
import io.gannet.search.node.ShardTarget;
import io.gannet.shard.store.CheckpointId;
import io.gannet.task.Task;
import io.gannet.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Pins one checkpoint of each shard, on two copies where there are two.
 *
 * <p>A replica opens a checkpoint a moment after its primary, so two copies may pin different ones.
 * Both then pin again, keeping what they have, until they share one.
 */
final class Pinning implements Phase<ShardTarget, Pinned> {
  /** After this long a shard makes do with one copy. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private static final Duration PAUSE = Duration.ofMillis(10);

  private final String id;
  private final Plan plan;
  private final Cursor.@Nullable Scroll scroll;
  private final Set<String> names;
  private final Transport transport;
  private final Task task;
  private final Set<String> asked = ConcurrentHashMap.newKeySet();

  /** For each shard, what each node has pinned; the first node is the preferred one. */
  private final Map<ShardId, Map<String, NavigableSet<CheckpointId>>> pins = new HashMap<>();

  private record Chosen(Copies all, Function<ShardId, List<String>> choice) implements Copies {
    @Override
    public List<String> nodesFor(ShardId shard) {
      return choice.apply(shard);
    }

    @Override
    public GannetException unavailable(ShardId shard) {
      return all.unavailable(shard);
    }
  }

  private record Agreement(CheckpointId checkpoint, List<String> holders) {}

  Pinning(
      String id,
      Plan plan,
      Cursor.@Nullable Scroll scroll,
      Set<String> names,
      Transport transport,
      Task task) {
    this.id = id;
    this.plan = plan;
    this.scroll = scroll;
    this.names = names;
    this.transport = transport;
    this.task = task;
  }

  /** Every node that may have pinned something. */
  Set<String> asked() {
    return asked;
  }

  CompletableFuture<Cursor> run(boolean allowPartial, TimeLimit limit) {
    return FanOut.run(this, plan.shards(), plan.copies(), limit.forPreparing(), task)
        .thenCompose(
            missing -> {
              new ShardCounts(plan.shards().size(), 0, missing).check("open", allowPartial);
              List<ShardTarget> pinned =
                  plan.shards().stream().filter(each -> pins.containsKey(each.shard())).toList();
              Duration left = Objects.requireNonNullElse(limit.forPreparing(), PATIENCE);
              long deadlineNanos =
                  task.clock().nanos() + Math.min(left.toNanos(), PATIENCE.toNanos());
              return pinSecondCopies(pinned, deadlineNanos).thenApply(_ -> cursor(pinned, missing));
            });
  }

  private CompletableFuture<Boolean> pinSecondCopies(List<ShardTarget> shards, long deadlineNanos) {
    List<ShardTarget> open =
        shards.stream().filter(each -> !others(each.shard()).isEmpty()).toList();
    return pin(open, this::others, deadlineNanos)
        .thenCompose(
            failed -> {
              List<ShardTarget> apart = new ArrayList<>(open);
              apart.removeIf(each -> agreement(each.shard()).holders.size() > 1);
              failed.forEach(
                  failure -> apart.removeIf(each -> each.position() == failure.position()));
              if (apart.isEmpty() || task.clock().nanos() - deadlineNanos > 0) {
                return CompletableFuture.completedFuture(apart.isEmpty());
              }
              return task.clock()
                  .after(PAUSE)
                  .thenCompose(_ -> pin(apart, shard -> List.of(first(shard)), deadlineNanos))
                  .thenCompose(_ -> pinSecondCopies(apart, deadlineNanos));
            });
  }

  private CompletableFuture<List<ShardFailure>> pin(
      List<ShardTarget> shards, Function<ShardId, List<String>> nodes, long deadlineNanos) {
    Duration limit = Duration.ofNanos(Math.max(0, deadlineNanos - task.clock().nanos()));
    return FanOut.run(this, shards, new Chosen(plan.copies(), nodes), limit, task);
  }

  @Override
  public CompletableFuture<Pinned> call(String nodeId, List<ShardTarget> shards, Task call) {
    asked.add(nodeId);
    return transport.call(nodeId, CursorHolder.PIN, new Pin(id, scroll != null, shards), call);
  }

  @Override
  public void accept(String nodeId, List<ShardTarget> shards, Pinned reply) {
    for (ShardTarget target : shards) {
      CheckpointId checkpoint = reply.checkpoints().get(target.position());
      if (checkpoint != null) {
        pins.computeIfAbsent(target.shard(), _ -> new LinkedHashMap<>())
            .computeIfAbsent(nodeId, _ -> new TreeSet<>())
            .add(checkpoint);
      }
    }
  }

  private Map<String, NavigableSet<CheckpointId>> pinsOf(ShardId shard) {
    return pins.getOrDefault(shard, Map.of());
  }

  private String first(ShardId shard) {
    return pinsOf(shard).keySet().iterator().next();
  }

  private List<String> others(ShardId shard) {
    return plan.copies().nodesFor(shard).stream().filter(n -> !n.equals(first(shard))).toList();
  }

  /** The newest checkpoint that the first node shares with another, or else its own newest. */
  private Agreement agreement(ShardId shard) {
    String first = first(shard);
    NavigableSet<CheckpointId> own = pinsOf(shard).values().iterator().next();
    for (CheckpointId checkpoint : own.descendingSet()) {
      for (Map.Entry<String, NavigableSet<CheckpointId>> other : pinsOf(shard).entrySet()) {
        if (!other.getKey().equals(first) && other.getValue().contains(checkpoint)) {
          return new Agreement(checkpoint, List.of(first, other.getKey()));
        }
      }
    }
    return new Agreement(own.last(), List.of(first));
  }

  private Cursor cursor(List<ShardTarget> pinned, List<ShardFailure> missing) {
    List<ShardTarget> shards = new ArrayList<>();
    Map<ShardId, List<String>> holders = new HashMap<>();
    for (ShardTarget target : pinned) {
      Agreement agreement = agreement(target.shard());
      shards.add(target.at(agreement.checkpoint));
      holders.put(target.shard(), agreement.holders);
    }
    return new Cursor(id, task.identity().owner(), names, shards, holders, missing, scroll);
  }
}
