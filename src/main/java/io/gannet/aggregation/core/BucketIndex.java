package io.gannet.aggregation.core;

import java.util.Arrays;

/**
 * Numbers the pairs of an owner and a key, and counts their documents. When few pairs are possible
 * the number is arithmetic; otherwise pairs are numbered as they appear, through a hash table.
 */
public final class BucketIndex {
  private static final int SMALL = 1 << 10;
  private static final int SHARED_LIMIT = 1 << 16;
  private static final int COUNTING_LIMIT = 1 << 21;

  private static final int ALWAYS_WORTH = 1 << 14;

  /**
   * Clearing and scanning this many cells of a table costs as much as hashing one document's
   * values.
   */
  private static final int CELLS_PER_HASHED_ROW = 128;

  private final AggregationContext context;
  private final long minKey;

  /** How many keys each owner has room for, or 0 when pairs are hashed. */
  private final int width;

  private int limit;
  private int[] counts = {};
  private long[] keys = {};
  private int[] owners = {};

  /** Open addressing: a pair's hash, so that few keys are read, over its bucket's number plus 1. */
  private long[] slots = {};

  /**
   * @param countsOnly true if nothing else keeps state for each bucket, so unused ones are cheap
   */
  public BucketIndex(
      AggregationContext context, int owners, long minKey, long maxKey, boolean countsOnly) {
    this.context = context;
    this.minKey = minKey;
    long span = minKey > maxKey ? 0 : maxKey - minKey;
    int most = countsOnly ? COUNTING_LIMIT : SHARED_LIMIT;
    // A list of terms in each document makes many more terms than documents.
    most = Math.clamp((countsOnly ? 16L : 4L) * context.queries().reader().maxDoc(), SMALL, most);
    if (span >= 0
        && span < most
        && (span + 1) * owners <= most
        && isWorthTable(context, (span + 1) * owners)) {
      width = (int) span + 1;
      limit = width * owners;
      counts = context.grow(counts, limit);
    } else {
      width = 0;
      slots = context.grow(slots, 64);
    }
  }

  private static boolean isWorthTable(AggregationContext context, long cells) {
    return cells <= ALWAYS_WORTH || cells <= CELLS_PER_HASHED_ROW * context.expectedMatches();
  }

  /** What the aggregators below may rely on as their number of owners. */
  public int bound() {
    return width > 0 ? limit : Aggregator.MANY;
  }

  /** All buckets so far have lower numbers. */
  public int limit() {
    return limit;
  }

  public int count(int bucket) {
    return bucket < limit ? counts[bucket] : 0;
  }

  public long key(int bucket) {
    return width > 0 ? minKey + (bucket < width ? bucket : bucket % width) : keys[bucket];
  }

  public int owner(int bucket) {
    return width > 0 ? bucket / width : owners[bucket];
  }

  /** Counts documents in a pair's bucket, and returns its number. */
  public int add(int owner, long key, int documents) {
    int bucket = width > 0 ? owner * width + (int) (key - minKey) : insert(owner, key);
    counts[bucket] += documents;
    return bucket;
  }

  /** The number of a pair that has been added, or -1. */
  public int find(int owner, long key) {
    if (width == 0) {
      return hashed(owner, key);
    }
    boolean inside = owner < limit / width && Long.compareUnsigned(key - minKey, width) < 0;
    int bucket = inside ? owner * width + (int) (key - minKey) : -1;
    return bucket >= 0 && counts[bucket] > 0 ? bucket : -1;
  }

  /** Counts each row in the bucket of its owner and value, whose number goes to {@code out}. */
  public void addAll(Values values, int[] out) {
    int size = values.size();
    long[] longs = values.longs();
    Block rows = values.rows();
    if (width == 0) {
      hashAll(longs, rows.buckets(), size, out);
      return;
    }
    int[] all = counts;
    if (rows.onlyBucket() >= 0) {
      long shift = (long) rows.onlyBucket() * width - minKey;
      for (int i = 0; i < size; i++) {
        int bucket = (int) (longs[i] + shift);
        out[i] = bucket;
        all[bucket]++;
      }
    } else {
      int[] rowOwners = rows.buckets();
      for (int i = 0; i < size; i++) {
        int bucket = rowOwners[i] * width + (int) (longs[i] - minKey);
        out[i] = bucket;
        all[bucket]++;
      }
    }
  }

  /** Like {@link #addAll} for rows that have been added before, but counts nothing. */
  public void findAll(Values values, int[] out) {
    long[] longs = values.longs();
    int[] rowOwners = values.rows().buckets();
    for (int i = 0, size = values.size(); i < size; i++) {
      out[i] =
          width > 0
              ? rowOwners[i] * width + (int) (longs[i] - minKey)
              : hashed(rowOwners[i], longs[i]);
    }
  }

  public boolean isArithmetic() {
    return width > 0;
  }

  /** In an arithmetic index, the buckets of an owner that have documents, in order of key. */
  public int[] usedBy(int owner) {
    if (owner >= limit / width) {
      return new int[0];
    }
    int[] used = {};
    int count = 0;
    for (int bucket = owner * width, last = bucket + width; bucket < last; ) {
      int end = Math.min(last, bucket + SMALL);
      used = context.grow(used, count + end - bucket);
      for (; bucket < end; bucket++) {
        used[count] = bucket;
        count += -counts[bucket] >>> 31;
      }
    }
    return count == used.length ? used : Arrays.copyOf(used, count);
  }

  private void hashAll(long[] longs, int[] rowOwners, int size, int[] out) {
    int bucket = -1;
    for (int i = 0; i < size; i++) {
      if (i == 0 || longs[i] != longs[i - 1] || rowOwners[i] != rowOwners[i - 1]) {
        bucket = insert(rowOwners[i], longs[i]);
      }
      out[i] = bucket;
      counts[bucket]++;
    }
  }

  private int insert(int owner, long key) {
    int hash = hash(owner, key);
    int slot = slotOf(hash, owner, key);
    if (slots[slot] != 0) {
      return (int) slots[slot] - 1;
    }
    int bucket = limit++;
    if (limit > counts.length) {
      counts = context.grow(counts, Math.max(32, limit));
      keys = context.grow(keys, counts.length);
      owners = context.grow(owners, counts.length);
    }
    keys[bucket] = key;
    owners[bucket] = owner;
    slots[slot] = (long) hash << 32 | limit;
    if (limit > slots.length / 2) {
      rehash();
    }
    return bucket;
  }

  private void rehash() {
    long[] old = slots;
    context.charge(8L * old.length);
    slots = new long[2 * old.length];
    int mask = slots.length - 1;
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = entry;
      }
    }
  }

  private int hashed(int owner, long key) {
    return (int) slots[slotOf(hash(owner, key), owner, key)] - 1;
  }

  private static int hash(int owner, long key) {
    return (int)
        (((key ^ (key >>> 32)) * 0x9E3779B97F4A7C15L + owner * 0xC2B2AE3D27D4EB4FL) >>> 33);
  }

  private int slotOf(int hash, int owner, long key) {
    int mask = slots.length - 1;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      long entry = slots[slot];
      int bucket = (int) entry - 1;
      if (entry == 0 || (entry >>> 32 == hash && keys[bucket] == key && owners[bucket] == owner)) {
        return slot;
      }
    }
  }
}
