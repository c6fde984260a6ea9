package io.gannet.shard.execution;

import java.io.IOException;
import java.util.function.DoubleConsumer;
import org.apache.lucene.index.LeafReaderContext;

/** A sort by a number that is worked out for each document, and so must look at all. */
public interface ComputedSort {
  default boolean usesScore() {
    return false;
  }

  /** Binds to a shard, and refuses one whose mapping does not suit. */
  Values on(ShardSearcher shard, SortSpec spec);

  /** The numbers of a shard. */
  interface Values {
    Segment open(LeafReaderContext leaf) throws IOException;
  }

  /** Hands over the numbers of each document, asked in ascending order. */
  interface Segment {
    void read(int doc, float score, DoubleConsumer numbers) throws IOException;

    /** Sets the limit for {@link #isAboveLimit}. It only falls. */
    default void limit(double number) {}

    /** True only if a quick look shows that none of a document's numbers is within the limit. */
    default boolean isAboveLimit(int doc) {
      return false;
    }
  }
}
