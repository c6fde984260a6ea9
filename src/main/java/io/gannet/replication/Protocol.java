package io.gannet.replication;

import io.gannet.common.GannetException;
import io.gannet.common.ShardId;
import io.gannet.shard.store.ShardStore.BatchId;
import io.gannet.shard.store.ShardStore.Checkpoint;
import io.gannet.shard.store.ShardStore.LogRecord;
import io.gannet.shard.store.ShardStore.Position;
import io.gannet.shard.store.ShardStore.SegmentFile;
import io.gannet.shard.store.Write;
import io.gannet.transport.Action;
import io.gannet.transport.CallFailure;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Every message of replication. Any of them may be lost, late or repeated: each names the term it
 * belongs to, is refused in any other, and does no harm when it comes again.
 */
final class Protocol {
  // From a coordinator.
  static final Action<Batch, WriteReply> WRITE =
      new Action<>("shard/write", Batch.class, WriteReply.class);
  static final Action<Gets, GetResults> GET =
      Action.read("shard/get", Gets.class, GetResults.class);
  static final Action<Upkeep, Integer> UPKEEP =
      new Action<>("shard/upkeep", Upkeep.class, Integer.class);
  static final Action<StatsRequest, NodeStats> STATS =
      new Action<>("shard/stats", StatsRequest.class, NodeStats.class);

  // From a primary to a replica. The first two answer with the last record on its disk.
  static final Action<Hello, Long> HELLO = new Action<>("replica/hello", Hello.class, Long.class);
  static final Action<Append, Long> APPEND =
      new Action<>("replica/append", Append.class, Long.class);
  static final Action<Offer, Missing> OFFER =
      new Action<>("replica/offer", Offer.class, Missing.class);
  static final Action<Chunks, Missing> CHUNKS =
      new Action<>("replica/chunks", Chunks.class, Missing.class);
  static final Action<Address, Void> COMMIT =
      new Action<>("replica/commit", Address.class, Void.class);
  static final Action<Address, Void> CONFIRM =
      Action.urgent("replica/confirm", Address.class, Void.class);

  // From a replica to its primary.
  static final Action<Renew, Grant> RENEW =
      Action.urgent("primary/renew", Renew.class, Grant.class);

  private static final String NOT_READY = "illegal_index_shard_state_exception";

  private Protocol() {}

  /**
   * Writes for one shard.
   *
   * @param stateVersion the coordinator's: the primary must know at least as much
   * @param resent if so, its client will never be told that a full queue kept it from running
   */
  record Batch(
      ShardId shard,
      long term,
      long stateVersion,
      BatchId id,
      boolean resent,
      List<Write> writes,
      WriteOptions.Refresh refresh,
      WriteOptions.Replication replication) {}

  record Gets(List<Get> gets) {}

  record GetResults(List<GetResult> results) {}

  record Upkeep(ShardId shard, long term, ShardCommand command) {}

  record StatsRequest() {}

  record NodeStats(List<CopyStats> copies) {}

  /** One replica in one term. A copy that starts over has a new attempt, and so a new address. */
  record Address(ShardId shard, long term, String copyId, int attempt) {}

  /** Opens a term: the replica cuts its log back to what it shares with this history. */
  record Hello(Address to, List<Position> history) {}

  /** {@code committed} is the record up to which every in-sync copy has the log. */
  record Append(Address to, List<LogRecord> records, long committed) {}

  /**
   * Asks which files are missing. If none is, the replica installs the checkpoint.
   *
   * @param checkpoint null merely to ask
   * @param serve from now on refreshes wait for this replica, so it may answer searches
   */
  record Offer(
      Address to,
      List<SegmentFile> files,
      @Nullable Checkpoint checkpoint,
      long mappingVersion,
      boolean serve) {}

  record Missing(List<SegmentFile> files) {}

  /** Answered with the files that turned out to have a wrong checksum. */
  record Chunks(Address to, List<Chunk> chunks) {}

  record Chunk(SegmentFile file, long offset, BytesRef bytes) {}

  /** Asks for a lease, to be granted once {@code record} is committed. */
  record Renew(Address from, long record) {}

  /** A lease of so many nanoseconds, counted from when it was asked for. */
  record Grant(long nanos, long committed) {}

  /** A refusal that a retry may get past, here or on another copy. */
  static GannetException notReady(ShardId shard, String why) {
    return new GannetException(503, NOT_READY, shard + " " + why)
        .with("shard", Integer.toString(shard.shard()))
        .with("index", shard.index());
  }

  /** Whether a failure is of the kind that a failover brings, and then ends. */
  static boolean isPassing(GannetException error) {
    return isNotReady(error) || CallFailure.isUnreachable(error);
  }

  static boolean isNotReady(GannetException error) {
    return error.is(NOT_READY) || error.is("node_closed_exception");
  }
}
