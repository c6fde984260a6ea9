package io.gannet.shard.store;

import io.gannet.common.Account;
import io.gannet.common.JsonBytes;
import io.gannet.common.MemoryBudget;
import org.apache.lucene.util.BytesRef;

/** The heap that a batch takes on its way to the log, beside the request that it came in. */
final class BatchMemory implements Account, AutoCloseable {
  /** Less than this is not worth a visit to the node's shared account. */
  private static final long STEP = 256 << 10;

  /** A value as parsed, and again in its column. */
  private static final long BYTES_PER_VALUE = 32;

  private static final String PURPOSE = "documents being indexed";

  private final MemoryBudget budget;
  private long needed;
  private long charged;

  BatchMemory(MemoryBudget budget) {
    this.budget = budget;
  }

  /** Throws a 429 if there is no room for the document's values and its part of the log record. */
  void chargeIndexing(BytesRef source) {
    charge(2L * source.length + BYTES_PER_VALUE * JsonBytes.roughValueCount(source), PURPOSE);
  }

  /** Throws a 429 if there is no room to hold the document as a tree. */
  void chargeTree(BytesRef source) {
    long tree = JsonBytes.treeBytes(source);
    charge(source.length + tree, PURPOSE);
    // The tree is gone before the next write, which can use what was charged for it.
    release(tree);
  }

  @Override
  public void release(long bytes) {
    needed -= bytes;
  }

  @Override
  public void charge(long bytes, String purpose) {
    long more = needed + bytes - charged;
    if (more >= STEP) {
      // A usual batch always goes ahead, or waiting requests could keep each other from finishing.
      if (needed + bytes <= budget.limit() / 16) {
        budget.force(more);
      } else {
        budget.charge(more, purpose);
      }
      charged += more;
    }
    needed += bytes;
  }

  @Override
  public void close() {
    if (charged > 0) {
      budget.release(charged);
    }
  }
}
