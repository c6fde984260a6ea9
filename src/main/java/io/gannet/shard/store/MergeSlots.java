package io.gannet.shard.store;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.lucene.index.MergePolicy;
import org.apache.lucene.util.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * Limits how many merges run at once on a node. Small ones have slots of their own, so that a long
 * merge of one shard does not let segments pile up in the others.
 *
 * <p>A merge waits on a thread. Once a few small ones do, further writers wait in line with none.
 */
final class MergeSlots {
  private static final long LARGE_BYTES = 64 << 20;
  private static final long ABORT_CHECK_MILLIS = 100;

  private final Semaphore small;
  private final Semaphore large;
  private final int mostSmallThreads;
  private final Set<MergePolicy.OneMerge> smallThreads = new HashSet<>();
  private final SequencedMap<Object, Runnable> line = new LinkedHashMap<>();

  MergeSlots(int cores) {
    small = new Semaphore(cores);
    large = new Semaphore(Math.max(1, cores / 2));
    mostSmallThreads = 2 * cores;
  }

  /** False if the writer may start its merges now. Otherwise {@code start} is run in its turn. */
  synchronized boolean putOff(Object writer, Runnable start) {
    boolean full = smallThreads.size() >= mostSmallThreads;
    if (full) {
      line.putIfAbsent(writer, start);
    }
    return full;
  }

  /** Notes a merge that a new thread is about to {@link #run}. */
  synchronized void expect(MergePolicy.OneMerge merge) {
    if (merge.estimatedMergeBytes < LARGE_BYTES) {
      smallThreads.add(merge);
    }
  }

  private synchronized @Nullable Runnable nextAfter(MergePolicy.OneMerge ended) {
    smallThreads.remove(ended);
    return line.isEmpty() || smallThreads.size() >= mostSmallThreads
        ? null
        : line.pollFirstEntry().getValue();
  }

  /** An aborted merge only cleans up, and needs no slot: closing a shard waits for no other. */
  void run(MergePolicy.OneMerge merge, IORunnable work) throws IOException {
    Semaphore slots = merge.estimatedMergeBytes < LARGE_BYTES ? small : large;
    boolean held = false;
    try {
      while (!held && !merge.isAborted()) {
        held = slots.tryAcquire(ABORT_CHECK_MILLIS, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    try {
      work.run();
    } finally {
      if (held) {
        slots.release();
      }
      for (Runnable start; (start = nextAfter(merge)) != null; ) {
        start.run();
      }
    }
  }
}
