package io.gannet.shard.execution;

import io.gannet.common.GannetException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.NumericUtils;
import org.jspecify.annotations.Nullable;

/**
 * One sort value for each hit of a list. Numbers are encoded so that those of one kind compare as
 * longs; a term is null for a document that has none.
 */
@SuppressWarnings("ArrayRecordComponent")
public record SortColumn(Kind kind, long[] numbers, List<@Nullable BytesRef> terms) {
  private static final long[] NO_NUMBERS = {};
  private static final BigDecimal INFINITY = BigDecimal.ONE.scaleByPowerOfTen(400);
  private static final BigDecimal TWO_TO_THE_63 = BigDecimal.TWO.pow(63);

  /** What a column holds. Floats are widened to doubles; unsigned longs are lowered by 2^63. */
  public enum Kind {
    LONG,
    UNSIGNED_LONG,
    FLOAT,
    DOUBLE,
    TERM;

    boolean isFractional() {
      return this == FLOAT || this == DOUBLE;
    }

    /** The number as a client reads it, which is how different kinds are compared. */
    BigDecimal decimal(long encoded) {
      if (!isFractional()) {
        BigDecimal whole = BigDecimal.valueOf(encoded);
        return this == UNSIGNED_LONG ? whole.add(TWO_TO_THE_63) : whole;
      }
      double value = NumericUtils.sortableLongToDouble(encoded);
      if (!Double.isFinite(value)) {
        return value < 0 ? INFINITY.negate() : INFINITY;
      }
      return new BigDecimal(this == FLOAT ? Float.toString((float) value) : Double.toString(value));
    }

    /** The encoding of this number, or of a neighbour if the kind cannot hold it. */
    long nearest(BigDecimal number) {
      if (isFractional()) {
        return NumericUtils.doubleToSortableLong(
            this == FLOAT ? number.floatValue() : number.doubleValue());
      }
      BigDecimal signed = this == UNSIGNED_LONG ? number.subtract(TWO_TO_THE_63) : number;
      return signed.max(TWO_TO_THE_63.negate()).min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    }

    /** Reads a number, or the word for infinity that stands for a missing fraction. */
    static BigDecimal parse(String text) {
      BigDecimal number =
          switch (text) {
            case "Infinity" -> INFINITY;
            case "-Infinity" -> INFINITY.negate();
            default -> new BigDecimal(text);
          };
      // Arithmetic on a number such as 1e999999999 would not end.
      if (Math.abs((long) number.scale()) > 400) {
        throw new NumberFormatException("[" + text + "] is out of range");
      }
      return number;
    }
  }

  static SortColumn ofNumbers(Kind kind, long... numbers) {
    return new SortColumn(kind, numbers, List.of());
  }

  static SortColumn ofTerms(List<@Nullable BytesRef> terms) {
    return new SortColumn(Kind.TERM, NO_NUMBERS, terms);
  }

  /** Negative if this column's value comes first under {@code sort}. */
  int compare(int row, SortColumn other, int otherRow, SortSpec sort) {
    int order;
    if (kind == Kind.TERM && other.kind == Kind.TERM) {
      BytesRef mine = terms.get(row);
      BytesRef theirs = other.terms.get(otherRow);
      if (mine == null || theirs == null) {
        int missingLast = Boolean.compare(mine == null, theirs == null);
        return sort.missingFirst() ? -missingLast : missingLast;
      }
      order = Integer.signum(mine.compareTo(theirs));
    } else if (kind == other.kind) {
      order = Long.compare(numbers[row], other.numbers[otherRow]);
    } else if (kind == Kind.TERM || other.kind == Kind.TERM) {
      throw GannetException.illegalArgument(
          "Can't sort on field ["
              + sort.field()
              + "]; the field has incompatible sort types: a number in one index and a string in"
              + " another");
    } else {
      order = kind.decimal(numbers[row]).compareTo(other.kind.decimal(other.numbers[otherRow]));
    }
    return sort.descending() ? -order : order;
  }

  /** The same values, no longer tied to a segment or a thread. */
  SortColumn detached() {
    return kind == Kind.TERM ? ofTerms(new ArrayList<@Nullable BytesRef>(terms)) : this;
  }

  SortColumn select(int[] rows) {
    if (kind == Kind.TERM) {
      return ofTerms(SortTerms.select(terms, rows));
    }
    long[] chosen = new long[rows.length];
    for (int i = 0; i < rows.length; i++) {
      chosen[i] = numbers[rows[i]];
    }
    return ofNumbers(kind, chosen);
  }

  SortColumn concat(SortColumn other) {
    if (kind == Kind.TERM) {
      return ofTerms(SortTerms.concat(terms, other.terms));
    }
    long[] both = Arrays.copyOf(numbers, numbers.length + other.numbers.length);
    System.arraycopy(other.numbers, 0, both, numbers.length, other.numbers.length);
    return ofNumbers(kind, both);
  }
}
