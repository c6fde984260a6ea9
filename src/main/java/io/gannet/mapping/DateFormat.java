package io.gannet.mapping;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A date format as mappings and requests write it: named formats and {@code java.time} patterns,
 * joined by {@code ||}. Each is tried in turn when parsing, and the first prints.
 */
public final class DateFormat {
  public static final String DEFAULT_PATTERN = "strict_date_optional_time||epoch_millis";
  static final String DEFAULT_NANOS_PATTERN = "strict_date_optional_time_nanos||epoch_millis";

  /** Patterns come from requests, so the cache of compiled ones is bounded. */
  private static final int MAX_CACHED = 512;

  private static final Map<String, DateFormat> CACHE = new ConcurrentHashMap<>();

  private final String pattern;
  private final String locale;
  private final DateSyntax[] alternatives;

  private DateFormat(String pattern, String locale) {
    this.pattern = pattern;
    this.locale = locale;
    Locale language =
        locale.isEmpty() ? Locale.ENGLISH : Locale.forLanguageTag(locale.replace('_', '-'));
    String[] parts = pattern.split("\\|\\|", -1);
    alternatives = new DateSyntax[parts.length];
    for (int i = 0; i < parts.length; i++) {
      alternatives[i] =
          switch (parts[i]) {
            case "strict_date_optional_time", "iso8601", "rfc3339_lenient" ->
                new IsoDates(true, false);
            case "strict_date_optional_time_nanos" -> new IsoDates(true, true);
            case "date_optional_time" -> new IsoDates(false, false);
            case "epoch_millis" -> new EpochDates(3);
            case "epoch_second" -> new EpochDates(0);
            default -> PatternDates.of(parts[i], language);
          };
    }
  }

  public static DateFormat of(String pattern) {
    return of(pattern, "");
  }

  static DateFormat of(String pattern, String locale) {
    String key = locale.isEmpty() ? pattern : locale + '\0' + pattern;
    DateFormat format = CACHE.get(key);
    if (format == null) {
      format = new DateFormat(pattern, locale);
      if (CACHE.size() >= MAX_CACHED) {
        CACHE.clear();
      }
      CACHE.put(key, format);
    }
    return format;
  }

  /** Reads a time zone's name or offset, or refuses it with a 400. */
  public static ZoneId zone(String id) {
    try {
      return ZoneId.of(id);
    } catch (DateTimeException e) {
      throw Errors.illegal("Unknown time zone [" + id + "]: " + e.getMessage());
    }
  }

  public String pattern() {
    return pattern;
  }

  String locale() {
    return locale;
  }

  /**
   * @param zone applies where the text names none
   * @param roundUp fills missing time fields with their last values instead of their first
   */
  public Instant parse(String text, ZoneId zone, boolean roundUp) {
    return parse(Scalar.of(text), zone, roundUp);
  }

  public String format(Instant instant, ZoneId zone) {
    try {
      return alternatives[0].format(instant, zone);
    } catch (DateTimeException e) {
      throw Errors.illegal(
          "failed to print [" + instant + "] with format [" + pattern + "]: " + e.getMessage());
    }
  }

  public String format(long epochMillis, ZoneId zone) {
    return format(Instant.ofEpochMilli(epochMillis), zone);
  }

  Instant parse(Scalar text) {
    return parse(text, ZoneOffset.UTC, false);
  }

  boolean accepts(Scalar text) {
    return tryParse(text, ZoneOffset.UTC, false) != null;
  }

  /**
   * A bare JSON number in a request is an epoch, never a year: in seconds if the format says so.
   */
  DateFormat forNumbers() {
    return of(
        pattern.contains("epoch_second") && !pattern.contains("epoch_millis")
            ? "epoch_second"
            : "epoch_millis");
  }

  private Instant parse(Scalar text, ZoneId zone, boolean roundUp) {
    Instant instant = tryParse(text, zone, roundUp);
    if (instant == null) {
      throw Errors.illegal(
          text.length == 0
              ? "cannot parse empty datetime"
              : "failed to parse date field [%s] with format [%s]"
                  .formatted(Errors.preview(text.text()), pattern));
    }
    return instant;
  }

  private @Nullable Instant tryParse(Scalar text, ZoneId zone, boolean roundUp) {
    for (DateSyntax syntax : alternatives) {
      Instant instant = syntax.parse(text, zone, roundUp);
      if (instant != null) {
        return instant;
      }
    }
    return null;
  }
}
