package io.gannet.common;

import org.apache.lucene.util.BitUtil;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;

/** The lines of an NDJSON body, as slices. CRLF, blank lines and no final newline are all fine. */
public final class Lines {
  public static final BytesRef BYTE_ORDER_MARK = new BytesRef("\ufeff");

  private static final long ONES = 0x0101010101010101L;

  private final byte[] bytes;
  private final int end;
  private int position;
  private int number;

  public Lines(BytesRef body) {
    bytes = body.bytes;
    position = body.offset;
    end = body.offset + body.length;
  }

  /** The next line that is not blank, without trailing white space, or null at the end. */
  public @Nullable BytesRef next() {
    while (position < end) {
      int start = position;
      int stop = newlineFrom(start);
      // Files that were joined each keep their byte-order mark.
      if (bytes[start] < 0
          && StringHelper.startsWith(new BytesRef(bytes, start, stop - start), BYTE_ORDER_MARK)) {
        start += BYTE_ORDER_MARK.length;
      }
      position = stop + 1;
      number++;
      while (stop > start
          && (bytes[stop - 1] == '\r' || bytes[stop - 1] == ' ' || bytes[stop - 1] == '\t')) {
        stop--;
      }
      if (stop > start) {
        return new BytesRef(bytes, start, stop - start);
      }
    }
    return null;
  }

  /** Makes the line last returned the next one again. */
  public void unread(BytesRef line) {
    position = line.offset;
    number--;
  }

  /** The number of the line last returned, from 1. */
  public int number() {
    return number;
  }

  private int newlineFrom(int start) {
    int at = start;
    // Eight bytes at a time: the subtraction borrows from the top bit only of a zero byte.
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = (long) BitUtil.VH_LE_LONG.get(bytes, at) ^ (ONES * '\n');
      if (((word - ONES) & ~word & (ONES << 7)) != 0) {
        break;
      }
    }
    while (at < end && bytes[at] != '\n') {
      at++;
    }
    return at;
  }
}
