package io.gannet.cluster.allocation;

import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.ShardRouting;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Makes the most of the copies that a shard already has. Nothing here copies a whole shard. */
final class Repair {
  private Repair() {}

  static void restore(Layout layout, Slot slot) {
    if (isWhole(slot)) {
      return;
    }
    revive(layout, slot);
    elect(layout, slot);
    revive(layout, slot);
    if (slot.shard.hasStartedPrimary()) {
      finishRelocations(layout, slot);
      dropSurplus(layout, slot);
    }
  }

  /** Names a primary if there is none. Only an in-sync copy will do, unless the shard is new. */
  static void elect(Layout layout, Slot slot) {
    ShardRouting shard = slot.shard;
    if (shard.primaryId() == null) {
      shard.copies().stream()
          .filter(copy -> !copy.isOffline())
          .filter(copy -> shard.isNew() || shard.inSync().contains(copy.id()))
          .min(fitnessToLead(layout, slot))
          .ifPresent(copy -> layout.update(slot, shard.withPrimary(copy)));
    }
  }

  /** Asks the primary to hand over if its node is stopping or its relocation has caught up. */
  static void chooseSuccessor(Layout layout, Slot slot) {
    ShardRouting shard = slot.shard;
    Copy primary = shard.primary();
    Copy current = shard.copy(shard.successorId());
    if (primary == null || !primary.isStarted() || canSucceed(layout, current)) {
      return;
    }
    Copy successor = shard.replacementOf(primary);
    if (!canSucceed(layout, successor)) {
      successor =
          layout.host(primary).isLive()
              ? null
              : shard.copies().stream()
                  .filter(copy -> canSucceed(layout, copy))
                  .min(fitnessToLead(layout, slot))
                  .orElse(null);
    }
    if (successor != null || current != null) {
      layout.update(slot, shard.withSuccessor(successor == null ? null : successor.id()));
    }
  }

  /** True if the shard has exactly its copies, all started, and none is moving. */
  static boolean isWhole(Slot slot) {
    return slot.isAtRest() && slot.shard.copies().size() == slot.index.wantedCopies();
  }

  private static boolean canSucceed(Layout layout, @Nullable Copy copy) {
    return copy != null && copy.isStarted() && layout.host(copy).isLive();
  }

  private static Comparator<Copy> fitnessToLead(Layout layout, Slot slot) {
    return Comparator.comparing((Copy copy) -> !copy.isStarted())
        .thenComparing(copy -> !layout.host(copy).isLive())
        .thenComparingInt(Copy::failures)
        .thenComparingInt(copy -> slot.index.primaries[layout.host(copy).ordinal])
        .thenComparingInt(copy -> layout.host(copy).primaries);
  }

  /** Gives offline copies back to their nodes. A stale one needs a primary to catch up with. */
  private static void revive(Layout layout, Slot slot) {
    for (Copy copy : slot.shard.copies()) {
      if (!copy.isOffline()) {
        continue;
      }
      ShardRouting shard = slot.shard;
      Host host = layout.host(copy);
      if (shard.isNew() && !host.member.isPresent()) {
        layout.update(slot, shard.without(copy));
      } else if (host.isLive()
          && host.member.node().holdsData()
          && (shard.isNew() || shard.primaryId() != null || shard.inSync().contains(copy.id()))
          && (copy.failures() == 0
              || layout.nowMillis >= Waits.endMillis(layout.state, slot.index.metadata, copy))) {
        layout.update(slot, shard.with(copy.initializing()));
      }
    }
  }

  private static void finishRelocations(Layout layout, Slot slot) {
    for (Copy target : slot.shard.copies()) {
      Copy source = slot.shard.copy(target.replaces());
      if (source != null && target.isStarted() && !slot.shard.isPrimary(source)) {
        layout.update(slot, slot.shard.without(source));
      }
    }
  }

  /** An offline copy is kept until the shard is whole without it: its node may still return. */
  private static void dropSurplus(Layout layout, Slot slot) {
    int wanted = slot.index.wantedCopies();
    while (true) {
      ShardRouting shard = slot.shard;
      var online =
          shard.copies().stream().filter(c -> !c.isOffline() && c.replaces() == null).toList();
      if (online.size() <= wanted) {
        if (online.stream().filter(Copy::isStarted).count() == wanted) {
          shard.copies().stream()
              .filter(Copy::isOffline)
              .forEach(copy -> layout.update(slot, slot.shard.without(copy)));
        }
        return;
      }
      // The primary can be a relocation's target, but then its source is a replica.
      Copy surplus =
          online.stream()
              .filter(copy -> !shard.isPrimary(copy))
              .max(dispensability(layout, slot))
              .orElseThrow();
      layout.update(slot, shard.without(surplus));
    }
  }

  private static Comparator<Copy> dispensability(Layout layout, Slot slot) {
    return Comparator.comparing((Copy copy) -> !copy.isStarted())
        .thenComparingInt(Copy::failures)
        .thenComparing(copy -> !copy.isStarted() && copy.attempt() == 1)
        .thenComparing(copy -> Rules.againstStaying(slot, layout.host(copy)) != null)
        .thenComparingLong(copy -> Rules.cost(layout, slot, layout.host(copy), copy));
  }
}
