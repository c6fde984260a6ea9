package io.gannet.script;

import io.gannet.common.MemoryBudget;
import io.gannet.common.Pool;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The variables of a running script, and what is left of its allowance. */
final class Frame {
  static final int MAX_LOOPS = 1_000_000;
  static final long MAX_STEPS = 100_000_000;
  private static final long STEPS_BETWEEN_CHECKS = 50_000;
  static final long MAX_BYTES = 32 << 20;
  static final int MAX_DEPTH = 200;

  /** What one more element of a list or map is taken to cost. */
  static final int ELEMENT_BYTES = 48;

  /** Mostly its stack trace. */
  static final int EXCEPTION_BYTES = 2048;

  /** Less than this is not worth a visit to the node's memory budget. */
  private static final long CHARGE_STEP = 1 << 20;

  @Nullable Object[] slots;
  @Nullable Object returned;

  /** Where in the source the script is, for an error's position. */
  int offset;

  private final Runnable check;
  private int loops;
  private int calls;
  private long steps;
  private long nextCheck = STEPS_BETWEEN_CHECKS;
  private long bytes;
  private long charged;

  /** A limit has been reached. No script can catch this. */
  static final class Exceeded extends IllegalStateException {
    Exceeded(String reason) {
      super(reason);
    }
  }

  /** Carries what the check threw past every {@code catch} of the script. */
  static final class Stopped extends RuntimeException {
    final RuntimeException reason;

    Stopped(RuntimeException reason) {
      super(reason);
      this.reason = reason;
    }
  }

  Frame(int slotCount) {
    this(slotCount, () -> {});
  }

  /**
   * @param check is called now and then in a long run, and throws to end it
   */
  Frame(int slotCount, Runnable check) {
    this.check = check;
    slots = new Object[slotCount];
  }

  void resetAllowance() {
    loops = 0;
    calls = 0;
    steps = 0;
    nextCheck = STEPS_BETWEEN_CHECKS;
    bytes = 0;
  }

  /** How much work the last run did. */
  long effort() {
    return steps;
  }

  void loop() {
    step(1);
    if (++loops > MAX_LOOPS) {
      throw new Exceeded(
          "The maximum number of statements that can be executed in a loop has been reached.");
    }
  }

  void step(long count) {
    steps += count;
    if (steps > nextCheck) {
      checkSteps();
    }
  }

  private void checkSteps() {
    if (steps > MAX_STEPS) {
      throw new Exceeded("the script took more than " + MAX_STEPS + " steps");
    }
    nextCheck = Math.min(MAX_STEPS, steps + STEPS_BETWEEN_CHECKS);
    try {
      check.run();
    } catch (RuntimeException e) {
      throw new Stopped(e);
    }
  }

  /** Call it before allocating. */
  void allocate(long count) {
    bytes += count;
    if (bytes > MAX_BYTES) {
      throw new Exceeded("the script allocated more than " + (MAX_BYTES >> 20) + "mb");
    }
    if (bytes - charged > CHARGE_STEP) {
      MemoryBudget budget = Pool.currentBudget();
      if (budget != null) {
        budget.charge(bytes - charged, "script");
        charged = bytes;
      }
    }
  }

  /** Call it on the same thread at the end of each run. */
  void releaseMemory() {
    if (charged > 0) {
      Objects.requireNonNull(Pool.currentBudget()).release(charged);
      charged = 0;
    }
  }

  void enter() {
    loop();
    if (++calls > MAX_DEPTH) {
      throw new Exceeded("the script's calls are nested more than " + MAX_DEPTH + " deep");
    }
  }

  void leave() {
    calls--;
  }

  /**
   * Roughly the length of a value's text. Call it before comparing, hashing or printing a value: a
   * list can hold itself, or another list a billion times over.
   */
  long weigh(@Nullable Object value) {
    return value instanceof String text ? weighText(text) : weigh(value, 0);
  }

  private long weighText(CharSequence text) {
    step(1 + text.length() / 16);
    return text.length() + 2L;
  }

  private long weigh(@Nullable Object value, int depth) {
    step(1);
    if (depth > MAX_DEPTH) {
      throw new Exceeded("a value holds itself, or is nested more than " + MAX_DEPTH + " deep");
    }
    long weight = 8;
    switch (value) {
      case CharSequence text -> weight = weighText(text);
      case Collection<?> items -> {
        for (Object item : items) {
          weight += weigh(item, depth + 1);
        }
      }
      case Map<?, ?> map -> weight += weigh(map.keySet(), depth) + weigh(map.values(), depth);
      case Map.Entry<?, ?> entry ->
          weight += weigh(entry.getKey(), depth + 1) + weigh(entry.getValue(), depth + 1);
      case null, default -> {}
    }
    return weight;
  }

  /** A value as text, as {@code +} and {@code toString} show it. */
  String text(@Nullable Object value) {
    allocate(2 * weigh(value));
    return String.valueOf(value);
  }
}
