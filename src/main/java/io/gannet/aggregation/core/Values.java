package io.gannet.aggregation.core;

import io.gannet.query.column.Column;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The values of a block: one row for each value, so a document has as many rows as it has values,
 * side by side and ascending. Reused like a {@link Block}. Whoever reads them may overwrite them.
 */
public final class Values {
  private final AggregationContext context;
  private final Block own = new Block();
  private Block rows = own;
  private long[] longs = {};
  private int[] docs = {};
  private int[] buckets = {};
  private int[] indexes = {};
  private int[] shifts = {};
  private boolean repeats;
  private int appended;

  public Values(AggregationContext context) {
    this.context = context;
  }

  /** The document and the owning bucket of each value. */
  public Block rows() {
    return rows;
  }

  public int size() {
    return rows.size();
  }

  public long[] longs() {
    return longs;
  }

  /** Whether a document may have several rows in one bucket. */
  public boolean repeats() {
    return repeats;
  }

  /** Whether there is such a row, and it is of this document in this bucket. */
  public boolean belongsTo(int row, int doc, int bucket) {
    return row < size() && rows.doc(row) == doc && rows.buckets()[row] == bucket;
  }

  /** Reads a block's values. A document without any gets {@code missing}, if given. */
  Values read(
      Column column, Block block, @Nullable LongUnaryOperator recode, @Nullable Long missing) {
    if (column.isDense()) {
      readDense(column, block);
    } else if (missing == null && !column.isMultiValued()) {
      readSparse(column, block);
    } else if (missing == null) {
      readPresent(column, block);
    } else {
      return readFilling(column, block, recode, missing);
    }
    for (int i = 0; recode != null && i < size(); i++) {
      longs[i] = recode.applyAsLong(longs[i]);
    }
    return this;
  }

  private void readDense(Column column, Block block) {
    oneForEachRow(block);
    if (block.isRun()) {
      column.copy(block.doc(0), block.size(), longs);
    } else {
      column.gather(block.docs(), block.size(), longs);
    }
  }

  /** Makes these one value for each row of the block, and returns the array to put them in. */
  long[] oneForEachRow(Block block) {
    longs = context.grow(longs, block.size());
    rows = block;
    repeats = false;
    return longs;
  }

  /** Every row is written and only those with a value are counted: no branch to mispredict. */
  private void readSparse(Column column, Block block) {
    int[] blockDocs = block.docs();
    int[] blockBuckets = block.buckets();
    int size = block.size();
    reserve(size);
    indexes = context.grow(indexes, size);
    int count = 0;
    for (int row = 0; row < size; row++) {
      int doc = blockDocs[row];
      int start = column.start(doc);
      docs[count] = doc;
      buckets[count] = blockBuckets[row];
      indexes[count] = start;
      count += column.start(doc + 1) - start;
    }
    column.gather(indexes, count, longs);
    appended = count;
    seal(block, false);
  }

  /**
   * Marks the first value of each row and spreads the marks, since a loop over each document's few
   * values would be mispredicted at every document.
   */
  private void readPresent(Column column, Block block) {
    int[] blockDocs = block.docs();
    int size = block.size();
    long total = 0;
    for (int row = 0; row < size; row++) {
      total += column.start(blockDocs[row] + 1) - column.start(blockDocs[row]);
    }
    int count = Math.toIntExact(total);
    reserve(count + 1);
    indexes = context.grow(indexes, count + 1);
    shifts = Block.room(shifts, size);
    Arrays.fill(indexes, 0, count, 0);
    for (int row = 0, at = 0; row < size; row++) {
      int start = column.start(blockDocs[row]);
      // A row without values is overwritten by the next.
      indexes[at] = row;
      shifts[row] = start - at;
      at += column.start(blockDocs[row] + 1) - start;
    }
    int[] blockBuckets = block.buckets();
    for (int i = 0, row = 0; i < count; i++) {
      row = Math.max(row, indexes[i]);
      docs[i] = blockDocs[row];
      buckets[i] = blockBuckets[row];
      indexes[i] = i + shifts[row];
    }
    column.gather(indexes, count, longs);
    appended = count;
    seal(block, true);
  }

  private Values readFilling(
      Column column, Block block, @Nullable LongUnaryOperator recode, long missing) {
    int[] blockDocs = block.docs();
    int[] blockBuckets = block.buckets();
    clear();
    for (int row = 0; row < block.size(); row++) {
      int doc = blockDocs[row];
      int from = column.start(doc);
      int to = column.start(doc + 1);
      if (from == to) {
        append(doc, blockBuckets[row], missing);
      }
      for (int i = from; i < to; i++) {
        long stored = column.value(i);
        append(doc, blockBuckets[row], recode == null ? stored : recode.applyAsLong(stored));
      }
    }
    return seal(block, column.isMultiValued());
  }

  /** Starts to build these values row by row. */
  public void clear() {
    appended = 0;
  }

  public void append(int doc, int bucket, long value) {
    if (appended >= docs.length || appended >= longs.length) {
      reserve(Math.max(64, appended + 1));
    }
    docs[appended] = doc;
    buckets[appended] = bucket;
    longs[appended++] = value;
  }

  /** Ends the building of values whose documents and buckets were taken from {@code source}. */
  public Values seal(Block source, boolean mayRepeat) {
    rows = own.of(source, docs, buckets, appended);
    repeats = mayRepeat;
    return this;
  }

  /** Leaves one row for each value of a document, so that it is counted once in a bucket. */
  public Values distinct() {
    if (!repeats) {
      return this;
    }
    int size = size();
    reserve(size);
    int[] fromDocs = rows.docs();
    int[] fromBuckets = rows.buckets();
    clear();
    for (int row = 0; row < size; row++) {
      int last = appended - 1;
      if (last < 0
          || longs[last] != longs[row]
          || docs[last] != fromDocs[row]
          || buckets[last] != fromBuckets[row]) {
        append(fromDocs[row], fromBuckets[row], longs[row]);
      }
    }
    return seal(rows, true);
  }

  /** Keeps only the rows whose value is from {@code low} to {@code high}, both included. */
  public Values retainBetween(long low, long high) {
    int size = low > high ? 0 : size();
    reserve(size);
    int[] fromDocs = rows.docs();
    int[] fromBuckets = rows.buckets();
    int count = 0;
    for (int row = 0; row < size; row++) {
      long value = longs[row];
      docs[count] = fromDocs[row];
      buckets[count] = fromBuckets[row];
      longs[count] = value;
      count += 1 - (int) exceeds(value - low, high - low);
    }
    appended = count;
    return seal(rows, repeats);
  }

  /** 1 if the first is the greater as unsigned numbers, else 0; without a branch to mispredict. */
  public static long exceeds(long left, long right) {
    return ((~right & left) | (~(right ^ left) & (right - left))) >>> 63;
  }

  private void reserve(int size) {
    longs = context.grow(longs, size);
    docs = context.grow(docs, size);
    buckets = context.grow(buckets, size);
  }
}
