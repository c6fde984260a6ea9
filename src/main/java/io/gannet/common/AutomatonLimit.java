package io.gannet.common;

import java.util.Arrays;
import org.apache.lucene.util.automaton.RegExp;

/**
 * Refuses a pattern before Lucene builds its automaton. Lucene limits only determinizing, and
 * {@code ((a{1000}){1000}){1000}} is a billion states before that starts.
 */
public final class AutomatonLimit {
  /** Well over the length of the longest term. */
  private static final int MOST_STATES = 50_000;

  private AutomatonLimit() {}

  /** For a wildcard pattern, a prefix or a bound, which takes a state for each character. */
  public static void checkLength(int length) {
    if (length > MOST_STATES) {
      throw GannetException.illegalArgument(
          "a pattern, prefix or bound may have at most [%d] characters, but has [%d]"
              .formatted(MOST_STATES, length));
    }
  }

  /** The most that the automata for one and two edits take, or 0 for a term of a usual length. */
  public static long fuzzyBytes(String term) {
    return term.length() > 255 ? (64L << 10) * term.length() : 0;
  }

  public static RegExp checked(RegExp expression) {
    if (states(expression) > MOST_STATES) {
      throw GannetException.illegalArgument(
          "the regular expression is too large: with its repeats written out it may have at most ["
              + MOST_STATES
              + "] characters");
    }
    return expression;
  }

  private static double states(RegExp part) {
    return switch (part.kind) {
      case REGEXP_UNION, REGEXP_CONCATENATION -> states(part.exp1) + states(part.exp2);
      case REGEXP_INTERSECTION -> states(part.exp1) * states(part.exp2);
      case REGEXP_REPEAT_MIN, REGEXP_REPEAT_MINMAX -> {
        double times = Math.max(1, Math.max(part.min, part.max));
        // Each copy of what may be empty is joined to every later one.
        yield states(part.exp1) * times * (mayBeEmpty(part.exp1) ? Math.max(1, times / 32) : 1);
      }
      case REGEXP_STRING -> Math.max(1, part.s.length());
      // Each range beyond ASCII has its own paths through the bytes of UTF-8.
      case REGEXP_CHAR_CLASS ->
          Math.max(1, Arrays.stream(part.to).filter(last -> last > 127).count());
      case REGEXP_INTERVAL -> 20;
      default -> part.exp1 == null ? 1 : states(part.exp1);
    };
  }

  private static boolean mayBeEmpty(RegExp part) {
    return switch (part.kind) {
      case REGEXP_UNION -> mayBeEmpty(part.exp1) || mayBeEmpty(part.exp2);
      case REGEXP_CONCATENATION, REGEXP_INTERSECTION ->
          mayBeEmpty(part.exp1) && mayBeEmpty(part.exp2);
      case REGEXP_REPEAT_MIN, REGEXP_REPEAT_MINMAX -> part.min == 0 || mayBeEmpty(part.exp1);
      case REGEXP_STRING -> part.s.isEmpty();
      case REGEXP_CHAR, REGEXP_CHAR_RANGE, REGEXP_CHAR_CLASS, REGEXP_ANYCHAR, REGEXP_INTERVAL ->
          false;
      default -> true;
    };
  }
}
