package io.gannet.script;

import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Java's regular expressions, held to a script's steps. A matcher pays for each character that it
 * reads. It could also backtrack for ever among empty matches, so each place where one may begin is
 * given an empty lookahead, for which the matcher asks the text's length and pays too.
 */
final class Regexes {
  private static final int MAX_LENGTH = 1_000;
  private static final int MAX_COUNT = 1_000;
  private static final String PROBE = "(?=)";
  private static final Map<Character, Integer> FLAGS =
      Map.of(
          'i',
          Pattern.CASE_INSENSITIVE,
          'm',
          Pattern.MULTILINE,
          's',
          Pattern.DOTALL,
          'u',
          Pattern.UNICODE_CASE,
          'U',
          Pattern.UNICODE_CHARACTER_CLASS);

  /** A quotation, an escape, the start of a class, or one character. */
  private static final String ANYWHERE =
      "\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPNxb]\\{[\\w =-]*}|\\\\c?.|\\[\\^?]?|.";

  private static final Pattern INSIDE_CLASS = Pattern.compile(ANYWHERE, Pattern.DOTALL);
  private static final Pattern OUTSIDE_CLASS =
      Pattern.compile(
          "\\(\\?(?<flags>[a-zA-Z-]*)[:)]|\\{(?<count>\\d+)(?:,\\d*)?}[?+]?|" + ANYWHERE,
          Pattern.DOTALL);
  private static final Pattern MAY_BE_EMPTY = Pattern.compile("[()|^$]|\\\\[bBAzZGk1-9]");

  private Regexes() {}

  /** Compiles {@code /pattern/flags}. */
  static Pattern compile(Tokens.Token literal) {
    int end = literal.text().lastIndexOf('/');
    String pattern = literal.text().substring(1, end);
    try {
      int flags = 0;
      for (int i = end + 1; i < literal.text().length(); i++) {
        Integer flag = FLAGS.get(literal.text().charAt(i));
        require(flag != null, "the flag [" + literal.text().charAt(i) + "] is not supported");
        flags |= Objects.requireNonNull(flag);
      }
      require(pattern.length() <= MAX_LENGTH, "it is longer than " + MAX_LENGTH + " characters");
      return Pattern.compile(withProbes(Pattern.compile(pattern, flags).pattern()), flags);
    } catch (IllegalArgumentException e) {
      throw new ScriptFault("invalid regular expression: " + e.getMessage(), literal.offset());
    }
  }

  private static String withProbes(String pattern) {
    StringBuilder probed = new StringBuilder();
    for (int at = 0, classes = 0; at < pattern.length(); ) {
      Matcher next = (classes > 0 ? INSIDE_CLASS : OUTSIDE_CLASS).matcher(pattern);
      String part = next.find(at) ? next.group() : pattern.substring(at);
      at += part.length();
      // Java drops these before it parses, which would change what their neighbours mean.
      require(!part.equals("\\Q\\E"), "it has an empty quotation");
      if (classes > 0 || part.startsWith("[")) {
        classes += part.startsWith("[") ? 1 : part.equals("]") ? -1 : 0;
        probed.append(part);
        continue;
      }
      String flags = Objects.requireNonNullElse(next.group("flags"), "");
      String count = next.group("count");
      require(
          !flags.contains("x") && !flags.contains("c"), "the flags [x] and [c] are not supported");
      require(
          count == null || Integer.parseInt(count) <= MAX_COUNT,
          "it repeats more than " + MAX_COUNT + " times");
      probed
          .append(MAY_BE_EMPTY.matcher(part).lookingAt() ? PROBE : "")
          .append(part)
          .append(count == null ? "" : PROBE);
    }
    return probed.toString();
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  static Matcher matcher(Frame frame, @Nullable Object pattern, @Nullable Object text) {
    if (pattern instanceof Pattern regex && text instanceof CharSequence) {
      frame.step(regex.pattern().length() / 4);
      return regex.matcher(metered(frame, regex, text.toString())).useTransparentBounds(true);
    }
    throw new ClassCastException(
        "cannot match [" + Type.nameOf(text) + "] against [" + Type.nameOf(pattern) + "]");
  }

  /** The text with the first few matches replaced. {@code $1} in a replacement is a group. */
  static String replace(
      Frame frame, Matcher matcher, int times, Function<Object, Object> replacement) {
    StringBuilder replaced = new StringBuilder();
    matcher.reset();
    for (int i = 0; i < times && matcher.find(); i++) {
      String text = frame.text(replacement.apply(matcher));
      int longest =
          IntStream.rangeClosed(0, matcher.groupCount())
              .map(group -> matcher.end(group) - matcher.start(group))
              .max()
              .orElse(0);
      frame.allocate(2L * longest * text.chars().filter(c -> c == '$').count());
      matcher.appendReplacement(replaced, text);
    }
    return matcher.appendTail(replaced).toString();
  }

  private static CharSequence metered(Frame frame, Pattern pattern, String text) {
    int cost = 1 + pattern.pattern().length() / 16;
    return new CharSequence() {
      @Override
      public int length() {
        frame.step(8L * cost);
        return text.length();
      }

      @Override
      public char charAt(int index) {
        frame.step(cost);
        return text.charAt(index);
      }

      @Override
      public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
      }

      @Override
      public String toString() {
        return text;
      }
    };
  }
}
