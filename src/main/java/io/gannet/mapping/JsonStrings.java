package io.gannet.mapping;

import java.util.HexFormat;
import org.apache.lucene.util.BitUtil;
import org.apache.lucene.util.UnicodeUtil;

/** Finds the end of a JSON string, checks its UTF-8 and undoes its escapes. */
final class JsonStrings {

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";
  private static final int UNICODE_ESCAPE_BYTES = 6;

  private JsonStrings() {}

  /** The first quote, backslash, control or non-ASCII byte from here on, eight at a time. */
  static int skipPlain(byte[] bytes, int from, int end) {
    int at = from;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = (long) BitUtil.VH_LE_LONG.get(bytes, at);
      // A subtraction borrows into a byte's high bit only at or after a byte that is sought.
      long found =
          (word
                  | (word - ONES * ' ')
                  | ((word ^ (ONES * '"')) - ONES)
                  | ((word ^ (ONES * '\\')) - ONES))
              & HIGH_BITS;
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >> 3);
      }
    }
    while (at < end && bytes[at] >= ' ' && bytes[at] != '"' && bytes[at] != '\\') {
      at++;
    }
    return at;
  }

  /**
   * Reads the string that starts after a quote into {@code target}.
   *
   * @return the closing quote's offset, or the complement of the first bad byte's
   */
  static int read(byte[] bytes, int from, int end, Scalar target) {
    boolean ascii = true;
    boolean escaped = false;
    int at = skipPlain(bytes, from, end);
    while (at == end || bytes[at] != '"') {
      int length =
          at == end
              ? 0
              : bytes[at] == '\\' ? escapeLength(bytes, at, end) : sequenceLength(bytes, at, end);
      if (length == 0) {
        return ~at;
      }
      escaped |= bytes[at] == '\\';
      ascii &= bytes[at] == '\\' && (length == 2 || hex(bytes, at + 2) < 0x80);
      at = skipPlain(bytes, at + length, end);
    }
    if (escaped) {
      byte[] plain = new byte[at - from];
      target.slice(plain, 0, unescape(bytes, from, at, plain), ascii);
    } else {
      target.slice(bytes, from, at - from, ascii);
    }
    return at;
  }

  static String fault(byte[] bytes, int at, int end) {
    if (at == end) {
      return "Unexpected end-of-input: was expecting closing quote for a string value";
    } else if (bytes[at] == '\\') {
      return "Unrecognized character escape";
    }
    return bytes[at] < 0
        ? "Invalid UTF-8 sequence starting with byte 0x" + HexFormat.of().toHexDigits(bytes[at])
        : "Illegal unquoted character (code " + bytes[at] + "): has to be escaped using backslash";
  }

  private static int escapeLength(byte[] bytes, int at, int end) {
    if (at + 1 < end && ESCAPES.indexOf(bytes[at + 1]) >= 0) {
      return 2;
    }
    return at + UNICODE_ESCAPE_BYTES <= end && bytes[at + 1] == 'u' && hex(bytes, at + 2) >= 0
        ? UNICODE_ESCAPE_BYTES
        : 0;
  }

  /** The length of a multi-byte character; 0 if it is cut, overlong, a surrogate or too large. */
  private static int sequenceLength(byte[] bytes, int at, int end) {
    int lead = bytes[at] & 0xFF;
    int length = lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
    if (length == 0 || at + length > end) {
      return 0;
    }
    for (int i = 1; i < length; i++) {
      if ((bytes[at + i] & 0xC0) != 0x80) {
        return 0;
      }
    }
    int second = bytes[at + 1] & 0xFF;
    boolean valid =
        switch (lead) {
          case 0xE0 -> second >= 0xA0;
          case 0xED -> second < 0xA0;
          case 0xF0 -> second >= 0x90;
          case 0xF4 -> second < 0x90;
          default -> true;
        };
    return valid ? length : 0;
  }

  private static int unescape(byte[] bytes, int from, int to, byte[] out) {
    int length = 0;
    int at = from;
    while (at < to) {
      int run = bytes[at] == '\\' ? 0 : skipPlain(bytes, at + 1, to) - at;
      if (run > 0) {
        System.arraycopy(bytes, at, out, length, run);
        length += run;
        at += run;
      } else if (bytes[at + 1] != 'u') {
        out[length++] = (byte) ESCAPED.charAt(ESCAPES.indexOf(bytes[at + 1]));
        at += 2;
      } else {
        // Escapes are taken in runs to keep surrogate pairs whole; a lone half becomes U+FFFD.
        StringBuilder chars = new StringBuilder();
        for (; at < to && bytes[at] == '\\' && bytes[at + 1] == 'u'; at += UNICODE_ESCAPE_BYTES) {
          chars.append((char) hex(bytes, at + 2));
        }
        length = UnicodeUtil.UTF16toUTF8(chars, 0, chars.length(), out, length);
      }
    }
    return length;
  }

  /** Four hexadecimal digits; negative if any is not one. */
  private static int hex(byte[] bytes, int at) {
    int value = 0;
    for (int i = at; i < at + 4; i++) {
      value = value << 4 | (bytes[i] < 0 ? -1 : Character.digit(bytes[i], 16));
    }
    return value;
  }
}
