package io.gannet.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** {@code date}, in milliseconds since 1970, and {@code date_nanos}, in nanoseconds. */
public final class DateType extends NumericFieldType {
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final Instant FIRST_MILLI = Instant.ofEpochMilli(Long.MIN_VALUE);
  private static final Instant LAST_MILLI = Instant.ofEpochMilli(Long.MAX_VALUE);
  private static final Instant LAST_NANO = Instant.ofEpochSecond(0, Long.MAX_VALUE);

  private final boolean nanos;
  private final DateFormat format;

  DateType(Definition definition) {
    super(definition);
    nanos = typeName().equals("date_nanos");
    String pattern =
        definition.text(
            "format", nanos ? DateFormat.DEFAULT_NANOS_PATTERN : DateFormat.DEFAULT_PATTERN);
    format = DateFormat.of(pattern, definition.text("locale", ""));
    definition.explicitFlag("ignore_malformed", false);
  }

  public boolean isNanos() {
    return nanos;
  }

  public long toMillis(long stored) {
    return nanos ? Math.floorDiv(stored, NANOS_PER_MILLI) : stored;
  }

  @Override
  public double toDouble(long stored) {
    return (double) toMillis(stored);
  }

  @Override
  public boolean storesPlainLongs() {
    return !nanos;
  }

  @Override
  long encode(Scalar value) {
    Instant instant = format.parse(value);
    if (nanos && (instant.isBefore(Instant.EPOCH) || instant.isAfter(LAST_NANO))) {
      throw Errors.illegal(
          "date["
              + instant
              + "] is "
              + (instant.isBefore(Instant.EPOCH)
                  ? "before the epoch in 1970"
                  : "after 2262-04-11T23:47:16.854775807")
              + " and cannot be stored in nanosecond resolution");
    } else if (instant.isBefore(FIRST_MILLI) || instant.isAfter(LAST_MILLI)) {
      throw Errors.illegal("date[" + instant + "] is too far from 1970 to be stored");
    }
    return toLong(instant, nanos);
  }

  /** An instant in the given resolution. One out of reach gives a long beyond every stored date. */
  static long toLong(Instant instant, boolean nanos) {
    if (instant.isAfter(nanos ? LAST_NANO : LAST_MILLI)) {
      return Long.MAX_VALUE;
    } else if (instant.isBefore(nanos ? Instant.EPOCH : FIRST_MILLI)) {
      return Long.MIN_VALUE;
    }
    return nanos
        ? instant.getEpochSecond() * NANOS_PER_SECOND + instant.getNano()
        : instant.toEpochMilli();
  }

  @Override
  Bounds resolve(Range range, long nowMillis) {
    // "After the day" and "up to the day" both mean its last instant.
    return Bounds.of(
        range.from() == null
                ? Long.MIN_VALUE
                : bound(range.from(), range, !range.includeFrom(), nowMillis),
            range.from() == null || range.includeFrom(),
        range.to() == null
                ? Long.MAX_VALUE
                : bound(range.to(), range, range.includeTo(), nowMillis),
            range.to() == null || range.includeTo());
  }

  private long bound(Object value, Range range, boolean roundUp, long nowMillis) {
    DateFormat reader =
        range.format() != null
            ? DateFormat.of(range.format(), format.locale())
            : Scalar.isNumber(value) ? format.forNumbers() : format;
    ZoneId zone = range.zone() == null ? ZoneOffset.UTC : range.zone();
    return toLong(DateMath.resolve(Scalar.text(value), reader, nowMillis, roundUp, zone), nanos);
  }

  @Override
  public ValueFormat.Date valueFormat(@Nullable String pattern, @Nullable ZoneId zone) {
    return new ValueFormat.Date(
        pattern == null ? format.pattern() : pattern,
        format.locale(),
        zone == null ? "Z" : zone.getId(),
        nanos);
  }

  @Override
  void checkFetchFormat(@Nullable String pattern) {
    valueFormat(pattern, null);
  }

  @Override
  Object fetch(JsonNode value, @Nullable String pattern) {
    return valueFormat(pattern, null).format(toStored(value));
  }
}
