package io.gannet.mapping;

import com.fasterxml.jackson.core.io.NumberInput;
import io.gannet.common.GannetException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Reads numbers of any size from text, without letting a huge exponent cost time or memory. */
final class Numbers {
  static final int MAX_CHARS = 1000;

  /** Beyond every whole type, so that larger numbers can be treated as this one. */
  private static final BigDecimal HUGE = new BigDecimal("1e30");

  private static final BigDecimal TINY = new BigDecimal("1e-30");

  private Numbers() {}

  /** The number in the text; very large and very small ones are drawn in to 1e30 and 1e-30. */
  static BigDecimal decimal(String text) {
    try {
      if (text.length() <= MAX_CHARS) {
        BigDecimal value = new BigDecimal(text.trim());
        BigDecimal size = value.abs().min(HUGE).max(TINY);
        return value.signum() == 0 ? BigDecimal.ZERO : value.signum() < 0 ? size.negate() : size;
      }
    } catch (NumberFormatException e) {
      throw notANumber(text);
    }
    throw notANumber(text);
  }

  static double toDouble(String text) {
    try {
      return NumberInput.parseDouble(text, true);
    } catch (NumberFormatException e) {
      throw notANumber(text);
    }
  }

  static double toDouble(Scalar value) {
    long plain = value.plainLong();
    // Zero goes the long way, to keep the sign of -0.
    return plain == Scalar.NOT_PLAIN || plain == 0 ? toDouble(value.text()) : (double) plain;
  }

  static BigInteger round(BigDecimal value, RoundingMode mode) {
    return value.setScale(0, mode).toBigInteger();
  }

  private static GannetException notANumber(String text) {
    return Errors.of(
        "number_format_exception", "For input string: \"" + Errors.preview(text) + "\"");
  }
}
