package io.gannet.cluster.allocation;

import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.Member;
import io.gannet.cluster.state.ShardRouting;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Takes the next steps towards a cluster where every shard has its copies, evenly spread. The
 * leader runs it after each round of commands and commits the outcome, so no other node, and no
 * later release, has to reach the same decisions.
 */
public final class Allocator {
  private Allocator() {}

  /** The state with every step taken that can be taken now, or the same instance if none can. */
  public static ClusterState plan(ClusterState state, long nowMillis) {
    Layout layout = new Layout(AutoExpand.apply(state), nowMillis);
    for (Slot slot : layout.slots) {
      Repair.restore(layout, slot);
    }
    for (IndexLayout index : layout.indices) {
      Filler.fill(layout, index);
    }
    for (Slot slot : layout.slots) {
      Mover.evacuate(layout, slot);
      Repair.chooseSuccessor(layout, slot);
    }
    Balancer.balance(layout);
    return updateMembers(layout.toState());
  }

  /** The first moment after the given one when a wait ends, or {@code Long.MAX_VALUE}. */
  public static long nextDeadline(ClusterState state, long afterMillis) {
    long next = Long.MAX_VALUE;
    for (int i = 0; i < state.indices().size(); i++) {
      IndexMetadata index = state.indices().get(i);
      for (ShardRouting shard : state.routing().get(i)) {
        for (Copy copy : shard.copies()) {
          long deadline = copy.isOffline() ? Waits.endMillis(state, index, copy) : Long.MIN_VALUE;
          if (deadline > afterMillis) {
            next = Math.min(next, deadline);
          }
        }
      }
    }
    return next;
  }

  /** Sets and lifts the flood mark, and forgets departed nodes that hold nothing any more. */
  private static ClusterState updateMembers(ClusterState state) {
    Map<String, Member> members = new HashMap<>();
    Set<String> holders = null;
    for (Member member : state.members().values()) {
      if (!member.isPresent()) {
        holders = holders == null ? nodesWithCopies(state) : holders;
        if (!holders.contains(member.node().id())) {
          continue;
        }
      }
      var limit = member.flooded() ? state.settings().highMark() : state.settings().floodMark();
      members.put(member.node().id(), member.withFlooded(limit.isPassedBy(member.disk())));
    }
    return members.equals(state.members()) ? state : state.withMembers(members);
  }

  private static Set<String> nodesWithCopies(ClusterState state) {
    Set<String> nodeIds = new HashSet<>();
    for (List<ShardRouting> shards : state.routing()) {
      for (ShardRouting shard : shards) {
        shard.copies().forEach(copy -> nodeIds.add(copy.nodeId()));
      }
    }
    return nodeIds;
  }
}
