package io.gannet.shard.store;

import io.gannet.cluster.state.IndexMetadata;
import io.gannet.common.MemoryBudget;
import io.gannet.shard.store.ShardStore.LogRecord;
import io.gannet.shard.store.ShardStore.Position;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * A primary's end of the log. A batch takes its place here after it is indexed, so a slow batch
 * holds up no quick one, and the writer always has every record that the log has.
 */
final class Journal {
  private static final long NO_MAPPING = -1;

  /** The log at one moment, with the deletes in it since the cut before. */
  record Cut(Position covered, @Nullable TombstoneTable deletes) {}

  private final Log log;
  private final MemoryBudget budget;
  private final AtomicLong nextSeqNo = new AtomicLong();
  private @Nullable TombstoneTable deletes;
  private long charged;
  private long loggedMappingVersion = NO_MAPPING;
  private volatile boolean broken;

  Journal(Log log, MemoryBudget budget) {
    this.budget = budget;
    this.log = log;
  }

  long nextSeqNo() {
    return nextSeqNo.get();
  }

  /** Returns the first of so many sequence numbers. */
  long takeSeqNos(int count) {
    return nextSeqNo.getAndAdd(count);
  }

  void skipSeqNosBelow(long seqNo) {
    nextSeqNo.accumulateAndGet(seqNo, Math::max);
  }

  /** Appends a record, and runs {@code logged} before any cut can cover it. */
  synchronized LogRecord append(
      BatchRecord.Builder record, List<LoggedWrite> deleted, IndexMetadata index, Runnable logged)
      throws IOException {
    checkWhole();
    boolean sameMapping = index.mappingVersion() == loggedMappingVersion;
    BytesRef mapping = sameMapping ? null : new BytesRef(index.mappingSource());
    LogRecord built = record.build(log.end().number() + 1, mapping);
    log.append(built);
    loggedMappingVersion = index.mappingVersion();
    for (LoggedWrite delete : deleted) {
      noteDelete(delete);
    }
    logged.run();
    return built;
  }

  synchronized void noteDelete(LoggedWrite delete) throws IOException {
    if (deletes == null) {
      deletes = new TombstoneTable();
    }
    deletes.put(
        Envelope.keyOf(delete.envelope()), delete.stamp().version(), delete.deletedAtMillis());
    charge(deletes.ramBytesUsed());
  }

  private void charge(long bytes) {
    if (bytes != charged) {
      budget.force(bytes - charged);
      charged = bytes;
    }
  }

  synchronized void close() {
    charge(0);
  }

  synchronized Cut cut() {
    var cut = new Cut(log.end(), deletes);
    deletes = null;
    charge(0);
    // Replay starts just after a cut, so the next record must carry its mapping.
    loggedMappingVersion = NO_MAPPING;
    return cut;
  }

  long lastRecord() {
    return log.end().number();
  }

  /** Notes that the writer may hold a batch that the log lacks. Nothing of it may be published. */
  void markBroken() {
    broken = true;
  }

  void checkWhole() throws IOException {
    if (broken) {
      throw new IOException("an earlier write failed halfway");
    }
  }
}
