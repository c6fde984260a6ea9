package io.gannet.analysis;

import java.util.Arrays;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.util.BitUtil;
import org.apache.lucene.util.BytesRef;

/**
 * The standard analyzer for ASCII and lowered {@link PlainLetters}: Unicode's word boundaries, then
 * lower case. Letters, digits and underscores join; one of {@code .':} joins two letters, and one
 * of {@code .',;} two digits.
 */
final class PlainWords {
  private static final int MAX_LENGTH = StandardAnalyzer.DEFAULT_MAX_TOKEN_LENGTH;
  private static final int LETTER = 1;
  private static final int DIGIT = 2;
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;

  /** Shifted down by this, a byte's class names the kinds of neighbour that it joins. */
  private static final int JOINS = 2;

  private static final byte[] CLASSES = new byte[256];

  static {
    Arrays.fill(CLASSES, (byte) LETTER);
    for (char c = 0; c < 128; c++) {
      int kind = Character.isLetter(c) ? LETTER : Character.isDigit(c) ? DIGIT : 0;
      int joins = (".':".indexOf(c) >= 0 ? LETTER : 0) | (".',;".indexOf(c) >= 0 ? DIGIT : 0);
      CLASSES[c] = (byte) (kind | joins << JOINS);
    }
  }

  private final byte[] word = new byte[MAX_LENGTH + Long.BYTES];
  private final BytesRef term;
  private byte[] text = BytesRef.EMPTY_BYTES;
  private int begin;
  private int end;
  private int position;

  PlainWords(BytesRef term) {
    this.term = term;
  }

  void reset(BytesRef plain) {
    // Not for each word, since storing a reference in an old object costs as much as finding one.
    term.bytes = word;
    term.offset = 0;
    text = plain.bytes;
    begin = plain.offset;
    end = begin + plain.length;
    position = begin;
  }

  void release() {
    text = BytesRef.EMPTY_BYTES;
  }

  /** Where the last word ended, counted from the start of the text. */
  int endOffset() {
    return position - begin;
  }

  /** Points the term at the next word, which lasts until the next call. */
  boolean next() {
    int start = position;
    while (true) {
      start = nextWordByte(start);
      if (start >= end) {
        return false;
      }
      int length = copyWord(start);
      if (word[0] != '_' || hasLetterOrDigit(length)) {
        position = start + length;
        term.length = length;
        return true;
      }
      // Underscores alone are no word, but the tail of a very long run may start one.
      start += length == MAX_LENGTH ? 1 : length;
    }
  }

  private int nextWordByte(int from) {
    for (int at = from; at < end; at += Long.BYTES) {
      long found = wordBytes(eightAt(at));
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    return end;
  }

  /** Takes eight bytes at a time, since a branch for each would be mispredicted at every word. */
  private int copyWord(int start) {
    int limit = Math.min(end, start + MAX_LENGTH);
    int at = start;
    while (true) {
      long eight = eightAt(at);
      BitUtil.VH_LE_LONG.set(word, at - start, eight | between(eight, 'A', 'Z') >>> 2);
      int run = Long.numberOfTrailingZeros(~wordBytes(eight) & HIGH_BITS) / Byte.SIZE;
      at += run;
      if (at < limit && run < Long.BYTES) {
        if (!joins(at, limit)) {
          return at - start;
        }
        at++;
      } else if (at >= limit) {
        return limit - start;
      }
    }
  }

  private boolean joins(int at, int limit) {
    int joined = CLASSES[text[at]] >> JOINS;
    return joined != 0
        && at + 1 < limit
        && (joined & CLASSES[text[at - 1] & 0xFF] & CLASSES[text[at + 1] & 0xFF]) != 0;
  }

  private long eightAt(int at) {
    return at <= text.length - Long.BYTES
        ? (long) BitUtil.VH_LE_LONG.get(text, at)
        : (long) BitUtil.VH_LE_LONG.get(Arrays.copyOfRange(text, at, at + Long.BYTES), 0);
  }

  /** The high bit of each letter, digit and underscore. */
  private static long wordBytes(long eight) {
    return between(eight | (0x20 * ONES), 'a', 'z')
        | between(eight, '0', '9')
        | between(eight, '_', '_')
        | (eight & HIGH_BITS);
  }

  private static long between(long eight, char lowest, char highest) {
    long low = eight & ~HIGH_BITS;
    return (low + (0x80 - lowest) * ONES) & ~((low + (0x7F - highest) * ONES) | eight) & HIGH_BITS;
  }

  private boolean hasLetterOrDigit(int length) {
    for (int i = 1; i < length; i++) {
      if (word[i] != '_') {
        return true;
      }
    }
    return false;
  }
}
