package io.gannet.common;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Time and timers, behind an interface so that a simulation can own them. */
public interface Clock {
  /** Monotonic time, comparable only within this process. */
  long nanos();

  long epochMillis();

  /** Runs an action once. It shares one thread with all other timers, so it must not block. */
  Timer schedule(Duration delay, Runnable action);

  /** Completes on the timers' thread once the delay has passed. */
  default CompletableFuture<Boolean> after(Duration delay) {
    CompletableFuture<Boolean> passed = new CompletableFuture<>();
    schedule(delay, () -> passed.complete(true));
    return passed;
  }

  /** A scheduled action. */
  interface Timer {
    void cancel();
  }

  /** Runs an action again and again, with the period between runs. */
  default Timer repeat(Duration period, Runnable action) {
    final class Repeating implements Timer, Runnable {
      private volatile boolean cancelled;

      @Override
      public void run() {
        if (!cancelled) {
          schedule(period, this);
          action.run();
        }
      }

      @Override
      public void cancel() {
        cancelled = true;
      }
    }
    Repeating repeating = new Repeating();
    schedule(period, repeating);
    return repeating;
  }
}
