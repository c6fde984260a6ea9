package io.gannet.cluster.allocation;

import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.ShardRouting;

/** A shard during one plan. Change it through {@link Layout#update}, which keeps the counts. */
final class Slot {
  final IndexLayout index;
  final ShardRouting original;
  ShardRouting shard;

  Slot(IndexLayout index, ShardRouting shard) {
    this.index = index;
    this.original = shard;
    this.shard = shard;
  }

  /** True if the shard has a primary, and each of its copies serves and is not moving. */
  boolean isAtRest() {
    for (Copy copy : shard.copies()) {
      if (!copy.isStarted() || copy.replaces() != null) {
        return false;
      }
    }
    return shard.primaryId() != null;
  }
}
