package io.gannet.analysis.inversion;

import org.apache.lucene.util.BytesRef;

/** The distinct terms of a list, copied out in order. An ordinal is a place in that order. */
public final class SortedTerms {
  private final byte[] bytes;
  private final int[] starts;

  /** The ordinal of each term, by its number in the list. */
  final int[] ordinals;

  SortedTerms(byte[] unsorted, int[] unsortedStarts, int count) {
    var sorter = new TermSorter(unsorted, unsortedStarts, count);
    int[] ids = sorter.sort();
    bytes = new byte[unsortedStarts[count]];
    starts = new int[count - sorter.repeats.cardinality() + 1];
    ordinals = new int[count];
    // Apart from the copying, so that these scattered reads overlap.
    int[] froms = new int[size()];
    for (int place = 0, ordinal = -1; place < count; place++) {
      int id = ids[place];
      ordinal += sorter.repeats.get(place) ? 0 : 1;
      ordinals[id] = ordinal;
      froms[ordinal] = unsortedStarts[id];
      starts[ordinal + 1] = starts[ordinal] + unsortedStarts[id + 1] - unsortedStarts[id];
    }
    for (int ordinal = 0; ordinal < froms.length; ordinal++) {
      System.arraycopy(
          unsorted, froms[ordinal], bytes, starts[ordinal], starts[ordinal + 1] - starts[ordinal]);
    }
  }

  public int size() {
    return starts.length - 1;
  }

  public long ramBytesUsed() {
    return bytes.length + 2L * Integer.BYTES * starts.length;
  }

  /** Points {@code slice} at a term. */
  public BytesRef get(int ordinal, BytesRef slice) {
    slice.bytes = bytes;
    slice.offset = starts[ordinal];
    slice.length = starts[ordinal + 1] - slice.offset;
    return slice;
  }
}
