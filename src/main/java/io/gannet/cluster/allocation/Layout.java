package io.gannet.cluster.allocation;

import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.Ids;
import io.gannet.cluster.state.Member;
import io.gannet.cluster.state.ShardRouting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The working copy of a state during one plan: every shard, and running counts for every node. */
final class Layout {
  final ClusterState state;
  final long nowMillis;

  /** Every member, present or not, in order of name. */
  final List<Host> hosts = new ArrayList<>();

  final List<IndexLayout> indices = new ArrayList<>();
  final List<Slot> slots = new ArrayList<>();
  final boolean hasZones;
  int relocations;

  private final Map<String, Host> hostsById = new HashMap<>();
  private final RandomGenerator random;

  Layout(ClusterState state, long nowMillis) {
    this.state = state;
    this.nowMillis = nowMillis;
    this.random = Ids.generator(state, nowMillis);
    List<Member> members = new ArrayList<>(state.members().values());
    members.sort(
        Comparator.comparing((Member m) -> m.node().name()).thenComparing(m -> m.node().id()));
    for (Member member : members) {
      Host host = new Host(member, hosts.size(), state.settings());
      hosts.add(host);
      hostsById.put(host.id(), host);
    }
    this.hasZones = hosts.stream().anyMatch(host -> !host.zone.isEmpty());
    for (int i = 0; i < state.indices().size(); i++) {
      IndexLayout index = new IndexLayout(state.indices().get(i), hosts.size());
      for (ShardRouting shard : state.routing().get(i)) {
        Slot slot = new Slot(index, shard);
        index.slots.add(slot);
        slots.add(slot);
        count(slot, 1);
      }
      indices.add(index);
    }
  }

  Host host(Copy copy) {
    return Objects.requireNonNull(hostsById.get(copy.nodeId()));
  }

  void update(Slot slot, ShardRouting shard) {
    count(slot, -1);
    slot.shard = shard;
    count(slot, 1);
  }

  /** Starts a new copy on a host, in place of {@code source} if there is one. */
  Copy addCopy(Slot slot, Host host, @Nullable Copy source) {
    Copy copy = Copy.fresh(Ids.next(random), host.id(), source == null ? null : source.id());
    update(slot, slot.shard.with(copy));
    return copy;
  }

  /** Counts a copy that has to wait for its host, so that the next ones choose other hosts. */
  void reserve(Slot slot, Host host) {
    host.copies++;
    slot.index.copies[host.ordinal]++;
  }

  ClusterState toState() {
    List<ShardRouting> changed = new ArrayList<>();
    for (Slot slot : slots) {
      if (!slot.shard.equals(slot.original)) {
        changed.add(slot.shard);
      }
    }
    return changed.isEmpty() ? state : state.withShards(changed);
  }

  private void count(Slot slot, int sign) {
    ShardRouting shard = slot.shard;
    Copy primary = shard.primary();
    for (Copy copy : shard.copies()) {
      Host host = host(copy);
      if (shard.replacementOf(copy) == null) {
        host.copies += sign;
        slot.index.copies[host.ordinal] += sign;
      }
      if (copy.replaces() != null) {
        relocations += sign;
      }
      if (primary != null && isCopiedWhole(shard, copy)) {
        host.incomingRecoveries += sign;
        host(primary).outgoingRecoveries += sign;
      }
    }
    if (primary != null) {
      Copy heir = shard.copy(shard.successorId());
      heir = heir != null ? heir : shard.replacementOf(primary);
      Host host = host(heir != null ? heir : primary);
      host.primaries += sign;
      slot.index.primaries[host.ordinal] += sign;
    }
  }

  /** Only these recoveries are throttled: a new shard is empty, and a returning copy has files. */
  private static boolean isCopiedWhole(ShardRouting shard, Copy copy) {
    return copy.state() == Copy.State.INITIALIZING && copy.attempt() == 1 && !shard.isNew();
  }
}
