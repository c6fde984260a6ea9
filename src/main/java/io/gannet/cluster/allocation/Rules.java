package io.gannet.cluster.allocation;

import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexSettings;
import io.gannet.cluster.state.ShardRouting;
import org.jspecify.annotations.Nullable;

/** Where a copy may go, where it may stay, and which of the allowed nodes is best. */
final class Rules {
  private Rules() {}

  /** Why a host cannot take a new copy of a shard, or null if it can. */
  static @Nullable Objection againstPlacing(Layout layout, Slot slot, Host host, boolean primary) {
    IndexSettings settings = slot.index.metadata.settings();
    boolean newPrimary = primary && slot.shard.isNew();
    boolean enabled =
        switch (layout.state.settings().allocation()) {
          case ALL -> true;
          case PRIMARIES -> primary;
          case NEW_PRIMARIES -> newPrimary;
          case NONE -> false;
        };
    if (!host.member.node().holdsData()) {
      return Objection.NOT_A_DATA_NODE;
    } else if (!host.isLive()) {
      return Objection.STOPPING;
    } else if (slot.shard.copyOn(host.id()) != null) {
      return Objection.SAME_SHARD;
    } else if (slot.index.copies[host.ordinal] >= settings.totalShardsPerNode()) {
      return Objection.SHARDS_PER_NODE;
    } else if (!enabled) {
      return Objection.DISABLED;
    }
    Objection objection = againstStaying(slot, host);
    return objection == null && host.aboveLowMark && !newPrimary ? Objection.LOW_MARK : objection;
  }

  /** Why a copy should leave its host, or null if it may stay. */
  static @Nullable Objection againstStaying(Slot slot, Host host) {
    IndexSettings settings = slot.index.metadata.settings();
    if (host.exclusion != null) {
      return Objection.CLUSTER_FILTER;
    } else if (settings.filter().objection(host.member.node()) != null) {
      return Objection.INDEX_FILTER;
    } else if (slot.index.copies[host.ordinal] > settings.totalShardsPerNode()) {
      return Objection.SHARDS_PER_NODE;
    }
    return host.aboveHighMark ? Objection.HIGH_MARK : null;
  }

  /** Whether a recovery from the shard's primary to this host has to wait its turn. */
  static boolean isThrottled(Layout layout, Slot slot, Host host) {
    Copy primary = slot.shard.primary();
    int limit = layout.state.settings().concurrentRecoveries();
    return primary != null
        && !slot.shard.isNew()
        && (host.incomingRecoveries >= limit || layout.host(primary).outgoingRecoveries >= limit);
  }

  /**
   * The allowed host in the zone with the fewest copies of the shard, then with the fewest of the
   * index, then with the fewest of all. Ties go to the first host from a {@link #stride} after the
   * primary's.
   *
   * @param source the copy that would move there, if any
   */
  static @Nullable Host bestHost(Layout layout, Slot slot, @Nullable Copy source) {
    Copy current = slot.shard.primary();
    boolean primary = current == null || current.equals(source);
    int first = current == null ? 0 : layout.host(current).ordinal + stride(layout, slot);
    Host best = null;
    long bestCost = Long.MAX_VALUE;
    for (int i = 0; i < layout.hosts.size(); i++) {
      Host host = layout.hosts.get((first + i) % layout.hosts.size());
      if (againstPlacing(layout, slot, host, primary) == null) {
        long cost = cost(layout, slot, host, source) + (primary ? host.primaries : 0);
        if (cost < bestCost) {
          best = host;
          bestCost = cost;
        }
      }
    }
    return best;
  }

  /**
   * The same for each round of an index's shards, which deals their replicas evenly. It varies
   * between rounds and indices, so that all nodes, and not two neighbours, rebuild a lost one's
   * copies. Half the way round is enough, since pairs work in both directions.
   */
  private static int stride(Layout layout, Slot slot) {
    int hosts = layout.hosts.size();
    int round = slot.shard.id().shard() / hosts;
    return 1
        + Math.floorMod(
            slot.index.metadata.name().hashCode() + round, Math.max(1, (hosts - 1) / 2));
  }

  /** Zone, index and node load in one number, most important first, with room for a tie-break. */
  static long cost(Layout layout, Slot slot, Host host, @Nullable Copy ignored) {
    return ((long) copiesInZone(layout, slot, host.zone, ignored) << 52)
        + ((long) slot.index.copies[host.ordinal] << 40)
        + ((long) host.copies << 20);
  }

  /** How many other copies of the shard a zone will have once the moves under way have ended. */
  static int copiesInZone(Layout layout, Slot slot, String zone, @Nullable Copy ignored) {
    ShardRouting shard = slot.shard;
    int count = 0;
    for (Copy copy : shard.copies()) {
      if (!copy.equals(ignored)
          && layout.host(copy).zone.equals(zone)
          && shard.replacementOf(copy) == null
          && (!copy.isOffline() || Waits.holdsPlace(layout, slot, copy))) {
        count++;
      }
    }
    return count;
  }

  /** Positive if moving a copy to that host spreads its shard better across zones. */
  static int zoneGain(Layout layout, Slot slot, Copy copy, Host target) {
    return copiesInZone(layout, slot, layout.host(copy).zone, copy)
        - copiesInZone(layout, slot, target.zone, copy);
  }
}
