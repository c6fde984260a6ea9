package io.gannet.analysis.inversion;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.lucene.util.BitUtil;
import org.apache.lucene.util.BytesRef;

/**
 * Numbers distinct byte strings from zero. A slot holds a hash beside its number, so a miss reads
 * no string, and neither does growing.
 */
public final class TermTable {
  public static final int ABSENT = -1;

  /** Unknown to clients, so that they cannot choose terms that collide. */
  private static final long SEED = ThreadLocalRandom.current().nextLong();

  /** A hash in the high half and the number plus one in the low, or zero. At most half are used. */
  private long[] slots = new long[4];

  private int[] starts = new int[3];
  private byte[] bytes = new byte[32];
  private int size;

  public int size() {
    return size;
  }

  /** The term's number, which is the size before the call if the term is new. */
  public int add(byte[] term, int offset, int length) {
    int hash = hash(term, offset, length);
    int slot = slotOf(hash, term, offset, length);
    int id = (int) slots[slot] - 1;
    return id != ABSENT ? id : insert(slot, hash, term, offset, length);
  }

  /** The term's number, or {@link #ABSENT}. */
  public int find(BytesRef term) {
    int hash = hash(term.bytes, term.offset, term.length);
    return (int) slots[slotOf(hash, term.bytes, term.offset, term.length)] - 1;
  }

  public SortedTerms sort() {
    return new SortedTerms(bytes, starts, size);
  }

  public long ramBytesUsed() {
    return (long) slots.length * Long.BYTES + (long) starts.length * Integer.BYTES + bytes.length;
  }

  private int slotOf(int hash, byte[] term, int offset, int length) {
    int mask = slots.length - 1;
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      long entry = slots[slot];
      if (entry == 0
          || ((int) (entry >>> Integer.SIZE) == hash
              && holds((int) entry - 1, term, offset, length))) {
        return slot;
      }
    }
  }

  private boolean holds(int id, byte[] term, int offset, int length) {
    int start = starts[id];
    if (starts[id + 1] - start != length) {
      return false;
    }
    for (int at = 0; at < length; at += Long.BYTES) {
      if (word(bytes, start + at, length - at) != word(term, offset + at, length - at)) {
        return false;
      }
    }
    return true;
  }

  private int insert(int slot, int hash, byte[] term, int offset, int length) {
    int start = starts[size];
    if (length + Long.BYTES > bytes.length - start) {
      bytes = Arrays.copyOf(bytes, Math.addExact(start + length, Math.max(start, Long.BYTES)));
    }
    System.arraycopy(term, offset, bytes, start, length);
    starts[++size] = start + length;
    slots[slot] = (long) hash << Integer.SIZE | size;
    if (size * 2 == slots.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    long[] larger = new long[slots.length * 2];
    int mask = larger.length - 1;
    for (long entry : slots) {
      if (entry != 0) {
        int slot = (int) (entry >>> Integer.SIZE) & mask;
        while (larger[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        larger[slot] = entry;
      }
    }
    starts = Arrays.copyOf(starts, slots.length + 1);
    slots = larger;
  }

  private static int hash(byte[] term, int offset, int length) {
    long hash = SEED * (length + 1L);
    for (int at = 0; at < length; at += Long.BYTES) {
      long mixed = hash ^ word(term, offset + at, length - at);
      hash = (mixed * 0x9E3779B97F4A7C15L) ^ Math.multiplyHigh(mixed, 0x9E3779B97F4A7C15L);
    }
    return (int) ((hash * 0xC2B2AE3D27D4EB4FL) >>> Integer.SIZE);
  }

  /** Up to eight of so many bytes, the first lowest, and zeros for the rest. */
  static long word(byte[] bytes, int offset, int length) {
    if (offset <= bytes.length - Long.BYTES) {
      int half = Math.min(length, Long.BYTES) * Byte.SIZE / 2;
      return (long) BitUtil.VH_LE_LONG.get(bytes, offset) & ~(-1L << half << half);
    }
    long word = 0;
    for (int i = length - 1; i >= 0; i--) {
      word = word << Byte.SIZE | (bytes[offset + i] & 0xFF);
    }
    return word;
  }
}
