package io.gannet.analysis.inversion;

import java.util.Arrays;

/** Byte strings, numbered from zero as they come. A string may come more than once. */
final class TermList {
  private int[] starts = new int[4];
  private byte[] bytes = new byte[32];
  private int size;

  /** Returns the term's number. */
  int add(byte[] term, int offset, int length) {
    int start = starts[size];
    // A word can be read at any term without running off the end.
    if (length + Long.BYTES > bytes.length - start) {
      bytes = Arrays.copyOf(bytes, Math.addExact(start + length, Math.max(start, Long.BYTES)));
    }
    if (size + 1 == starts.length) {
      starts = Arrays.copyOf(starts, Math.multiplyExact(starts.length, 2));
    }
    System.arraycopy(term, offset, bytes, start, length);
    starts[size + 1] = start + length;
    return size++;
  }

  boolean holds(int number, byte[] term, int offset, int length) {
    return Arrays.equals(bytes, starts[number], starts[number + 1], term, offset, offset + length);
  }

  int size() {
    return size;
  }

  SortedTerms sort() {
    return new SortedTerms(bytes, starts, size);
  }

  long ramBytesUsed() {
    return (long) starts.length * Integer.BYTES + bytes.length;
  }
}
