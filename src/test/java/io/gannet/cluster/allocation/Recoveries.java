package io.gannet.cluster.allocation;

import io.gannet.cluster.state.Command;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.ShardRouting;
import java.util.ArrayList;
import java.util.List;

/** Stands in for data nodes on which every recovery and swap succeeds. */
public final class Recoveries {
  private Recoveries() {}

  /** What the primaries would report next. */
  public static List<Command> reports(List<ShardRouting> shards) {
    List<Command> reports = new ArrayList<>();
    for (ShardRouting shard : shards) {
      if (shard.successorId() != null) {
        reports.add(new Command.SwapPrimary(shard.id(), shard.term(), shard.successorId()));
        continue;
      }
      for (Copy copy : shard.copies()) {
        if (copy.state() == Copy.State.INITIALIZING
            && (shard.isPrimary(copy) || shard.hasStartedPrimary())) {
          reports.add(new Command.StartCopy(shard.id(), shard.term(), copy.id(), copy.attempt()));
        }
      }
    }
    return reports;
  }
}
