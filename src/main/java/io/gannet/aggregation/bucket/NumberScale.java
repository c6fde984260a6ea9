package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.Style;
import io.gannet.aggregation.core.ValueSource;
import io.gannet.aggregation.core.Values;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import org.apache.lucene.util.NumericUtils;

/** Buckets of one width along the numbers. */
record NumberScale(double interval, double offset) implements Scale {
  private static final double LARGEST_EXACT = 0x1p52;

  static NumberScale parse(Options options, String name) {
    double interval = options.doubleValue("interval", 0);
    double offset = options.doubleValue("offset", 0);
    if (!(interval > 0) || !Double.isFinite(interval) || !Double.isFinite(offset)) {
      throw GannetException.illegalArgument(
          "[interval] must be >0 for histogram aggregation [" + name + "]");
    }
    return new NumberScale(interval, offset);
  }

  private double position(double value) {
    return Math.floor((value - offset) / interval);
  }

  private double start(double position) {
    return position * interval + offset;
  }

  @Override
  public Steps steps(ValueSource numbers) {
    boolean countable =
        Math.abs(position(numbers.toDouble(numbers.min()))) < LARGEST_EXACT
            && Math.abs(position(numbers.toDouble(numbers.max()))) < LARGEST_EXACT;
    return new Steps(numbers) {
      private double[] doubles = {};

      @Override
      public long stepOf(long value) {
        return step(source.toDouble(value));
      }

      private long step(double value) {
        double position = position(value);
        return countable ? (long) position : NumericUtils.doubleToSortableLong(position + 0.0);
      }

      @Override
      void replaceWithSteps(Values values) {
        doubles = source.toDoubles(values, doubles);
        long[] longs = values.longs();
        for (int i = 0, size = values.size(); i < size; i++) {
          longs[i] = step(doubles[i]);
        }
      }

      @Override
      public Number key(long step) {
        return start(countable ? (double) step : NumericUtils.sortableLongToDouble(step));
      }

      @Override
      public Style style() {
        return source.style().ofDoubles();
      }
    };
  }

  @Override
  public Number keyOf(Number value) {
    return start(position(value.doubleValue()));
  }

  @Override
  public Number next(Number key) {
    double next = start(Math.rint((key.doubleValue() - offset) / interval) + 1);
    return Math.max(next, Math.nextUp(key.doubleValue()));
  }

  @Override
  public double distance(Number from, Number to) {
    return (to.doubleValue() - from.doubleValue()) / interval;
  }

  @Override
  public boolean reaches(Number key, Number min) {
    return key.doubleValue() - offset >= min.doubleValue();
  }

  @Override
  public boolean exceeds(Number key, Number max) {
    return key.doubleValue() - offset > max.doubleValue();
  }
}
