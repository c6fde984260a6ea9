package io.gannet.script;

import io.gannet.mapping.GeoPoint;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Methods that Painless adds to Java's classes, and those that must check their size first. After
 * the frame, the first parameter is the receiver.
 */
final class Extensions {
  private Extensions() {}

  public static String toLowerCase(Frame frame, String text) {
    return frame.text(text).toLowerCase(Locale.ROOT);
  }

  public static String toUpperCase(Frame frame, String text) {
    return frame.text(text).toUpperCase(Locale.ROOT);
  }

  public static String replace(Frame frame, String text, String target, String replacement) {
    long places =
        target.isEmpty() ? text.length() + 1 : splitOnToken(frame, text, target).size() - 1;
    frame.allocate(2 * places * replacement.length());
    return text.replace(target, replacement);
  }

  public static List<String> splitOnToken(Frame frame, String text, String token) {
    return splitOnToken(frame, text, token, 0);
  }

  public static List<String> splitOnToken(Frame frame, String text, String token, int limit) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int end;
        !token.isEmpty() && parts.size() + 1 != limit && (end = text.indexOf(token, start)) >= 0;
        start = end + token.length()) {
      frame.allocate(Frame.ELEMENT_BYTES + 2L * (end - start));
      parts.add(text.substring(start, end));
    }
    parts.add(text.substring(start));
    return parts;
  }

  public static Matcher matcher(Frame frame, Pattern pattern, CharSequence text) {
    // A matcher has arrays for its pattern's groups and loops.
    frame.allocate(256 + 4L * pattern.pattern().length());
    return Regexes.matcher(frame, pattern, text);
  }

  public static String namedGroup(Frame frame, Matcher matcher, String name) {
    return matcher.group(name);
  }

  public static String replaceAll(Frame frame, Matcher matcher, String replacement) {
    return Regexes.replace(frame, matcher, Integer.MAX_VALUE, _ -> replacement);
  }

  public static String replaceFirst(Frame frame, Matcher matcher, String replacement) {
    return Regexes.replace(frame, matcher, 1, _ -> replacement);
  }

  public static String replaceAll(
      Frame frame, String text, Pattern pattern, Function<Object, Object> replacement) {
    return Regexes.replace(
        frame, matcher(frame, pattern, text), Integer.MAX_VALUE, literally(frame, replacement));
  }

  public static String replaceFirst(
      Frame frame, String text, Pattern pattern, Function<Object, Object> replacement) {
    return Regexes.replace(frame, matcher(frame, pattern, text), 1, literally(frame, replacement));
  }

  private static Function<Object, Object> literally(
      Frame frame, Function<Object, Object> replacement) {
    return match -> Matcher.quoteReplacement(frame.text(replacement.apply(match)));
  }

  /** As Java's, which would not be held to the script's limits. */
  public static List<String> split(Frame frame, Pattern pattern, String text) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (Matcher separator = matcher(frame, pattern, text);
        separator.find();
        start = separator.end()) {
      if (separator.end() > 0) {
        frame.allocate(Frame.ELEMENT_BYTES + 2L * (separator.start() - start));
        parts.add(text.substring(start, separator.start()));
      }
    }
    parts.add(text.substring(start));
    while (start > 0 && !parts.isEmpty() && parts.getLast().isEmpty()) {
      parts.removeLast();
    }
    return parts;
  }

  public static String encodeBase64(Frame frame, String text) {
    return Base64.getEncoder().encodeToString(frame.text(text).getBytes(StandardCharsets.UTF_8));
  }

  public static String decodeBase64(Frame frame, String text) {
    return new String(Base64.getDecoder().decode(frame.text(text)), StandardCharsets.UTF_8);
  }

  /** Also answers {@code String.join(separator, items)}. */
  public static String join(Frame frame, String separator, Collection<?> items) {
    return join(frame, items, separator);
  }

  public static String join(Frame frame, Collection<?> items, String separator) {
    frame.allocate(2L * items.size() * separator.length());
    StringJoiner joined = new StringJoiner(separator);
    items.forEach(item -> joined.add(frame.text(item)));
    return joined.toString();
  }

  public static double sum(Frame frame, Collection<?> items) {
    frame.step(items.size());
    return items.stream().mapToDouble(item -> Operators.number(item).doubleValue()).sum();
  }

  public static int getLength(Frame frame, Collection<?> items) {
    return items.size();
  }

  public static long getMillis(Frame frame, ZonedDateTime time) {
    return time.toInstant().toEpochMilli();
  }

  public static long toEpochMilli(Frame frame, ZonedDateTime time) {
    return getMillis(frame, time);
  }

  public static DayOfWeek getDayOfWeekEnum(Frame frame, ZonedDateTime time) {
    return time.getDayOfWeek();
  }

  public static double getLat(Frame frame, GeoPoint point) {
    return point.lat();
  }

  public static double getLon(Frame frame, GeoPoint point) {
    return point.lon();
  }
}
