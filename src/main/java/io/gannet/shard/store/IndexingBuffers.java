package io.gannet.shard.store;

import io.gannet.common.MemoryBudget;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.util.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * One allowance for the documents that all writers of a node hold in memory. A busy shard may use
 * it all; when it runs out, the thread that noticed writes out the fullest buffer, which also slows
 * that thread's client.
 */
final class IndexingBuffers {
  /** Indexing is no faster with more than this for one writer. */
  static final int MOST_MEGABYTES_PER_WRITER = 256;

  /** Lucene does not count a buffer's objects for each field, which add half to a small one. */
  private static final long MOST_UNCOUNTED_BYTES = 2 << 20;

  /** Nor does it count a buffer at all until it holds this much. */
  private static final long LEAST_COUNTED_BYTES = 16 << 10;

  /** Asking each of a thousand writers whether it is flushing would cost more than a flush. */
  private static final long WORTH_ASKING_BYTES = 1 << 20;

  /**
   * Beyond so many buffers, a small one that is complete does not wait for its refresh. Hundreds
   * that wait outlive the young generation together, which brings on full collections.
   */
  static final int MANY = 64;

  private final MemoryBudget budget;
  private final OpenSegments segments;
  private final Map<IndexWriter, Long> held = new HashMap<>();
  private long total;

  IndexingBuffers(MemoryBudget budget, OpenSegments segments) {
    this.budget = budget;
    this.segments = segments;
  }

  /** Notes what a writer holds now. */
  void update(IndexWriter writer) {
    long bytes;
    try {
      long counted = writer.ramBytesUsed();
      bytes =
          withUncounted(counted == 0 && writer.numRamDocs() > 0 ? LEAST_COUNTED_BYTES : counted);
    } catch (AlreadyClosedException e) {
      bytes = 0;
    }
    synchronized (this) {
      Long before = bytes > 0 && writer.isOpen() ? held.put(writer, bytes) : held.remove(writer);
      long change = held.getOrDefault(writer, 0L) - (before == null ? 0 : before);
      total += change;
      budget.force(change);
    }
  }

  private static long withUncounted(long bytes) {
    return bytes + Math.min(bytes / 2, MOST_UNCOUNTED_BYTES);
  }

  /**
   * Writes out one buffer if the allowance is spent.
   *
   * @param complete whether the caller's own is likely to get nothing more before its refresh
   */
  void relieve(IndexWriter own, boolean complete) throws IOException {
    IndexWriter fullest = complete && isOneOfMany(own) ? own : fullestIfOver();
    if (fullest == null) {
      return;
    }
    try {
      flush(fullest, IndexWriter::flushNextBuffer);
    } catch (IOException | AlreadyClosedException e) {
      // Another shard's writer has closed itself, and that shard learns of it at its next call.
      if (fullest.equals(own)) {
        throw e;
      }
    } finally {
      update(fullest);
    }
  }

  /** Charges as much again as the writer holds, which inverting its text takes while it flushes. */
  <T> T flush(IndexWriter writer, IOFunction<IndexWriter, T> flush) throws IOException {
    long scratch = Math.max(0, writer.ramBytesUsed() - writer.getFlushingBytes());
    budget.force(scratch);
    try {
      return flush.apply(writer);
    } finally {
      budget.release(scratch);
    }
  }

  private synchronized boolean isOneOfMany(IndexWriter writer) {
    return held.size() > MANY
        && held.getOrDefault(writer, Long.MAX_VALUE) < SegmentDrafts.SMALL_BYTES;
  }

  private synchronized @Nullable IndexWriter fullestIfOver() {
    long limit = (budget.limit() - segments.bytes()) / 3;
    if (total <= limit) {
      return null;
    }
    IndexWriter fullest = null;
    long most = 0;
    long draining = 0;
    for (Map.Entry<IndexWriter, Long> entry : held.entrySet()) {
      long flushing =
          entry.getValue() < WORTH_ASKING_BYTES ? 0 : withUncounted(flushingBytes(entry.getKey()));
      draining += flushing;
      if (entry.getValue() - flushing > most) {
        most = entry.getValue() - flushing;
        fullest = entry.getKey();
      }
    }
    // What is already on its way to disk counts for half, or each batch would flush a tiny segment.
    return total - draining / 2 > limit ? fullest : null;
  }

  private static long flushingBytes(IndexWriter writer) {
    try {
      return writer.getFlushingBytes();
    } catch (AlreadyClosedException e) {
      return 0;
    }
  }
}
