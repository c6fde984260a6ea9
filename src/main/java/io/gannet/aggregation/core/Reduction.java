package io.gannet.aggregation.core;

import io.gannet.common.GannetException;
import io.gannet.task.Task;

/** The limits on one merge or finish: memory, cancellation and the buckets of an answer. */
public final class Reduction implements AutoCloseable {
  private static final int BUCKET_BYTES = 256;
  private static final long CHARGE_STEP = 64 << 10;

  private final Task task;
  private final int maxBuckets;
  private long buckets;
  private long used;
  private long charged;
  private long spliced;

  public Reduction(Task task, int maxBuckets) {
    this.task = task;
    this.maxBuckets = maxBuckets;
  }

  /** Accounts for buckets that a merge is about to make. */
  public void merging(long count) {
    charge(count * BUCKET_BYTES / 2);
  }

  /** Accounts for buckets of the answer that are about to be made. */
  public void answering(long count) {
    requireRoomFor(count);
    buckets += count;
    charge(count * BUCKET_BYTES);
  }

  /** Notes finished JSON that the answer will hold a copy of. */
  public void splicing(int bytes) {
    spliced += bytes;
  }

  public int splicedBytes() {
    return Math.clamp(spliced, 0, Integer.MAX_VALUE);
  }

  public void requireRoomFor(long count) {
    if (count > maxBuckets - buckets) {
      throw tooManyBuckets(maxBuckets);
    }
  }

  public static GannetException tooManyBuckets(int maxBuckets) {
    return new GannetException(
            400,
            "too_many_buckets_exception",
            "Trying to create too many buckets. Must be less than or equal to: ["
                + maxBuckets
                + "] but this number of buckets was exceeded. This limit can be set by changing"
                + " the [search.max_buckets] cluster level setting.")
        .with("max_buckets", maxBuckets);
  }

  public void checkpoint() {
    task.check();
  }

  /** Also checks for cancellation, since all long work here allocates. */
  public void charge(long bytes) {
    used += bytes;
    if (used > charged) {
      task.check();
      long more = Math.max(CHARGE_STEP, used - charged);
      task.charge(more, AggregationContext.PURPOSE);
      charged += more;
    }
  }

  @Override
  public void close() {
    task.release(charged);
  }
}
