package io.gannet.shard.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Lets batches run side by side unless they share an id. Only a few run at once, so comparing their
 * sorted hashes is cheaper than a lock for each id. A batch waits only for earlier ones, which
 * rules out deadlock.
 */
final class IdLocks {
  private final List<Lock> held = new ArrayList<>();

  /** One batch's claim on its ids. */
  final class Lock implements AutoCloseable {
    private final int[] hashes;
    private final CompletableFuture<@Nullable Void> released = new CompletableFuture<>();

    private Lock(int[] hashes) {
      this.hashes = hashes;
    }

    /** False if the batch names no id twice. */
    boolean mayRepeat() {
      for (int i = 1; i < hashes.length; i++) {
        if (hashes[i] == hashes[i - 1]) {
          return true;
        }
      }
      return false;
    }

    private boolean overlaps(Lock other) {
      int i = 0;
      int j = 0;
      while (i < hashes.length && j < other.hashes.length) {
        if (hashes[i] == other.hashes[j]) {
          return true;
        } else if (hashes[i] < other.hashes[j]) {
          i++;
        } else {
          j++;
        }
      }
      return false;
    }

    @Override
    public void close() {
      synchronized (held) {
        held.remove(this);
      }
      released.complete(null);
    }
  }

  /** Blocks until no earlier batch has any of the ids. Nulls are skipped. */
  Lock lock(List<@Nullable String> ids) {
    int[] hashes = new int[ids.size()];
    int count = 0;
    for (String id : ids) {
      if (id != null) {
        hashes[count++] = id.hashCode();
      }
    }
    hashes = Arrays.copyOf(hashes, count);
    Arrays.sort(hashes);
    var lock = new Lock(hashes);
    List<Lock> earlier;
    synchronized (held) {
      earlier = List.copyOf(held);
      held.add(lock);
    }
    for (Lock other : earlier) {
      if (lock.overlaps(other)) {
        other.released.join();
      }
    }
    return lock;
  }

  /** Blocks until the batches that are under way have ended, and holds up no new one. */
  void awaitCurrent() {
    List<Lock> current;
    synchronized (held) {
      current = List.copyOf(held);
    }
    current.forEach(lock -> lock.released.join());
  }
}
