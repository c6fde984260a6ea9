package io.gannet.cluster.allocation;

import io.gannet.cluster.state.Copy;

/** Relocates copies that should not be where they are. A copy with nowhere to go stays. */
final class Mover {
  private Mover() {}

  static void evacuate(Layout layout, Slot slot) {
    if (!canMove(slot)) {
      return;
    }
    for (Copy copy : slot.shard.copies()) {
      Host host = layout.host(copy);
      boolean mustLeave = Rules.againstStaying(slot, host) != null;
      if (mustLeave || (layout.hasZones && Rules.copiesInZone(layout, slot, host.zone, copy) > 0)) {
        Host target = Rules.bestHost(layout, slot, copy);
        if (target != null && (mustLeave || Rules.zoneGain(layout, slot, copy, target) > 0)) {
          if (Rules.isThrottled(layout, slot, target)) {
            layout.reserve(slot, target);
          } else {
            layout.addCopy(slot, target, copy);
          }
          return;
        }
      }
    }
  }

  /** A shard makes one move at a time, and only while all its copies serve. */
  static boolean canMove(Slot slot) {
    return slot.isAtRest() && slot.shard.successorId() == null;
  }
}
