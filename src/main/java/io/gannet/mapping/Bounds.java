package io.gannet.mapping;

/** An inclusive range of a numeric field's stored longs. */
public record Bounds(long min, long max) {
  public static final Bounds NONE = new Bounds(Long.MAX_VALUE, Long.MIN_VALUE);

  public boolean isEmpty() {
    return min > max;
  }

  public boolean overlaps(Bounds other) {
    return Math.max(min, other.min) <= Math.min(max, other.max);
  }

  /** The least bounds that hold both. */
  public Bounds span(Bounds other) {
    return new Bounds(Math.min(min, other.min), Math.max(max, other.max));
  }

  static Bounds of(long from, boolean includeFrom, long to, boolean includeTo) {
    if ((!includeFrom && from == Long.MAX_VALUE) || (!includeTo && to == Long.MIN_VALUE)) {
      return NONE;
    }
    return new Bounds(includeFrom ? from : from + 1, includeTo ? to : to - 1);
  }
}
