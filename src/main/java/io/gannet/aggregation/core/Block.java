package io.gannet.aggregation.core;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows of documents from one page, each with the bucket that it is counted in. Documents are
 * numbered from the start of the page and never descend; one repeats when it is in several buckets.
 * A run of consecutive documents, and a single bucket for all rows, are held without arrays so that
 * aggregators can take the short way.
 *
 * <p>A block is reused: its contents, and arrays read from it, last only for the current call.
 */
public final class Block {
  /** Rows that the top of the tree gets at once: their arrays stay in the processor's cache. */
  public static final int ROWS = 2048;

  private static final int[] NONE = {};

  private @Nullable Page page;
  private int size;
  private int runStart;
  private int @Nullable [] docs;
  private int onlyBucket;
  private int bucketLimit;
  private int @Nullable [] buckets;
  private int[] ownDocs = NONE;
  private int[] ownBuckets = NONE;

  /** Makes this the documents {@code [first, first + size)}, all in bucket 0. */
  public Block run(Page page, int first, int size) {
    this.page = page;
    this.size = size;
    this.runStart = first;
    this.docs = null;
    return inBucket(0);
  }

  /** Makes this the given documents, all in bucket 0. The array is borrowed. */
  public Block of(Page page, int[] docs, int size) {
    run(page, -1, size);
    this.docs = docs;
    return this;
  }

  /** Makes this some rows taken from a block, which may be this one. The arrays are borrowed. */
  public Block of(Block source, int[] docs, int[] buckets, int size) {
    int bucket = source.onlyBucket;
    int limit = source.bucketLimit;
    of(source.page(), docs, size);
    return bucket >= 0 ? inBucket(bucket) : inBuckets(buckets, limit);
  }

  /** Makes this a copy of {@code docs[from, to)}, all in bucket 0. */
  private Block copyOf(Page page, int[] docs, int from, int to) {
    ownDocs = room(ownDocs, to - from);
    System.arraycopy(docs, from, ownDocs, 0, to - from);
    return of(page, ownDocs, to - from);
  }

  /** Makes this the documents of rows {@code [from, to)} of another block, all in bucket 0. */
  public Block slice(Block other, int from, int to) {
    if (other.isRun()) {
      return run(other.page(), other.runStart + from, to - from);
    }
    return from == 0
        ? of(other.page(), other.docs(), to)
        : copyOf(other.page(), other.docs(), from, to);
  }

  /** Makes this the documents of another block, all in bucket 0. */
  public Block sameDocs(Block other) {
    return slice(other, 0, other.size);
  }

  public Block inBucket(int bucket) {
    onlyBucket = bucket;
    bucketLimit = bucket + 1;
    buckets = null;
    return this;
  }

  /** Gives each row its own bucket, a number below {@code limit}. The array is borrowed. */
  public Block inBuckets(int[] buckets, int limit) {
    onlyBucket = -1;
    bucketLimit = limit;
    this.buckets = buckets;
    return this;
  }

  /** Gives the rows the buckets that another block has from its row {@code from} on. */
  public Block inBucketsOf(Block other, int from) {
    if (other.onlyBucket >= 0) {
      return inBucket(other.onlyBucket);
    }
    ownBuckets = room(ownBuckets, size);
    System.arraycopy(other.buckets(), from, ownBuckets, 0, size);
    return inBuckets(ownBuckets, other.bucketLimit);
  }

  public Page page() {
    return Objects.requireNonNull(page);
  }

  public int size() {
    return size;
  }

  /** Whether the documents are consecutive. */
  public boolean isRun() {
    return runStart >= 0;
  }

  public int doc(int row) {
    return runStart >= 0 ? runStart + row : docs()[row];
  }

  public int[] docs() {
    if (docs == null) {
      ownDocs = room(ownDocs, size);
      int[] filled = ownDocs;
      for (int row = 0; row < size; row++) {
        filled[row] = runStart + row;
      }
      docs = filled;
    }
    return docs;
  }

  /** The bucket of all rows, or -1 if they differ. */
  public int onlyBucket() {
    return onlyBucket;
  }

  /** All the buckets of this block have lower numbers. */
  public int bucketLimit() {
    return bucketLimit;
  }

  public int[] buckets() {
    if (buckets == null) {
      ownBuckets = room(ownBuckets, size);
      Arrays.fill(ownBuckets, 0, size, onlyBucket);
      buckets = ownBuckets;
    }
    return buckets;
  }

  /** The first row at or after {@code from} whose document is at least {@code doc}, or the size. */
  public int rowOf(int doc, int from) {
    if (isRun()) {
      return Math.clamp(doc - runStart, from, size);
    }
    int[] all = docs();
    int low = from;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (all[middle] < doc) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Scratch space of at least this size; the old contents are not kept. */
  public static int[] room(int[] array, int size) {
    return array.length >= size ? array : new int[Math.max(size, 2 * array.length)];
  }

  public static double[] room(double[] array, int size) {
    return array.length >= size ? array : new double[Math.max(size, 2 * array.length)];
  }
}
