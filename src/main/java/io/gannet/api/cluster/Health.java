package io.gannet.api.cluster;

import io.gannet.cluster.allocation.Waits;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.IndexMetadata;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.JsonOut;
import java.util.Collection;
import java.util.Locale;

/**
 * The copies of a shard, an index or the cluster, counted by state.
 *
 * @param relocating copies that are moving, and primaries that are being swapped; both are active
 * @param delayed unassigned copies that wait for their node to return
 */
public record Health(
    Status status,
    int activePrimaries,
    int active,
    int relocating,
    int initializing,
    int unassigned,
    int unassignedPrimaries,
    int delayed) {

  /** From best to worst. */
  public enum Status {
    GREEN,
    YELLOW,
    RED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final Health NOTHING = new Health(Status.GREEN, 0, 0, 0, 0, 0, 0, 0);

  public static Health of(ClusterState state, Collection<IndexMetadata> indices, long nowMillis) {
    Health total = NOTHING;
    for (IndexMetadata index : indices) {
      for (ShardRouting shard : state.shards(index.name())) {
        total = total.plus(of(state, index, shard, nowMillis));
      }
    }
    return total;
  }

  static Health of(ClusterState state, IndexMetadata index, ShardRouting shard, long nowMillis) {
    int active = 0;
    int moving = 0;
    int initializing = 0;
    int delayed = 0;
    for (Copy copy : shard.copies()) {
      if (copy.replaces() != null) {
        moving++;
      } else if (copy.isStarted()) {
        active++;
      } else if (!copy.isOffline()) {
        initializing++;
      } else if (Waits.isDelayed(state, index, copy, nowMillis)) {
        delayed++;
      }
    }
    int wanted = index.wantedCopies();
    int unassigned = Math.max(0, wanted - active - initializing);
    boolean assigned = shard.primaryId() != null;
    Status status;
    if (shard.hasStartedPrimary()) {
      status = active >= wanted ? Status.GREEN : Status.YELLOW;
    } else {
      // Creating an index must not turn the cluster red: there is nothing in it to lose yet.
      status = assigned && shard.isNew() ? Status.YELLOW : Status.RED;
    }
    return new Health(
        status,
        shard.hasStartedPrimary() ? 1 : 0,
        active,
        Math.max(moving, shard.successorId() == null ? 0 : 1),
        initializing,
        unassigned,
        assigned ? 0 : 1,
        Math.min(delayed, unassigned));
  }

  public double activePercent() {
    int total = active + initializing + unassigned;
    return total == 0 ? 100 : 100.0 * active / total;
  }

  /** The counts that a shard, an index and the cluster all show. */
  void writeCounts(JsonOut out) {
    out.field("active_shards", active).field("relocating_shards", relocating);
    out.field("initializing_shards", initializing).field("unassigned_shards", unassigned);
    out.field("unassigned_primary_shards", unassignedPrimaries);
  }

  private Health plus(Health other) {
    return new Health(
        status.compareTo(other.status) >= 0 ? status : other.status,
        activePrimaries + other.activePrimaries,
        active + other.active,
        relocating + other.relocating,
        initializing + other.initializing,
        unassigned + other.unassigned,
        unassignedPrimaries + other.unassignedPrimaries,
        delayed + other.delayed);
  }
}
