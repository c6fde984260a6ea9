package io.gannet.analysis.inversion;

import java.util.Arrays;
import org.apache.lucene.internal.hppc.IntArrayList;
import org.apache.lucene.util.FixedBitSet;

/**
 * A radix sort of terms. It sorts keys that hold seven bytes of each, and so goes back to the
 * terms, which lie scattered in memory, only where keys are equal.
 */
final class TermSorter {
  private static final int KEY_BYTES = 7;
  private static final int BUCKETS = 256;
  private static final int MOST_INSERTED = 32;

  private final byte[] bytes;
  private final int[] starts;
  private final int[] ids;
  private final long[] keys;
  private final int[] movedIds;
  private final long[] movedKeys;
  private final int[] ends;

  /** The start, end and depth in bytes of each range that is still to be sorted. */
  private final IntArrayList owed = new IntArrayList();

  /** The places in the order whose term equals the one before. */
  final FixedBitSet repeats;

  TermSorter(byte[] bytes, int[] starts, int size) {
    this.bytes = bytes;
    this.starts = starts;
    repeats = new FixedBitSet(size);
    ids = new int[size];
    keys = new long[size];
    movedIds = new int[size];
    movedKeys = new long[size];
    ends = new int[size > MOST_INSERTED ? BUCKETS : 0];
    Arrays.setAll(ids, id -> id);
  }

  /** The terms' numbers, in the order of the terms. */
  int[] sort() {
    load(0, ids.length, 0);
    while (!owed.isEmpty()) {
      sort(owed.removeLast(), owed.removeLast(), owed.removeLast());
    }
    return ids;
  }

  private void sort(int from, int to, int depth) {
    long differences = 0;
    for (int i = from + 1; i < to; i++) {
      differences |= keys[i] ^ keys[from];
    }
    if (differences == 0 && (byte) keys[from] <= KEY_BYTES) {
      repeats.set(from + 1, to);
    } else if (differences == 0) {
      load(from, to, depth + KEY_BYTES);
    } else if (to - from <= MOST_INSERTED) {
      insert(from, to, depth);
    } else {
      int shift = Long.SIZE - Long.numberOfLeadingZeros(differences) - Byte.SIZE;
      distribute(from, to, depth, Math.max(0, shift));
    }
  }

  /** A key ends with how many bytes are left, up to eight, which tells whether the term goes on. */
  private void load(int from, int to, int depth) {
    for (int i = from; i < to; i++) {
      int start = starts[ids[i]] + depth;
      int left = starts[ids[i] + 1] - start;
      long word = TermTable.word(bytes, start, Math.min(left, KEY_BYTES));
      keys[i] = Long.reverseBytes(word) | Math.min(left, Long.BYTES);
    }
    owe(from, to, depth);
  }

  private void insert(int from, int to, int depth) {
    for (int i = from + 1; i < to; i++) {
      long key = keys[i];
      int id = ids[i];
      int at = i;
      for (; at > from && Long.compareUnsigned(keys[at - 1], key) > 0; at--) {
        keys[at] = keys[at - 1];
        ids[at] = ids[at - 1];
      }
      keys[at] = key;
      ids[at] = id;
    }
    for (int first = from, i = from + 1; i <= to; i++) {
      if (i == to || keys[i] != keys[first]) {
        owe(first, i, depth);
        first = i;
      }
    }
  }

  private void distribute(int from, int to, int depth, int shift) {
    Arrays.fill(ends, 0);
    for (int i = from; i < to; i++) {
      ends[(int) (keys[i] >>> shift) & (BUCKETS - 1)]++;
    }
    for (int bucket = 0, start = from; bucket < BUCKETS; bucket++) {
      int count = ends[bucket];
      ends[bucket] = start;
      owe(start, start + count, depth);
      start += count;
    }
    for (int i = from; i < to; i++) {
      int at = ends[(int) (keys[i] >>> shift) & (BUCKETS - 1)]++;
      movedKeys[at] = keys[i];
      movedIds[at] = ids[i];
    }
    System.arraycopy(movedKeys, from, keys, from, to - from);
    System.arraycopy(movedIds, from, ids, from, to - from);
  }

  private void owe(int from, int to, int depth) {
    if (to - from > 1) {
      owed.add(depth);
      owed.add(to);
      owed.add(from);
    }
  }
}
