package io.gannet.aggregation.core;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;

/**
 * Collects one aggregation in one shard, for all the buckets of its parent at once. Those are its
 * owners, and each row of a block names one.
 */
public interface Aggregator {
  /** Stands for a number of buckets that is large or not known. */
  int MANY = Integer.MAX_VALUE;

  /** An owner that never has documents. */
  int NO_BUCKET = Integer.MAX_VALUE - 1;

  void collect(Block block) throws IOException;

  /**
   * Offers all the live documents of a segment to owner 0.
   *
   * @return true if index statistics were enough, so that no block of that segment is wanted
   */
  default boolean collectWhole(LeafReaderContext segment) throws IOException {
    return false;
  }

  /**
   * The result for each of these owners, including ones that had no documents. Bucket aggregators
   * are asked once; metrics may be asked again.
   */
  Partial[] build(int[] owners) throws IOException;

  /** The aggregators below a single-bucket one, which share its owners. */
  default Aggregators children() {
    throw new IllegalStateException("not a single-bucket aggregator");
  }

  /** The documents that a single-bucket aggregator has counted for an owner. */
  default long docCount(int owner) {
    throw new IllegalStateException("not a single-bucket aggregator");
  }
}
