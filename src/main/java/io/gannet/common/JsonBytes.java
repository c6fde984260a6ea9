package io.gannet.common;

import org.apache.lucene.util.BitUtil;
import org.apache.lucene.util.BytesRef;

/** What can be told of JSON from its bytes, without parsing it. */
public final class JsonBytes {
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long LOW_BITS = ~HIGH_BITS;
  private static final long COMMAS = 0x0101010101010101L * ',';

  private JsonBytes() {}

  /** About the most heap that parsing takes. A tree of empty objects is forty times its text. */
  public static long treeBytes(BytesRef json) {
    long bytes = 3L * json.length;
    boolean inString = false;
    for (int at = json.offset; at < json.offset + json.length; at++) {
      byte next = json.bytes[at];
      if (next == '"') {
        inString = !inString;
        bytes += 24;
      } else if (inString) {
        at += next == '\\' ? 1 : 0;
      } else {
        bytes +=
            switch (next) {
              case '{' -> 160;
              case '[' -> 96;
              case ':' -> 40;
              case ',' -> 32;
              default -> 0;
            };
      }
    }
    return bytes;
  }

  /** The offset after the valid string whose opening quote is at {@code start}. */
  public static int endOfString(byte[] json, int start) {
    int at = start + 1;
    while (json[at] != '"') {
      at += json[at] == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  /** A quick bound on the number of values: the commas, those in strings included. */
  public static int roughValueCount(BytesRef json) {
    int count = Long.BYTES / 2;
    for (int at = json.offset; at <= json.offset + json.length - Long.BYTES; at += Long.BYTES) {
      long word = (long) BitUtil.VH_LE_LONG.get(json.bytes, at) ^ COMMAS;
      count += Long.bitCount(~(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS));
    }
    return count;
  }

  /**
   * The offset of a character that is written too long or lies beyond Unicode, or -1. Jackson finds
   * every other fault of UTF-8, but decodes these.
   */
  static int firstOverlong(BytesRef json) {
    byte[] bytes = json.bytes;
    int end = json.offset + json.length;
    int at = json.offset;
    while (at <= end - Long.BYTES && ((long) BitUtil.VH_LE_LONG.get(bytes, at) & HIGH_BITS) == 0) {
      at += Long.BYTES;
    }
    for (; at < end - 1; at++) {
      if (bytes[at] < 0 && isOverlong((bytes[at] & 0xFF) << 8 | (bytes[at + 1] & 0xFF))) {
        return at - json.offset;
      }
    }
    return -1;
  }

  private static boolean isOverlong(int pair) {
    return (pair >= 0xC000 && pair < 0xC200)
        || (pair >= 0xE080 && pair < 0xE0A0)
        || (pair >= 0xF080 && pair < 0xF090)
        || (pair >= 0xF490 && pair < 0xF800);
  }
}
