package io.gannet.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** {@code byte}, {@code short}, {@code integer}, {@code long} and {@code unsigned_long}. */
class WholeNumberType extends NumberType {
  /** An unsigned long is stored less 2^63, which keeps its order as a signed one. */
  static final BigInteger UNSIGNED_BIAS = BigInteger.ONE.shiftLeft(63);

  private final long min;
  private final long max;
  private final boolean unsigned;

  WholeNumberType(Definition definition, int bits) {
    super(definition);
    min = -1L << (bits - 1);
    max = ~min;
    unsigned = typeName().equals("unsigned_long");
  }

  /** Metadata has doc values only, which the shard writes itself. */
  static WholeNumberType metadata(String name) {
    return new WholeNumberType(Definition.builtIn(name, name), Long.SIZE);
  }

  @Override
  long encodeNumber(Scalar value) {
    long plain = value.plainLong();
    if (plain != Scalar.NOT_PLAIN && plain >= min && plain <= max && !unsigned) {
      return plain;
    }
    BigDecimal exact = Numbers.decimal(value.text());
    BigInteger whole = Numbers.round(exact, RoundingMode.DOWN);
    if (!coerces() && exact.compareTo(new BigDecimal(whole)) != 0) {
      throw Errors.illegal("Value [" + value.text() + "] has a decimal part");
    }
    BigInteger stored = biased(whole);
    if (stored.bitLength() >= Long.SIZE || stored.longValue() < min || stored.longValue() > max) {
      String article = unsigned || typeName().equals("integer") ? "an " : "a ";
      throw Errors.illegal(
          "Value [%s] is out of range for %s%s"
              .formatted(Errors.preview(value.text()), article, typeName()));
    }
    return stored.longValue();
  }

  @Override
  Bounds resolve(Range range, long nowMillis) {
    BigInteger low = BigInteger.valueOf(min);
    BigInteger high = BigInteger.valueOf(max);
    if (range.from() != null) {
      low =
          low.max(
              range.includeFrom()
                  ? rounded(range.from(), RoundingMode.CEILING)
                  : rounded(range.from(), RoundingMode.FLOOR).add(BigInteger.ONE));
    }
    if (range.to() != null) {
      high =
          high.min(
              range.includeTo()
                  ? rounded(range.to(), RoundingMode.FLOOR)
                  : rounded(range.to(), RoundingMode.CEILING).subtract(BigInteger.ONE));
    }
    return low.compareTo(high) > 0 ? Bounds.NONE : new Bounds(low.longValue(), high.longValue());
  }

  @Override
  public boolean storesPlainLongs() {
    return !unsigned;
  }

  @Override
  public double toDouble(long stored) {
    return unsigned ? new ValueFormat.Unsigned().format(stored).doubleValue() : (double) stored;
  }

  @Override
  public ValueFormat valueFormat(@Nullable String format, @Nullable ZoneId zone) {
    ValueFormat signed = super.valueFormat(format, zone);
    if (unsigned) {
      refuseFormat(format);
    }
    return unsigned ? new ValueFormat.Unsigned() : signed;
  }

  @Override
  @Nullable Object fetch(JsonNode value, @Nullable String format) {
    return valueFormat(null, null).format(toStored(value));
  }

  private BigInteger rounded(Object value, RoundingMode mode) {
    return biased(Numbers.round(Numbers.decimal(Scalar.text(value)), mode));
  }

  private BigInteger biased(BigInteger value) {
    return unsigned ? value.subtract(UNSIGNED_BIAS) : value;
  }
}
