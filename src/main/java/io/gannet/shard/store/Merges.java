package io.gannet.shard.store;

import java.io.IOException;
import org.apache.lucene.index.ConcurrentMergeScheduler;
import org.apache.lucene.index.MergePolicy;
import org.apache.lucene.index.MergeTrigger;

/** Runs the merges of one writer, each on a thread of its own and in one of the node's slots. */
final class Merges extends ConcurrentMergeScheduler {
  /** Writes to the shard wait once so many of its merges are owed. */
  private static final int MOST_OWED = 6;

  private final MergeSlots slots;
  private final Runnable merged;

  Merges(MergeSlots slots, Runnable merged) {
    this.slots = slots;
    this.merged = merged;
    // With fewer threads Lucene would pause a merge that holds a slot for one that waits for it.
    setMaxMergesAndThreads(MOST_OWED, MOST_OWED);
  }

  @Override
  public synchronized void merge(MergeSource source, MergeTrigger trigger) throws IOException {
    if (mergeThreadCount() > 0
        || !source.hasPendingMerges()
        || !slots.putOff(this, () -> resume(source))) {
      super.merge(source, trigger);
    }
  }

  private synchronized void resume(MergeSource source) {
    try {
      // With a thread of its own, the writer starts its next merge when that one ends.
      if (mergeThreadCount() == 0) {
        super.merge(source, MergeTrigger.MERGE_FINISHED);
      }
    } catch (IOException | IllegalStateException closed) {
      // The writer's next checkpoint reports why.
    }
  }

  @Override
  protected synchronized MergeThread getMergeThread(MergeSource source, MergePolicy.OneMerge merge)
      throws IOException {
    MergeThread thread = super.getMergeThread(source, merge);
    slots.expect(merge);
    return thread;
  }

  @Override
  protected void doMerge(MergeSource source, MergePolicy.OneMerge merge) throws IOException {
    try {
      slots.run(merge, () -> super.doMerge(source, merge));
    } finally {
      merged.run();
    }
  }

  @Override
  protected void handleMergeException(Throwable failure) {
    // The writer has closed itself, and the checkpoint that `merged` asks for reports why.
  }
}
