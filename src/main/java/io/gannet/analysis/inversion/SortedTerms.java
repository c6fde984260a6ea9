package io.gannet.analysis.inversion;

import org.apache.lucene.util.BytesRef;

/** The terms of a {@link TermTable}, copied out in order. An ordinal is a place in that order. */
public final class SortedTerms {
  private final byte[] bytes;
  private final int[] starts;

  /** The ordinal of each term, by its number in the table. */
  final int[] ordinals;

  SortedTerms(byte[] unsorted, int[] unsortedStarts, int size) {
    int[] ids = new TermSorter(unsorted, unsortedStarts, size).sort();
    bytes = new byte[unsortedStarts[size]];
    starts = new int[size + 1];
    ordinals = new int[size];
    for (int ordinal = 0; ordinal < size; ordinal++) {
      int id = ids[ordinal];
      int length = unsortedStarts[id + 1] - unsortedStarts[id];
      System.arraycopy(unsorted, unsortedStarts[id], bytes, starts[ordinal], length);
      starts[ordinal + 1] = starts[ordinal] + length;
      ordinals[id] = ordinal;
    }
  }

  public int size() {
    return ordinals.length;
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
