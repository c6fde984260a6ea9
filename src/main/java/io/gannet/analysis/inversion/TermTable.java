package io.gannet.analysis.inversion;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.lucene.util.BitUtil;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct byte strings from zero. A short string is its own key, and a long one's is a
 * hash, so the strings themselves are read only to confirm a long one that is found.
 */
public final class TermTable {
  public static final int ABSENT = -1;

  /** Unknown to clients, so that they cannot choose terms that collide. */
  private static final long SEED = ThreadLocalRandom.current().nextLong();

  /**
   * Ends the key of a term of eight bytes or more. A shorter one's ends with its length plus one.
   */
  private static final long LONG_TERM = 0xFFL << 56;

  /** Zero where a slot is free. At most half are used. */
  private long[] keys = new long[4];

  private int[] ids = new int[4];

  final TermList terms = new TermList();

  /** Keeps the compiler from dropping the reads of {@link #prefetch}. */
  @SuppressWarnings("UnusedVariable")
  private long prefetched;

  /** The term's number, which is the size before the call if the term is new. */
  public int add(byte[] term, int offset, int length) {
    long key = key(term, offset, length);
    int slot = slotOf(key, term, offset, length);
    return keys[slot] != 0 ? ids[slot] : insert(slot, key, term, offset, length);
  }

  /** The term's number, or {@link #ABSENT}. */
  public int find(BytesRef term) {
    long key = key(term.bytes, term.offset, term.length);
    int slot = slotOf(key, term.bytes, term.offset, term.length);
    return keys[slot] != 0 ? ids[slot] : ABSENT;
  }

  /**
   * Brings the places of terms that will soon be asked for into the processor's cache. These reads
   * wait for memory side by side, which lookups do not, since each branches on what it reads.
   */
  public void prefetch(List<? extends @Nullable BytesRef> soon) {
    if (soon.size() < 2) {
      return;
    }
    int[] slots = new int[soon.size()];
    for (int i = 0; i < slots.length; i++) {
      BytesRef term = soon.get(i);
      slots[i] =
          term == null ? 0 : home(key(term.bytes, term.offset, term.length)) & (keys.length - 1);
    }
    long sum = 0;
    for (int slot : slots) {
      sum += keys[slot];
    }
    prefetched = sum;
  }

  public SortedTerms sort() {
    return terms.sort();
  }

  public long ramBytesUsed() {
    return 3L * keys.length * Integer.BYTES + terms.ramBytesUsed();
  }

  private int slotOf(long key, byte[] term, int offset, int length) {
    int mask = keys.length - 1;
    for (int slot = home(key) & mask; ; slot = (slot + 1) & mask) {
      long found = keys[slot];
      if (found == 0
          || (found == key && (key > 0 || terms.holds(ids[slot], term, offset, length)))) {
        return slot;
      }
    }
  }

  private int insert(int slot, long key, byte[] term, int offset, int length) {
    int id = terms.add(term, offset, length);
    keys[slot] = key;
    ids[slot] = id;
    if (terms.size() * 2 == keys.length) {
      grow();
    }
    return id;
  }

  private void grow() {
    long[] oldKeys = keys;
    int[] oldIds = ids;
    keys = new long[oldKeys.length * 2];
    ids = new int[keys.length];

    int mask = keys.length - 1;
    for (int old = 0; old < oldKeys.length; old++) {
      if (oldKeys[old] != 0) {
        int slot = home(oldKeys[old]) & mask;
        while (keys[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        keys[slot] = oldKeys[old];
        ids[slot] = oldIds[old];
      }
    }
  }

  private static long key(byte[] term, int offset, int length) {
    if (length < Long.BYTES) {
      return word(term, offset, length) | (length + 1L) << 56;
    }
    int last = offset + length - Long.BYTES;
    long hash = mix((SEED * length) ^ (long) BitUtil.VH_LE_LONG.get(term, last));
    for (int at = offset; at < last; at += Long.BYTES) {
      hash = mix(hash ^ (long) BitUtil.VH_LE_LONG.get(term, at));
    }
    return hash | LONG_TERM;
  }

  private static int home(long key) {
    return (int) ((mix(key ^ SEED) * 0xC2B2AE3D27D4EB4FL) >>> Integer.SIZE);
  }

  private static long mix(long value) {
    return (value * 0x9E3779B97F4A7C15L) ^ Math.multiplyHigh(value, 0x9E3779B97F4A7C15L);
  }

  /** Up to seven bytes, the first lowest, and zeros for the rest. */
  public static long word(byte[] bytes, int offset, int length) {
    if (offset <= bytes.length - Long.BYTES) {
      return (long) BitUtil.VH_LE_LONG.get(bytes, offset) & ~(-1L << (length * Byte.SIZE));
    }
    long word = 0;
    for (int i = length - 1; i >= 0; i--) {
      word = word << Byte.SIZE | (bytes[offset + i] & 0xFF);
    }
    return word;
  }
}
