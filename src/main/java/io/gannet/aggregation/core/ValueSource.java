package io.gannet.aggregation.core;

import io.gannet.query.column.Column;
import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/**
 * The values that one aggregator reads in one shard. Whatever their type, they are handed out as
 * longs that sort as the values do, and that mean the same in every segment.
 */
public interface ValueSource {
  Values read(Block block) throws IOException;

  /** Whether a document can have the same value twice. */
  default boolean mayRepeatValues() {
    return true;
  }

  /**
   * False if the longs are in no order, so that only {@link #compare} and the keys tell it, and
   * {@link #first} cannot be used.
   */
  default boolean isOrdered() {
    return true;
  }

  default int compare(long left, long right) {
    return Long.compare(left, right);
  }

  /** Whether reading is costly and may not give the same twice, so that it should be done once. */
  default boolean isComputed() {
    return false;
  }

  /** How the values are shown. */
  Style style();

  /** No value is less. If it is greater than {@link #max}, there are none. */
  long min();

  long max();

  /** The value as it travels and is compared between shards: a Long, Double or BytesRef. */
  Object key(long value) throws IOException;

  /** For terms: the {@link ColumnCache#hash} of each value, or nothing if they are not at hand. */
  default long[] hashes() throws IOException {
    return new long[0];
  }

  /** The number that a value stands for; it never falls as the value rises. */
  default double toDouble(long value) {
    return (double) value;
  }

  /** Whether {@link #toDouble} is a plain cast. */
  default boolean isPlain() {
    return true;
  }

  /** Converts the values into {@code scratch}, or a larger array, and returns that. */
  default double[] toDoubles(Values values, double[] scratch) {
    int size = values.size();
    long[] longs = values.longs();
    double[] doubles = Block.room(scratch, size);
    if (isPlain()) {
      for (int i = 0; i < size; i++) {
        doubles[i] = (double) longs[i];
      }
    } else {
      for (int i = 0; i < size; i++) {
        doubles[i] = toDouble(longs[i]);
      }
    }
    return doubles;
  }

  /** The page's column, if it holds exactly the values that {@link #read} gives. */
  default @Nullable Column column(Page page) throws IOException {
    return null;
  }

  /** The least and the greatest value of a segment's live documents, if the index knows. */
  default long @Nullable [] bounds(LeafReaderContext segment) throws IOException {
    return null;
  }

  /**
   * Reports how many live documents of a segment have each value, in parts that may be negative.
   *
   * @return false, having reported nothing, if the index does not know
   */
  default boolean countAll(LeafReaderContext segment, Counts counts) throws IOException {
    return false;
  }

  /**
   * How many live documents of a segment have a value from {@code low} to {@code high}, or -1 if
   * the index does not know.
   */
  default int countBetween(LeafReaderContext segment, long low, long high) throws IOException {
    return -1;
  }

  /** The documents with a value in a range, both ends included; null if no index lists them. */
  default @Nullable Query holding(long low, long high) throws IOException {
    return null;
  }

  /** Judges values. */
  interface Test {
    boolean passes(long value) throws IOException;
  }

  /** Takes the number of documents that have a value. */
  interface Counts {
    void add(long value, int documents);
  }

  /**
   * The least value from {@link #min} to {@link #max} that passes a test, or null. Once a value
   * passes, all greater ones must.
   */
  default @Nullable Long first(Test test) throws IOException {
    long low = min();
    long high = max();
    if (low > high || !test.passes(high)) {
      return null;
    }
    while (low < high) {
      long middle = low + ((high - low) >>> 1);
      if (test.passes(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
