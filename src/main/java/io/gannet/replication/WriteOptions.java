package io.gannet.replication;

import io.gannet.common.GannetException;
import io.gannet.common.Options;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a write waits for before it is answered.
 *
 * @param activeCopies how many copies must be started before the write is tried: a count, {@link
 *     #ALL_COPIES} or {@link #INDEX_DEFAULT}
 * @param timeout how long to wait for those copies, or for a new primary
 */
public record WriteOptions(
    Refresh refresh, int activeCopies, Duration timeout, Replication replication) {
  public static final int ALL_COPIES = -1;
  public static final int INDEX_DEFAULT = -2;
  public static final WriteOptions DEFAULT =
      new WriteOptions(Refresh.NONE, INDEX_DEFAULT, Duration.ofMinutes(1), Replication.SYNC);
  public static final List<String> PARAMETERS =
      List.of("refresh", "wait_for_active_shards", "timeout", "replication");

  /** Whether the answer waits until searches see the write. */
  public enum Refresh {
    NONE,
    IMMEDIATE,
    WAIT_FOR
  }

  /** Whether the answer waits for every in-sync copy, or only for the primary's disk. */
  public enum Replication {
    SYNC,
    ASYNC
  }

  /** Reads the {@link #PARAMETERS} of a request. */
  public static WriteOptions read(Options parameters) {
    return new WriteOptions(
        refresh(parameters.string("refresh", "false")),
        activeCopies(parameters.string("wait_for_active_shards")),
        parameters.timeout("timeout", DEFAULT.timeout),
        parameters.choice("replication", Replication.SYNC));
  }

  private static Refresh refresh(String value) {
    return switch (value) {
      case "false" -> Refresh.NONE;
      case "", "true" -> Refresh.IMMEDIATE;
      case "wait_for" -> Refresh.WAIT_FOR;
      default ->
          throw GannetException.illegalArgument("Unknown value for refresh: [" + value + "].");
    };
  }

  private static int activeCopies(@Nullable String value) {
    if (value == null) {
      return INDEX_DEFAULT;
    }
    if (value.equals("all")) {
      return ALL_COPIES;
    }
    try {
      int count = Integer.parseInt(value);
      if (count < 0) {
        throw GannetException.illegalArgument("shard count cannot be a negative value");
      }
      return count;
    } catch (NumberFormatException e) {
      throw GannetException.illegalArgument("cannot parse ActiveShardCount[" + value + "]");
    }
  }
}
