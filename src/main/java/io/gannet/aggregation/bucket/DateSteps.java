package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.Style;
import io.gannet.aggregation.core.ValueSource;
import io.gannet.aggregation.core.Values;

/**
 * The date buckets of a source. Buckets of one length are numbered by a division. Others are known
 * by their start, and remembered, since asking a calendar is slow.
 */
final class DateSteps extends Steps {
  private static final int REMEMBERED = 512;

  private static final long FARTHEST = DateScale.LONGEST_MILLIS;

  private final Rounding rounding;
  private final boolean uniform;
  private final boolean plain;
  private final boolean mayBeTooFar;
  private final long length;
  private final long origin;

  /** The bucket last found, as times tend to come in order. */
  private long start = 1;

  private long end;
  private long step;

  /** Pairs of a start and an end, by a slot that follows from a time inside them. */
  private long[] remembered = {};

  DateSteps(ValueSource source, Rounding rounding) {
    super(source);
    this.rounding = rounding;
    uniform = rounding.isUniform();
    plain = source.isPlain();
    mayBeTooFar = millis(source.min()) < -FARTHEST || millis(source.max()) > FARTHEST;
    length = rounding.length();
    origin = uniform ? rounding.start(0) : 0;
  }

  private long millis(long value) {
    return plain ? value : (long) source.toDouble(value);
  }

  @Override
  public long stepOf(long value) {
    long millis = millis(value);
    if (millis < start || millis >= end) {
      locate(Math.clamp(millis, -FARTHEST, FARTHEST));
    }
    return step;
  }

  @Override
  void replaceWithSteps(Values values) {
    long[] longs = values.longs();
    for (int i = 0; mayBeTooFar && i < values.size(); i++) {
      DateScale.checked(millis(longs[i]));
    }
    for (int i = 0, size = values.size(); i < size; i++) {
      longs[i] = stepOf(longs[i]);
    }
  }

  private void locate(long millis) {
    if (uniform) {
      step = Math.floorDiv(millis - origin, length);
      start = origin + step * length;
      end = start + length;
      return;
    }
    if (remembered.length == 0) {
      remembered = new long[4 * REMEMBERED];
    }
    // A stretch of the usual length meets two buckets, or rarely three: keep the last two.
    int slot = 4 * (int) (Math.floorDiv(millis, length) & (REMEMBERED - 1));
    if (millis >= remembered[slot + 2] && millis < remembered[slot + 3]) {
      slot += 2;
    } else if (millis < remembered[slot] || millis >= remembered[slot + 1]) {
      System.arraycopy(remembered, slot, remembered, slot + 2, 2);
      remembered[slot] = rounding.start(millis);
      remembered[slot + 1] = rounding.next(remembered[slot]);
    }
    start = remembered[slot];
    end = remembered[slot + 1];
    step = start;
  }

  @Override
  public Style style() {
    return source.style().ofMillis();
  }

  @Override
  public Number key(long of) {
    return uniform ? origin + of * length : of;
  }
}
