package io.gannet.analysis;

import java.lang.Character.UnicodeBlock;
import java.util.Arrays;
import java.util.Set;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The letters of two bytes that the standard analyzer joins into words just as it does a to z. */
public final class PlainLetters {
  /** By code point, its lower case; zero for what is no such letter. */
  private static final char[] LOWER = new char[0x800];

  static {
    Set<UnicodeBlock> blocks =
        Set.of(
            UnicodeBlock.LATIN_1_SUPPLEMENT,
            UnicodeBlock.LATIN_EXTENDED_A,
            UnicodeBlock.LATIN_EXTENDED_B,
            UnicodeBlock.IPA_EXTENSIONS,
            UnicodeBlock.GREEK,
            UnicodeBlock.CYRILLIC,
            UnicodeBlock.CYRILLIC_SUPPLEMENTARY,
            UnicodeBlock.ARMENIAN,
            UnicodeBlock.ARABIC);
    for (char c = 0x80; c < LOWER.length; c++) {
      char lower = Character.toLowerCase(c);
      if (Character.isLetter(c)
          && lower >= 0x80
          && lower < LOWER.length
          && blocks.contains(UnicodeBlock.of(c))) {
        LOWER[c] = lower;
      }
    }
  }

  private PlainLetters() {}

  /**
   * A copy of well-formed UTF-8 that {@link TokenReplay} splits as the standard analyzer would,
   * though with offsets in bytes. Null if it has more than ASCII and such letters, or may have a
   * word so long that it is cut.
   */
  public static @Nullable BytesRef lowered(byte[] utf8, int offset, int length) {
    byte[] text = Arrays.copyOfRange(utf8, offset, offset + length + Long.BYTES);
    for (int at = 0, space = -1; at < length; at++) {
      if (text[at] == ' ') {
        space = at;
      } else if (at - space >= StandardAnalyzer.DEFAULT_MAX_TOKEN_LENGTH) {
        return null;
      } else if (text[at] < 0) {
        char lower =
            (text[at] & 0xE0) == 0xC0 ? LOWER[(text[at] & 0x1F) << 6 | (text[at + 1] & 0x3F)] : 0;
        if (lower == 0) {
          return null;
        }
        text[at] = (byte) (0xC0 | lower >> 6);
        text[++at] = (byte) (0x80 | (lower & 0x3F));
      }
    }
    return new BytesRef(text, 0, length);
  }
}
