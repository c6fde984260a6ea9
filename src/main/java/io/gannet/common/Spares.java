package io.gannet.common;

import java.time.Duration;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Threads that join a pool's own while its work waits long, behind slow requests or for the disk.
 * Were they always at work, the cores would be shared out in time slices, which makes the slowest
 * requests slower still.
 */
final class Spares {
  private static final Duration PATIENCE = Duration.ofMillis(20);

  private final ThreadPoolExecutor regulars;
  private final ThreadPoolExecutor threads;

  private final AtomicInteger unfinished = new AtomicInteger();

  /** Whether a spare is watching the queue, or will be once it is free. */
  private final AtomicBoolean watched = new AtomicBoolean();

  Spares(ThreadPoolExecutor regulars, ThreadPoolExecutor threads) {
    this.regulars = regulars;
    this.threads = threads;
  }

  /** Queues work for the regulars, and has the queue watched if none of them is free. */
  void execute(Runnable work) {
    regulars.execute(
        () -> {
          try {
            work.run();
          } finally {
            unfinished.decrementAndGet();
          }
        });
    if (unfinished.incrementAndGet() > regulars.getCorePoolSize()) {
      alert();
    }
  }

  /** How many threads of either kind are at work. */
  int active() {
    return Math.max(0, unfinished.get() - regulars.getQueue().size());
  }

  /** Call it once the regulars have ended. */
  void close(int seconds) throws InterruptedException {
    threads.shutdown();
    threads.awaitTermination(seconds, TimeUnit.SECONDS);
  }

  private void alert() {
    if (!watched.get() && watched.compareAndSet(false, true)) {
      threads.execute(this::watch);
    }
  }

  private void watch() {
    long due = regulars.getCompletedTaskCount() + regulars.getQueue().size();
    LockSupport.parkNanos(PATIENCE.toNanos());
    boolean late = regulars.getCompletedTaskCount() < due;
    watched.set(false);
    if (!regulars.getQueue().isEmpty()) {
      alert();
    }
    for (Runnable work; late && (work = regulars.getQueue().poll()) != null; ) {
      work.run();
    }
  }
}
