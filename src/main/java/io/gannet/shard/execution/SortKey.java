package io.gannet.shard.execution;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.JsonOut;
import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DocIdSetIterator;
import org.jspecify.annotations.Nullable;

/**
 * One sort, bound to a shard. Within a segment it gives every document a long, its key, and the
 * least key comes first, so that ranking never looks at types or directions.
 */
interface SortKey {
  SortSpec spec();

  /** A new reader, which must be asked about documents in ascending order. */
  Reader open(LeafReaderContext leaf) throws IOException;

  /** Where a value from anywhere in the shard falls among this segment's keys. */
  long keyOf(LeafReaderContext leaf, SortColumn column, int row) throws IOException;

  /** The values that keys of this segment stand for. It may overwrite the array. */
  SortColumn values(LeafReaderContext leaf, long[] keys) throws IOException;

  /** The same, but they may need the segment until they are {@link SortColumn#detached}. */
  default SortColumn lazyValues(LeafReaderContext leaf, long[] keys) throws IOException {
    return values(leaf, keys);
  }

  /** Reads one value of {@code search_after}. */
  Placed place(JsonNode value);

  void write(JsonOut out, SortColumn column, int row);

  SortColumn.Kind kind();

  /** The documents with a key in this range and perhaps more; null if no index can list them. */
  default @Nullable DocIdSetIterator between(
      ShardSearcher shard, LeafReaderContext leaf, long from, long to) throws IOException {
    return null;
  }

  /**
   * A client's value as the nearest one that this shard can hold.
   *
   * @param offset positive if the column's value comes after the client's, zero if they are equal
   */
  record Placed(SortColumn column, int offset) {}

  /** The keys of one segment. */
  interface Reader {
    long key(int doc, float score) throws IOException;

    /** From now on, a key greater than this one may be given as any other that is greater. */
    default void ignoreBeyond(long key) {}

    default void keys(int[] docs, float[] scores, int count, long[] keys) throws IOException {
      for (int i = 0; i < count; i++) {
        keys[i] = key(docs[i], scores[i]);
      }
    }
  }
}
