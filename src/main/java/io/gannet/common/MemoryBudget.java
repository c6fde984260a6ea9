package io.gannet.common;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.apache.lucene.util.BitUtil;

/** The node's one account of large heap use. Charge it before allocating. */
public final class MemoryBudget {
  /** The error type of a charge that does not fit. */
  public static final String REFUSAL = "circuit_breaking_exception";

  /** G1 cuts the heap into about 2,048 regions, whose size is a power of two. */
  private static final long REGION_BYTES =
      Math.clamp(
          BitUtil.nextHighestPowerOfTwo(Runtime.getRuntime().maxMemory() / 2048),
          1 << 20,
          32 << 20);

  private static final int ARRAY_HEADER_BYTES = 16;

  private final long limit;
  private final AtomicLong used = new AtomicLong();
  private final List<LongConsumer> caches = new CopyOnWriteArrayList<>();

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  /**
   * The heap that a byte array takes: up to twice its length, since a large one has whole regions.
   */
  public static long arrayBytes(int length) {
    long bytes = (long) length + ARRAY_HEADER_BYTES;
    return bytes <= REGION_BYTES / 2 ? length : Math.ceilDiv(bytes, REGION_BYTES) * REGION_BYTES;
  }

  /** The cache is asked to release a number of bytes before any work is refused. */
  public void reclaimFrom(LongConsumer cache) {
    caches.add(cache);
  }

  /** Charges the bytes, or throws a 429 that names their purpose. */
  public void charge(long bytes, String purpose) {
    charge(bytes, 0, purpose);
  }

  /** The same for work that holds some already, which counts towards whether it can ever fit. */
  public void charge(long bytes, long held, String purpose) {
    if (!tryCharge(bytes) && !(reclaim(bytes, limit) && tryCharge(bytes))) {
      throw refusal(bytes, held, purpose, limit);
    }
  }

  /**
   * Throws a 429 unless the bytes would leave a quarter of the budget free. Bulky new work asks
   * first, so that a flood of it leaves room for searches and for finishing what was admitted.
   */
  public void admit(long bytes, String purpose) {
    long ceiling = ceiling();
    if (bytes > ceiling - used() && !reclaim(bytes, ceiling)) {
      throw refusal(bytes, 0, purpose, ceiling);
    }
  }

  /** Throws a 413 if even an idle node would not {@link #admit} so much, so nobody retries. */
  public void checkEverFits(long bytes, String purpose) {
    if (bytes > ceiling()) {
      throw new GannetException(
          413,
          "content_too_long_exception",
          "[%s] needs %s, and the memory budget admits at most %s; send less at a time"
              .formatted(purpose, Units.formatBytes(bytes), Units.formatBytes(ceiling())));
    }
  }

  private long ceiling() {
    return limit - limit / 4;
  }

  private boolean reclaim(long bytes, long ceiling) {
    if (bytes <= ceiling) {
      // With a margin, so that the next charge need not do this again.
      caches.forEach(cache -> cache.accept(used() + bytes - ceiling + limit / 16));
    }
    return bytes <= ceiling - used();
  }

  private GannetException refusal(long bytes, long held, String purpose, long ceiling) {
    boolean never = bytes > ceiling - held;
    return new GannetException(
            429,
            REFUSAL,
            "Data too large: ["
                + purpose
                + "] needs "
                + Units.formatBytes(bytes)
                + ", and "
                + Units.formatBytes(used())
                + " is in use of the "
                + Units.formatBytes(ceiling)
                + " that the memory budget allows"
                + (never ? "; this request alone can never fit, so ask for less" : ""))
        .with("bytes_wanted", bytes)
        .with("bytes_limit", ceiling)
        .with("durability", never ? "PERMANENT" : "TRANSIENT");
  }

  /** Whether the failure, or a cause of it, is the refusal of work larger than the whole budget. */
  public static boolean neverFits(GannetException failure) {
    return "PERMANENT".equals(failure.details().get("durability"))
        || (failure.getCause() instanceof GannetException cause && neverFits(cause));
  }

  /** Whether the failure is a 429 that may pass. */
  public static boolean mayPassLater(GannetException failure) {
    return failure.status() == 429 && !neverFits(failure);
  }

  /** Charges the bytes only if they are free. For caches, which never evict for each other. */
  public boolean tryCharge(long bytes) {
    while (true) {
      long before = used.get();
      if (bytes > limit - before) {
        return false;
      }
      if (used.compareAndSet(before, before + bytes)) {
        return true;
      }
    }
  }

  /** Accounts for memory that is already in use and cannot be refused, even past the limit. */
  public void force(long bytes) {
    used.addAndGet(bytes);
  }

  public void release(long bytes) {
    used.addAndGet(-bytes);
  }

  public long used() {
    return used.get();
  }

  public long limit() {
    return limit;
  }
}
