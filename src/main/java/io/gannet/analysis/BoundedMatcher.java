package io.gannet.analysis;

import io.gannet.common.GannetException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.CharFilter;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's regular expression, which may backtrack for years, within an allowance for each
 * value. It counts characters read and not time, so that every copy and every replay agrees.
 */
final class BoundedMatcher {
  private static final long READS_PER_VALUE = 50_000_000;
  private static final long READS_PER_CHARACTER = 1_000;

  /** Lucene holds the whole result of a replacement. */
  private static final int LONGEST_REPLACED = 10_000_000;

  private final Matcher matcher;
  private long left = READS_PER_VALUE;

  /** The value's characters so far, before and after replacement. */
  private long given;

  private long replaced;

  BoundedMatcher(Pattern pattern) {
    matcher = pattern.matcher("");
  }

  /** Passes on the tokens that a Lucene filter, which has no such bound, can safely match. */
  static TokenStream guard(Pattern pattern, TokenStream in) {
    return guard(pattern, "", in);
  }

  static TokenStream guard(Pattern pattern, String replacement, TokenStream in) {
    BoundedMatcher matcher = new BoundedMatcher(pattern);
    return new TokenFilter(in) {
      private final CharTermAttribute term = addAttribute(CharTermAttribute.class);

      @Override
      public boolean incrementToken() throws IOException {
        boolean more = input.incrementToken();
        if (more) {
          matcher.rehearse(term, replacement);
        }
        return more;
      }

      @Override
      public void reset() throws IOException {
        super.reset();
        matcher.renew();
      }
    };
  }

  /** The same for a character filter. */
  static Reader guard(Pattern pattern, String replacement, Reader in) {
    return new CharFilter(in) {
      private @Nullable Reader checked;

      @Override
      public int read(char[] into, int offset, int length) throws IOException {
        if (checked == null) {
          String text = input.readAllAsString();
          new BoundedMatcher(pattern).rehearse(text, replacement);
          checked = new StringReader(text);
        }
        return checked.read(into, offset, length);
      }

      @Override
      protected int correct(int offset) {
        return offset;
      }
    };
  }

  /** Starts the allowance of the next value. */
  void renew() {
    left = READS_PER_VALUE;
    given = 0;
    replaced = 0;
  }

  void read(CharSequence text) {
    left += READS_PER_CHARACTER * text.length();
    matcher.reset(new Metered(text));
  }

  /** The next match, valid until the next call, or null. */
  @Nullable MatchResult find() {
    try {
      return matcher.find() ? matcher : null;
    } catch (StackOverflowError e) {
      throw refusal("repeats a group too often");
    }
  }

  private void rehearse(CharSequence text, String replacement) {
    read(text);
    given += text.length();
    replaced += text.length();
    long references = replacement.chars().filter(letter -> letter == '$').count();
    for (MatchResult match; (match = find()) != null; ) {
      int longest = 0;
      for (int group = 0; references > 0 && group <= match.groupCount(); group++) {
        longest = Math.max(longest, match.end(group) - match.start(group));
      }
      replaced += replacement.length() + references * longest - (match.end() - match.start());
    }
    if (replaced > Math.max(LONGEST_REPLACED, given)) {
      throw refusal("and its replacement may give over [" + LONGEST_REPLACED + "] characters");
    }
  }

  private GannetException refusal(String fault) {
    return GannetException.illegalArgument(
        "the regular expression [" + matcher.pattern() + "] " + fault + " on this text");
  }

  private final class Metered implements CharSequence {
    private final CharSequence text;

    Metered(CharSequence text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (--left < 0) {
        throw refusal("backtracks too much");
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text.toString();
    }
  }
}
