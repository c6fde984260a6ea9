package io.gannet.cluster.state;

import io.gannet.common.GannetException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the copies of a shard report about themselves and each other. */
final class ShardChanges {
  private static final int MAX_REASON_LENGTH = 1000;

  private ShardChanges() {}

  static ClusterState apply(ClusterState state, Command.ShardCommand command, long nowMillis) {
    ShardRouting shard = state.shard(command.shard());
    if (shard == null) {
      throw GannetException.indexNotFound(command.shard().index());
    }
    // A primary that was taken away with none to follow it is as deposed as one in an old term.
    Copy primary = shard.primary();
    if (shard.term() != command.term() || primary == null) {
      throw new GannetException(
          409,
          Command.ShardCommand.STALE_TERM,
          "term [" + command.term() + "] of " + shard.id() + " has ended");
    }
    ShardRouting changed =
        switch (command) {
          case Command.SwapPrimary swap ->
              swap.successorId().equals(shard.successorId())
                  ? promote(shard, swap.successorId())
                  : shard;
          case Command.StartCopy start -> start(shard, primary, start);
          case Command.FailCopy fail -> fail(state, shard, fail, nowMillis);
        };
    return changed.equals(shard) ? state : state.withShards(List.of(changed));
  }

  static ClusterState forcePrimary(ClusterState state, Command.ForcePrimary force, long nowMillis) {
    ShardRouting shard = state.shard(force.shard());
    NodeInfo node = state.node(force.nodeId());
    if (shard == null) {
      throw GannetException.indexNotFound(force.shard().index());
    } else if (shard.hasStartedPrimary()) {
      throw GannetException.illegalArgument("primary " + shard.id() + " is already assigned");
    } else if (node == null || !node.holdsData()) {
      throw GannetException.illegalArgument("[" + force.nodeId() + "] is not a live data node");
    }
    Copy stale = shard.copyOn(node.id());
    if (force.empty()) {
      Copy copy = Copy.fresh(Ids.next(Ids.generator(state, nowMillis)), node.id(), null);
      shard =
          new ShardRouting(shard.id(), shard.term() + 1, List.of(copy), copy.id(), Set.of(), null);
    } else if (stale == null) {
      throw GannetException.illegalArgument(
          "node [" + node.name() + "] holds no copy of " + shard.id());
    } else {
      // The other copies may hold writes that this one never had, so they are rebuilt from it.
      Copy copy = stale.replacingNothing().initializing();
      shard =
          new ShardRouting(
              shard.id(), shard.term() + 1, List.of(copy), copy.id(), Set.of(copy.id()), null);
    }
    return state.withShards(List.of(shard));
  }

  private static ShardRouting promote(ShardRouting shard, String copyId) {
    Copy copy = shard.copy(copyId);
    return copy == null ? shard : shard.withPrimary(copy);
  }

  private static ShardRouting start(ShardRouting shard, Copy primary, Command.StartCopy start) {
    Copy copy = shard.copy(start.copyId());
    if (copy == null
        || copy.state() != Copy.State.INITIALIZING
        || copy.attempt() != start.attempt()) {
      return shard;
    }
    Set<String> inSync = new HashSet<>(shard.inSync());
    inSync.add(copy.id());
    // A replica's report can overtake its primary's own, which it implies.
    inSync.add(primary.id());
    return shard.with(copy.started()).withInSync(inSync);
  }

  private static ShardRouting fail(
      ClusterState state, ShardRouting shard, Command.FailCopy fail, long nowMillis) {
    Copy copy = shard.copy(fail.copyId());
    if (copy == null) {
      return shard;
    }
    boolean inSync = shard.inSync().contains(copy.id());
    if (!inSync && (copy.isOffline() || copy.attempt() != fail.attempt())) {
      return shard;
    }
    boolean leavesSet = inSync && mayLeaveSet(shard, copy, fail.discard());
    ShardRouting next = leavesSet ? shard.outOfSync(copy) : shard;
    if (copy.isOffline()) {
      return next;
    }
    String reason = fail.reason().substring(0, Math.min(fail.reason().length(), MAX_REASON_LENGTH));
    Copy.Outage outage = new Copy.Outage(nowMillis, copy.failures() + 1, reason);
    if (!fail.discard() || next.inSync().contains(copy.id())) {
      return next.offline(copy, outage);
    }
    String id = Ids.next(Ids.generator(state, nowMillis));
    return next.without(copy)
        .with(new Copy(id, copy.nodeId(), Copy.State.OFFLINE, 0, null, outage));
  }

  /**
   * A failed copy still has every acknowledged write unless it is damaged. So it stays in the set
   * when no other copy is at work and could acknowledge more, as it may be the first to recover.
   */
  private static boolean mayLeaveSet(ShardRouting shard, Copy failed, boolean damaged) {
    for (Copy other : shard.copies()) {
      if (!other.equals(failed)
          && shard.inSync().contains(other.id())
          && (damaged || !other.isOffline())) {
        return true;
      }
    }
    return false;
  }
}
