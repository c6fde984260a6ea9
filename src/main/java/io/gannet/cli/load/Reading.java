package io.gannet.cli.load;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One way to understand the cells of a column. */
enum Reading {
  BOOLEAN("boolean", Reading::truth),
  DECIMAL_POINT("double", number('.', ',')),
  DECIMAL_COMMA("double", number(',', '.')),
  /** The year first, or the month in words. */
  PLAIN_DATE(
      "date",
      date(
          "(?<y>\\d{4})([-/.])(?<m>\\d\\d?)\\2(?<d>\\d\\d?)",
          "(?<d>\\d\\d?)\\.?[- ](?<m>[a-z]{3,9})\\.?[- ,]+(?<y>\\d{4})",
          "(?<m>[a-z]{3,9})\\.? (?<d>\\d\\d?),? (?<y>\\d{4})")),
  DAY_FIRST("date", date("(?<d>\\d\\d?)([-/.])(?<m>\\d\\d?)\\2(?<y>\\d{4})")),
  MONTH_FIRST("date", date("(?<m>\\d\\d?)([-/])(?<d>\\d\\d?)\\2(?<y>\\d{4})"));

  /** Looks like a date, but could be one of several. */
  static final Pattern SHORT_DATE =
      Pattern.compile(
          "\\d\\d?([-/])(\\d\\d?|[A-Za-z]{3})\\1\\d\\d( .*)?|\\d\\d\\.\\d\\d\\.\\d\\d( .*)?");

  private static final Pattern CURRENCY = Pattern.compile("\\p{Sc} ?");

  private static final String TIME =
      "(?:(?:t|,? +)(?<h>\\d\\d?):(?<min>\\d\\d)(?::(?<s>\\d\\d)(?:[.,](?<f>\\d{1,9}))?)?"
          + " ?(?<half>[ap]m)? ?(?<zone>z|utc|gmt|[+-]\\d\\d(?::?\\d\\d)?)?)?";
  private static final int MOST_EXACT_DIGITS = 18;

  final String fieldType;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Function<String, @Nullable Object> parser;

  Reading(String fieldType, Function<String, @Nullable Object> parser) {
    this.fieldType = fieldType;
    this.parser = parser;
  }

  /** A boolean, long, decimal or ISO date; null if the cell cannot be read this way. */
  @Nullable Object read(String cell) {
    return parser.apply(cell);
  }

  private static @Nullable Object truth(String cell) {
    return (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false"))
        ? cell.equalsIgnoreCase("true")
        : null;
  }

  /** Leading zeros, a plus, or more digits than a long holds mark a code, which stays text. */
  private static Function<String, @Nullable Object> number(char decimal, char thousands) {
    Pattern grouping = Pattern.compile("[" + thousands + "'\u2019 \u00a0\u202f]");
    Pattern number =
        Pattern.compile(
            "[-\u2212]?(0|[1-9]\\d*|[1-9]\\d{0,2}("
                + grouping
                + "\\d{3})+|(?=["
                + decimal
                + "]\\d))(["
                + decimal
                + "]\\d+)?([eE][-+]\\d{1,2})?");
    return written -> {
      String digits = written;
      if (!isBare(written, decimal)) {
        String cell = plainNumber(written);
        if (!number.matcher(cell).matches()) {
          return null;
        }
        digits = grouping.matcher(cell).replaceAll("").replace('\u2212', '-');
      }
      BigDecimal value = new BigDecimal(digits.replace(decimal, '.'));
      if (value.scale() != 0) {
        return value;
      }
      return value.precision() > MOST_EXACT_DIGITS ? null : (Object) value.longValue();
    };
  }

  /** Only a minus, digits and the decimal mark: most numbers, which thus need no pattern. */
  private static boolean isBare(String cell, char decimal) {
    int start = cell.startsWith("-") ? 1 : 0;
    int mark = cell.indexOf(decimal);
    for (int i = start; i < cell.length(); i++) {
      if (i != mark && (cell.charAt(i) < '0' || cell.charAt(i) > '9')) {
        return false;
      }
    }
    int wholeDigits = (mark < 0 ? cell.length() : mark) - start;
    return mark != cell.length() - 1
        && (wholeDigits == 1 || (wholeDigits > 1 && cell.charAt(start) != '0'));
  }

  /** Without a currency sign or full-width digits, and with an accountant's minus in front. */
  private static String plainNumber(String cell) {
    String bare = CURRENCY.matcher(cell).replaceFirst("").strip();
    // Only full-width forms are folded, since the same rule would make 52 of a five squared.
    if (bare.chars().anyMatch(c -> c >= '\uff10' && c <= '\uff19')) {
      bare = Normalizer.normalize(bare, Normalizer.Form.NFKC);
    }
    if (bare.startsWith("(") && bare.endsWith(")")) {
      return "-" + bare.substring(1, bare.length() - 1);
    }
    return bare.endsWith("-") ? "-" + bare.substring(0, bare.length() - 1) : bare;
  }

  private static Function<String, @Nullable Object> date(String... forms) {
    Pattern[] patterns = new Pattern[forms.length];
    Arrays.setAll(patterns, i -> Pattern.compile(forms[i] + TIME, Pattern.CASE_INSENSITIVE));
    return cell -> {
      for (Pattern pattern : patterns) {
        Matcher parts = pattern.matcher(cell);
        if (parts.matches()) {
          return iso(parts);
        }
      }
      return null;
    };
  }

  private static @Nullable String iso(Matcher parts) {
    try {
      LocalDate day = LocalDate.of(whole(parts, "y"), month(parts.group("m")), whole(parts, "d"));
      if (parts.group("h") == null) {
        return day.toString();
      }
      String half = parts.group("half");
      int hour =
          half == null
              ? whole(parts, "h")
              : whole(parts, "h") % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0);
      int nanos =
          parts.group("f") == null
              ? 0
              : Integer.parseInt((parts.group("f") + "00000000").substring(0, 9));
      String zone = parts.group("zone");
      ZoneOffset offset =
          zone == null || Character.isLetter(zone.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(zone);
      LocalTime time = LocalTime.of(hour, whole(parts, "min"), whole(parts, "s"), nanos);
      // A time prints without its seconds when they are zero.
      return day + "T" + time + (time.getSecond() == 0 && nanos == 0 ? ":00" : "") + offset;
    } catch (DateTimeException impossible) {
      return null;
    }
  }

  private static int month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    for (Month month : Month.values()) {
      if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
        return month.getValue();
      }
    }
    return 0;
  }

  private static int whole(Matcher parts, String group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
