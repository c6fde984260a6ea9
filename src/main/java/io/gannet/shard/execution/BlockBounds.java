package io.gannet.shard.execution;

import io.gannet.task.Task;
import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.index.LeafReaderContext;

/**
 * The best and worst sort key in each block of 128 documents of a segment, missing values and
 * deleted documents included. It costs 28 bytes a block and one scan of the field.
 */
final class BlockBounds {
  static final int SHIFT = 7;
  static final int SIZE = 1 << SHIFT;

  final long[] best;
  final long[] worst;

  /** The blocks by their best key; ties in document order. */
  final int[] order;

  /** One key from each block, sorted. */
  private final long[] sample;

  private final boolean scattered;

  BlockBounds(SortKey key, LeafReaderContext leaf, Task task) throws IOException {
    int maxDoc = leaf.reader().maxDoc();
    int blocks = (maxDoc + SIZE - 1) >> SHIFT;
    best = new long[blocks];
    worst = new long[blocks];
    sample = new long[blocks];
    SortKey.Reader reader = key.open(leaf);
    int[] docs = new int[SIZE];
    float[] scores = new float[SIZE];
    long[] keys = new long[SIZE];
    KeyQueue byBest = new KeyQueue(blocks, 2);
    for (int block = 0; block < blocks; block++) {
      if (block % 512 == 0) {
        task.check();
      }
      int count = Math.min(SIZE, maxDoc - (block << SHIFT));
      for (int i = 0; i < count; i++) {
        docs[i] = (block << SHIFT) + i;
      }
      reader.keys(docs, scores, count, keys);
      long least = Long.MAX_VALUE;
      long greatest = Long.MIN_VALUE;
      for (int i = 0; i < count; i++) {
        least = Math.min(least, keys[i]);
        greatest = Math.max(greatest, keys[i]);
      }
      best[block] = least;
      worst[block] = greatest;
      sample[block] = keys[block % count];
      byBest.offer(new long[] {least, block});
    }
    byBest.sort();
    order = Arrays.stream(byBest.column(1)).mapToInt(block -> (int) block).toArray();
    Arrays.sort(sample);
    int wide = 0;
    for (int block = 0; block < blocks; block++) {
      wide += docsBetween(best[block], worst[block]) > maxDoc / 2 ? 1 : 0;
    }
    scattered = wide > blocks / 2;
  }

  /** Whether most blocks span most keys, as they do unless values follow the order of indexing. */
  boolean isScattered() {
    return scattered;
  }

  /** About how many documents have a key in this range, both ends included. */
  long docsBetween(long from, long to) {
    return (long) ((to == Long.MAX_VALUE ? sample.length : below(to + 1)) - below(from)) << SHIFT;
  }

  /** A key that about this many documents from {@code from} on do not exceed. */
  long keyAfter(long from, long docs) {
    long index = below(from) + (docs >> SHIFT);
    return index < sample.length ? sample[(int) index] : Long.MAX_VALUE;
  }

  private int below(long key) {
    int low = 0;
    for (int high = sample.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (sample[middle] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Whether the best key is in so many blocks that their order tells little. */
  boolean tiesAtTheTop() {
    return best[order[order.length / 4]] == bestOfSegment();
  }

  long bestOfSegment() {
    return best[order[0]];
  }

  long bytes() {
    return 100 + 28L * order.length;
  }
}
