package io.gannet.common;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Threads for work that may block. They start on demand and end when idle. */
public final class Pool implements Executor, AutoCloseable {
  private final String name;
  private final int threadCount;
  private final int queueLimit;
  private final @Nullable MemoryBudget budget;
  private final AtomicInteger started = new AtomicInteger();
  private final AtomicLong rejected = new AtomicLong();
  private final ThreadPoolExecutor threads;
  private final @Nullable Spares spares;

  /** Room to walk the deepest JSON by recursion. Only the pages that are touched cost memory. */
  private static final int STACK_BYTES = 4 << 20;

  private static final int CLOSING_SECONDS = 10;

  private final class Worker extends Thread {
    Worker(Runnable work, String threadName) {
      super(null, work, threadName, STACK_BYTES);
      setDaemon(true);
    }

    Pool pool() {
      return Pool.this;
    }
  }

  public Pool(String name, int threadCount, int queueLimit) {
    this(name, threadCount, threadCount, queueLimit, null);
  }

  /** Threads beyond the {@code regulars} are {@link Spares}. */
  Pool(String name, int regulars, int threadCount, int queueLimit, @Nullable MemoryBudget budget) {
    this.budget = budget;
    this.name = name;
    this.threadCount = threadCount;
    this.queueLimit = queueLimit;
    threads = executor(regulars);
    spares = threadCount > regulars ? new Spares(threads, executor(threadCount - regulars)) : null;
  }

  private ThreadPoolExecutor executor(int size) {
    var executor =
        new ThreadPoolExecutor(
            size,
            size,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            work -> new Worker(work, "gannet-" + name + "-" + started.incrementAndGet()),
            (_, _) -> {
              throw GannetException.stopping();
            });
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }

  /** Starts new work, or fails with a 429 when the queue is full. */
  public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> work) {
    if (threads.getQueue().size() >= queueLimit) {
      rejected.incrementAndGet();
      return CompletableFuture.failedFuture(
          GannetException.rejected(
              "the [" + name + "] queue is full at " + queueLimit + " entries"));
    }
    return Futures.call(this, work);
  }

  /** Continues work that was already admitted, so a full queue never refuses it. */
  @Override
  public void execute(Runnable continuation) {
    if (spares == null) {
      threads.execute(continuation);
    } else {
      spares.execute(continuation);
    }
  }

  /** As {@link #execute}, but at once if the caller already runs here. */
  public void enter(Runnable continuation) {
    if (isCurrentThread()) {
      continuation.run();
    } else {
      execute(continuation);
    }
  }

  /** Whether the caller already runs here, and so needs no hop. */
  public boolean isCurrentThread() {
    return Thread.currentThread() instanceof Worker worker && worker.pool() == this;
  }

  /** For work that is given no task: the budget of the node whose pool runs the caller, if any. */
  public static @Nullable MemoryBudget currentBudget() {
    return Thread.currentThread() instanceof Worker worker ? worker.pool().budget : null;
  }

  public String name() {
    return name;
  }

  public int threadCount() {
    return threadCount;
  }

  public int active() {
    return spares == null ? threads.getActiveCount() : spares.active();
  }

  /** How often a full queue has refused work. */
  public long rejected() {
    return rejected.get();
  }

  public int queued() {
    return threads.getQueue().size();
  }

  /** Lets running work end by itself, because an interrupt would close Lucene's files. */
  @Override
  public void close() {
    threads.shutdown();
    try {
      threads.awaitTermination(CLOSING_SECONDS, TimeUnit.SECONDS);
      if (spares != null) {
        spares.close(CLOSING_SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
