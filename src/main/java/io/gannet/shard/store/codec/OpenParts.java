package io.gannet.shard.store.codec;

import io.gannet.common.MemoryBudget;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The readers of postings, doc values and points that a node's packed segments have open. They are
 * most of a segment's heap, and can be made again from its mapping. So each is made when it is
 * first used, and the oldest are forgotten when memory runs short. Whoever is using one may go on.
 */
public final class OpenParts {
  private final MemoryBudget budget;
  private final SequencedSet<Part<?>> oldestFirst = new LinkedHashSet<>();
  private long bytes;

  /** A directory whose segments' parts are opened in this way. */
  public interface Holder {
    OpenParts parts();
  }

  public OpenParts(MemoryBudget budget) {
    this.budget = budget;
    budget.reclaimFrom(this::giveBack);
  }

  private synchronized void giveBack(long wanted) {
    for (long goal = bytes - wanted; bytes > goal && !oldestFirst.isEmpty(); ) {
      oldestFirst.getFirst().forget();
    }
  }

  final class Part<T> {
    private final IOSupplier<T> opener;
    private final long size;
    private volatile @Nullable T open;
    private boolean closed;

    Part(IOSupplier<T> opener, long size) {
      this.opener = opener;
      this.size = size;
    }

    T get() throws IOException {
      T known = open;
      return known != null ? known : keep(opener.get());
    }

    /** For one use, as in a merge. */
    T getWithoutKeeping() throws IOException {
      T known = open;
      return known != null ? known : opener.get();
    }

    private T keep(T made) {
      synchronized (OpenParts.this) {
        if (open == null && !closed) {
          giveBack(bytes + size - budget.limit() / 2);
          oldestFirst.add(this);
          bytes += size;
          budget.force(size);
          open = made;
        }
      }
      return made;
    }

    private void forget() {
      if (oldestFirst.remove(this)) {
        open = null;
        bytes -= size;
        budget.release(size);
      }
    }

    void close() {
      synchronized (OpenParts.this) {
        closed = true;
        forget();
      }
    }
  }
}
