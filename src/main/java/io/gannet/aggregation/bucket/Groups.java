package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.BucketIndex;
import io.gannet.aggregation.core.ValueSource;
import io.gannet.aggregation.core.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Sorts documents into one bucket for each owner and each combination of values from some sources.
 * The buckets of one source are the owners of the next.
 */
final class Groups {
  private final AggregationContext context;
  private final List<ValueSource> sources;
  private final BucketIndex[] indexes;
  private final Block[] blocks;
  private final int[][] numbers;
  private final BucketIndex last;

  /**
   * @param countsOnly true if nothing else keeps state for each bucket
   */
  Groups(AggregationContext context, List<ValueSource> sources, int owners, boolean countsOnly) {
    this.context = context;
    this.sources = sources;
    int depth = sources.size();
    indexes = new BucketIndex[depth];
    blocks = new Block[depth];
    numbers = new int[depth][0];
    for (int i = 0; i < depth; i++) {
      ValueSource source = sources.get(i);
      int above = i == 0 ? owners : indexes[i - 1].bound();
      indexes[i] =
          new BucketIndex(context, above, source.min(), source.max(), countsOnly || i + 1 < depth);
      blocks[i] = new Block();
    }
    last = indexes[depth - 1];
  }

  /** The index of the finished buckets. */
  BucketIndex index() {
    return last;
  }

  /** Counts the rows of a block, and returns them in their buckets. */
  Block add(Block block) throws IOException {
    Block rows = block;
    for (int i = 0; i < indexes.length; i++) {
      Values values = distinctValues(sources.get(i), rows);
      numbers[i] = context.grow(numbers[i], values.size());
      indexes[i].addAll(values, numbers[i]);
      rows = blocks[i].sameDocs(values.rows()).inBuckets(numbers[i], indexes[i].limit());
    }
    return rows;
  }

  /** The rows of a block that was added before, in the same buckets, without counting again. */
  Block find(Block block) throws IOException {
    Block rows = block;
    for (int i = 0; i < indexes.length; i++) {
      Values values = distinctValues(sources.get(i), rows);
      numbers[i] = context.grow(numbers[i], values.size());
      int[] found = numbers[i];
      indexes[i].findAll(values, found);
      rows = blocks[i].sameDocs(values.rows()).inBuckets(found, indexes[i].limit());
    }
    return rows;
  }

  private static Values distinctValues(ValueSource source, Block rows) throws IOException {
    Values values = source.read(rows);
    return source.mayRepeatValues() ? values.distinct() : values;
  }

  /** Counts all of a segment for owner 0 from index statistics, if there are any. */
  boolean addWhole(LeafReaderContext segment) throws IOException {
    return indexes.length == 1
        && sources.getFirst().countAll(segment, (value, count) -> last.add(0, value, count));
  }

  /** An owner's bucket with the values of a bucket of other groups; empty if it is new. */
  int addLike(int owner, Groups other, int bucket) {
    int at = owner;
    for (int i = 0; i < indexes.length; i++) {
      at = indexes[i].add(at, other.value(bucket, i), 0);
    }
    return at;
  }

  /** The value that a bucket has from one source. */
  long value(int bucket, int source) {
    return indexes[source].key(ancestor(bucket, source));
  }

  private int ancestor(int bucket, int source) {
    int at = bucket;
    for (int i = indexes.length - 1; i > source; i--) {
      at = indexes[i].owner(at);
    }
    return at;
  }

  /** Orders buckets by their values, source by source. */
  int compare(int left, int right) {
    int order = 0;
    for (int i = 0; order == 0 && i < indexes.length; i++) {
      order = sources.get(i).compare(value(left, i), value(right, i));
    }
    return order;
  }

  /** A bucket's key: that of its value, or with several sources a list of those. */
  Object key(int bucket) throws IOException {
    if (indexes.length == 1) {
      return charged(sources.getFirst().key(last.key(bucket)));
    }
    List<Object> keys = new ArrayList<>(indexes.length);
    for (int i = 0; i < indexes.length; i++) {
      keys.add(charged(sources.get(i).key(value(bucket, i))));
    }
    return keys;
  }

  private Object charged(Object key) {
    context.chargeResult(key instanceof BytesRef term ? 48 + term.length : 24);
    return key;
  }

  /** Those of the buckets whose first value passes a filter. The array is overwritten. */
  int[] passing(int[] buckets, ValueSource.@Nullable Test filter) throws IOException {
    if (filter == null) {
      return buckets;
    }
    context.checkpoint();
    int count = 0;
    for (int bucket : buckets) {
      if (filter.passes(value(bucket, 0))) {
        buckets[count++] = bucket;
      }
    }
    return Arrays.copyOf(buckets, count);
  }

  /** Whether {@link #bucketsOf} lists buckets in the order of their keys. */
  boolean listsByKey() {
    return indexes.length == 1 && last.isArithmetic() && sources.getFirst().isOrdered();
  }

  /** For each of these owners, its buckets that have documents. */
  int[][] bucketsOf(int[] owners) {
    if (indexes.length == 1 && last.isArithmetic()) {
      int[][] found = new int[owners.length][];
      Arrays.setAll(found, i -> last.usedBy(owners[i]));
      return found;
    }
    var wanted = new BucketIndex(context, 1, Long.MIN_VALUE, Long.MAX_VALUE, true);
    for (int owner : owners) {
      wanted.add(0, owner, 0);
    }
    context.charge(8L * last.limit());
    int[] places = new int[last.limit()];
    int[] sizes = new int[wanted.limit()];
    for (int bucket = 0; bucket < places.length; bucket++) {
      boolean used = last.count(bucket) > 0;
      places[bucket] = used ? wanted.find(0, indexes[0].owner(ancestor(bucket, 0))) : -1;
      if (places[bucket] >= 0) {
        sizes[places[bucket]]++;
      }
    }
    int[][] byPlace = new int[sizes.length][];
    Arrays.setAll(byPlace, place -> new int[sizes[place]]);
    for (int bucket = places.length - 1; bucket >= 0; bucket--) {
      if (places[bucket] >= 0) {
        byPlace[places[bucket]][--sizes[places[bucket]]] = bucket;
      }
    }
    int[][] found = new int[owners.length][];
    Arrays.setAll(found, i -> byPlace[wanted.find(0, owners[i])]);
    return found;
  }
}
