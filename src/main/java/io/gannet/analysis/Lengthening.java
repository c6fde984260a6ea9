package io.gannet.analysis;

import io.gannet.common.GannetException;
import java.io.IOException;
import java.io.Reader;
import java.util.function.LongConsumer;
import org.apache.lucene.analysis.CharFilter;

/** Bounds how far the character filters of an analyzer, all together, may lengthen one value. */
final class Lengthening {
  private static final long MOST_TIMES = 8;
  private static final long FREE_CHARACTERS = 1_000_000;

  private long given;

  /** Wraps the value itself. */
  Reader original(Reader value) {
    return counted(value, read -> given = read);
  }

  /** Wraps what a filter makes of it. */
  Reader bounded(Reader filtered) {
    return counted(
        filtered,
        read -> {
          if (read > FREE_CHARACTERS + MOST_TIMES * given) {
            throw GannetException.illegalArgument(
                "character filters may lengthen a text to [%d] times its length and [%d] characters more"
                    .formatted(MOST_TIMES, FREE_CHARACTERS));
          }
        });
  }

  private static Reader counted(Reader in, LongConsumer readSoFar) {
    return new CharFilter(in) {
      private long total;

      @Override
      public int read(char[] into, int offset, int length) throws IOException {
        int count = input.read(into, offset, length);
        total += Math.max(0, count);
        readSoFar.accept(total);
        return count;
      }

      @Override
      protected int correct(int offset) {
        return offset;
      }
    };
  }
}
