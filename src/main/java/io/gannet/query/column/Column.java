package io.gannet.query.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values of one field for one page of a segment: raw doc values for numbers, segment ordinals
 * for keywords. Documents are numbered from the start of the page. The least and greatest value of
 * every zone of 128 documents let a reader take or skip a zone without looking inside it.
 */
public final class Column {
  public static final int PAGE_SHIFT = 16;
  public static final int PAGE_SIZE = 1 << PAGE_SHIFT;
  public static final int ZONE_SHIFT = 7;

  private static final int[] NO_INTS = {};

  /** Where each document's values begin; null when every document has exactly one. */
  private final int @Nullable [] starts;

  /** Values less {@link #base}, used whenever they fit: half the memory to scan. */
  private final int[] narrow;

  private final long @Nullable [] wide;
  private final long base;
  private final long[] zoneMin;
  private final long[] zoneMax;
  private final long min;
  private final long max;
  private final boolean multiValued;

  /** Takes {@code values[starts[doc]..starts[doc + 1])} for each document, or one each if null. */
  Column(int docs, long[] values, int @Nullable [] starts, boolean multiValued) {
    int count = starts == null ? docs : starts[docs];
    this.starts = count == docs && !multiValued ? null : starts;
    this.multiValued = multiValued;
    int zones = ((docs - 1) >> ZONE_SHIFT) + 1;
    zoneMin = new long[zones];
    zoneMax = new long[zones];
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int zone = 0; zone < zones; zone++) {
      long low = Long.MAX_VALUE;
      long high = Long.MIN_VALUE;
      int end = start(Math.min(docs, (zone + 1) << ZONE_SHIFT));
      for (int i = start(zone << ZONE_SHIFT); i < end; i++) {
        low = Math.min(low, values[i]);
        high = Math.max(high, values[i]);
      }
      zoneMin[zone] = low;
      zoneMax[zone] = high;
      least = Math.min(least, low);
      greatest = Math.max(greatest, high);
    }
    min = least;
    max = greatest;
    if (count == 0 || Long.compareUnsigned(max - min, 0xFFFF_FFFFL) <= 0) {
      // Ordinals and most counts fit as they are, and are then copied without arithmetic.
      base = min >= Integer.MIN_VALUE && max <= Integer.MAX_VALUE ? 0 : min - Integer.MIN_VALUE;
      narrow = new int[count];
      for (int i = 0; i < count; i++) {
        narrow[i] = (int) (values[i] - base);
      }
      wide = null;
    } else {
      base = 0;
      narrow = NO_INTS;
      wide = values.length == count ? values : Arrays.copyOf(values, count);
    }
  }

  /** Whether every document has exactly one value, so that a document's number is its index. */
  public boolean isDense() {
    return starts == null;
  }

  public boolean isMultiValued() {
    return multiValued;
  }

  /** The index of a document's first value. Its values ascend and end at {@code start(doc + 1)}. */
  public int start(int doc) {
    return starts == null ? doc : starts[doc];
  }

  public long value(int index) {
    return wide == null ? base + narrow[index] : wide[index];
  }

  /** The least value of the page; greater than {@link #max()} if it has none. */
  public long min() {
    return min;
  }

  public long max() {
    return max;
  }

  /** The least value of a zone; greater than {@link #zoneMax} if it has none. */
  public long zoneMin(int zone) {
    return zoneMin[zone];
  }

  public long zoneMax(int zone) {
    return zoneMax[zone];
  }

  public boolean hasBetween(int doc, long from, long to) {
    for (int i = start(doc), end = start(doc + 1); i < end; i++) {
      if (value(i) >= from) {
        return value(i) <= to;
      }
    }
    return false;
  }

  /** A bit for each of up to 64 documents with a value in a range that overlaps the page's. */
  long between(int firstDoc, int count, long from, long to) {
    if (starts == null) {
      return valuesBetween(firstDoc, count, from, to);
    }
    long docs = 0;
    if (multiValued) {
      for (int i = 0; i < count; i++) {
        docs |= hasBetween(firstDoc + i, from, to) ? 1L << i : 0;
      }
      return docs;
    }
    for (int i = 0; i < count; i++) {
      docs |= (long) (starts[firstDoc + i + 1] - starts[firstDoc + i]) << i;
    }
    return Long.expand(valuesBetween(starts[firstDoc], Long.bitCount(docs), from, to), docs);
  }

  private long valuesBetween(int first, int count, long from, long to) {
    long outside = 0;
    if (wide != null) {
      // One unsigned comparison, by its borrow, so that there is no branch to mispredict.
      long span = to - from;
      for (int i = 0; i < count; i++) {
        long offset = wide[first + i] - from;
        outside |= ((~span & offset) | (~(span ^ offset) & (span - offset))) >>> 63 << i;
      }
    } else {
      long low = Math.max(from, min) - base;
      long high = Math.min(to, max) - base;
      for (int i = 0; i < count; i++) {
        long value = narrow[first + i];
        outside |= ((value - low) | (high - value)) >>> 63 << i;
      }
    }
    return ~outside & (-1L >>> -count);
  }

  /** Copies {@code count} values, starting at index {@code from}. */
  public void copy(int from, int count, long[] out) {
    if (wide != null) {
      System.arraycopy(wide, from, out, 0, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      out[i] = base + narrow[from + i];
    }
  }

  /** Copies the values at the first {@code count} of the given indexes. */
  public void gather(int[] indexes, int count, long[] out) {
    long[] all = wide;
    if (all != null) {
      for (int i = 0; i < count; i++) {
        out[i] = all[indexes[i]];
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      out[i] = base + narrow[indexes[i]];
    }
  }

  long bytes() {
    return 128
        + 16L * zoneMin.length
        + 4L * narrow.length
        + (wide == null ? 0 : 8L * wide.length)
        + (starts == null ? 0 : 4L * starts.length);
  }
}
