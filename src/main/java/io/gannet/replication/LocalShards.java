package io.gannet.replication;

import static java.lang.System.Logger.Level.WARNING;

import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.Clock;
import io.gannet.common.Futures;
import io.gannet.common.ShardId;
import io.gannet.replication.LocalCopy.Goal;
import io.gannet.shard.store.CheckpointId;
import io.gannet.shard.store.ShardReader;
import io.gannet.shard.store.ShardStore;
import io.gannet.shard.store.Shards;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The shard copies on this node, kept in step with the cluster state. */
public final class LocalShards implements Shards {
  private static final System.Logger LOG = System.getLogger(LocalShards.class.getName());
  private static final Duration TICK = Duration.ofMillis(50);

  private final Host host;
  private final String nodeId;
  private final long startNanos;
  private final Map<ShardId, LocalCopy> copies = new ConcurrentHashMap<>();
  private Clock.@Nullable Timer ticks;
  private ClusterState state = ClusterState.EMPTY;
  private boolean stopped;

  public LocalShards(Host host) {
    this.host = host;
    nodeId = host.transport().localNodeId();
    startNanos = host.now();
    host.cluster().onChange((_, current) -> follow(current));
  }

  private synchronized void follow(ClusterState current) {
    if (stopped) {
      return;
    }
    ClusterState before = state;
    state = current;
    if (ticks == null) {
      ticks = host.clock().repeat(TICK, this::tick);
      findLeftovers();
    }
    for (String index : current.indicesChangedSince(before)) {
      for (List<ShardRouting> shards : List.of(before.shards(index), current.shards(index))) {
        for (ShardRouting routing : shards) {
          if (routing.copyOn(nodeId) != null) {
            direct(routing.id(), copy(routing.id()));
          }
        }
      }
    }
    copies.values().removeIf(LocalCopy::isRemoved);
  }

  private LocalCopy copy(ShardId shard) {
    return copies.computeIfAbsent(shard, _ -> new LocalCopy(host, shard, startNanos));
  }

  @SuppressWarnings("ReferenceEquality") // States share whatever has not changed.
  private void direct(ShardId shard, LocalCopy copy) {
    ShardRouting routing = state.shard(shard);
    IndexMetadata index = state.index(shard);
    Copy assigned = routing == null ? null : routing.copyOn(nodeId);
    if (routing == null || index == null || assigned == null) {
      if (!copy.isRemoved()) {
        copy.pursue(new Goal.Remove());
      }
    } else if (!(copy.goal() instanceof Goal.Hold held
        && held.routing() == routing
        && held.index() == index)) {
      copy.pursue(new Goal.Hold(assigned, routing, index));
    }
  }

  /** Copies that were deleted or moved while this node was away. */
  private void findLeftovers() {
    Futures.call(host.background(), host.stores()::list)
        .thenAccept(this::removeUnassigned)
        .exceptionally(
            failure -> {
              LOG.log(WARNING, "cannot list the shard copies on disk", failure);
              return null;
            });
  }

  private synchronized void removeUnassigned(List<ShardId> onDisk) {
    if (!stopped) {
      onDisk.forEach(shard -> direct(shard, copy(shard)));
    }
  }

  /** The one timer behind every refresh interval, commit and deadline of every copy. */
  private void tick() {
    long now = host.now();
    for (LocalCopy copy : copies.values()) {
      Role role = copy.role();
      if (role != null && role.isActive(now)) {
        role.post(() -> role.tick(now));
      }
    }
  }

  @Override
  public ShardReader acquire(ShardId shard) {
    ShardReader reader = searchable(shard).acquire();
    if (reader == null) {
      throw Protocol.notReady(shard, "is not open on this node");
    }
    return reader;
  }

  @Override
  public ShardReader acquire(ShardId shard, CheckpointId checkpoint) {
    LocalCopy copy = copies.get(shard);
    ShardStore store = copy == null ? null : copy.store();
    ShardReader reader = store == null ? null : store.acquire(checkpoint);
    if (reader == null) {
      throw Protocol.notReady(shard, "does not hold that checkpoint on this node");
    }
    return reader;
  }

  @Override
  public void suspect(ShardId shard) {
    LocalCopy copy = copies.get(shard);
    Role role = copy == null ? null : copy.role();
    if (role != null) {
      role.inspection.start();
    }
  }

  private ShardStore searchable(ShardId shard) {
    LocalCopy copy = copies.get(shard);
    ShardStore store = copy == null ? null : copy.store();
    if (copy == null || store == null) {
      throw Protocol.notReady(shard, "is not open on this node");
    }
    if (!copy.isServing()) {
      throw Protocol.notReady(shard, "is still recovering on this node");
    }
    if (!host.cluster().inContact()
        && copy.goal() instanceof Goal.Hold held
        && held.routing().inSync().size() > 1) {
      throw Protocol.notReady(shard, "may be out of date: this node is cut off from the cluster");
    }
    return store;
  }

  /** Throws unless the shard has a role here. */
  Role role(ShardId shard) {
    LocalCopy copy = copies.get(shard);
    Role role = copy == null ? null : copy.role();
    if (role == null) {
      throw Protocol.notReady(shard, "is not open on this node");
    }
    return role;
  }

  List<CopyStats> stats() {
    List<CopyStats> stats = new ArrayList<>();
    copies.forEach(
        (shard, copy) -> {
          ShardStore store = copy.store();
          if (store != null) {
            stats.add(new CopyStats(shard, nodeId, store.stats(), copy.recovery.snapshot()));
          }
        });
    return stats;
  }

  List<Primary> primaries() {
    List<Primary> primaries = new ArrayList<>();
    for (LocalCopy copy : copies.values()) {
      if (copy.role() instanceof Primary primary) {
        primaries.add(primary);
      }
    }
    return primaries;
  }

  /** Commits and closes every copy, and follows the cluster no longer. */
  public synchronized CompletableFuture<?> stop() {
    stopped = true;
    if (ticks != null) {
      ticks.cancel();
    }
    return Futures.all(copies.values().stream().map(LocalCopy::stop).toList());
  }
}
