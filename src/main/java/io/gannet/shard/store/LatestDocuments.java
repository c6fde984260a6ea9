package io.gannet.shard.store;

import io.gannet.common.Account;
import io.gannet.common.MemoryBudget;
import io.gannet.shard.store.ShardStore.LogRecord;
import io.gannet.shard.store.ShardStore.Lookup;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The newest state of every id: the installed checkpoint, overlaid with the log's tail. The two
 * change together under one monitor, so no write is ever in neither.
 */
final class LatestDocuments implements Closeable {
  private final Log log;
  private final MemoryBudget budget;
  private volatile @Nullable OpenCheckpoint installed;
  private @Nullable Tail tail;
  private long charged;

  /**
   * Some ids at one moment.
   *
   * @param inTail for each id, its last write if the tail has one
   * @param segments for the others; null if there is no checkpoint yet
   */
  @SuppressWarnings("ArrayRecordComponent")
  record View(Tail.@Nullable Entry[] inTail, OpenCheckpoint.@Nullable Loan segments)
      implements Closeable {
    /** The view's ids, with a null for each that the tail has. */
    List<@Nullable String> notInTail(List<@Nullable String> ids) {
      List<@Nullable String> rest = new ArrayList<>(ids);
      for (int i = 0; i < inTail.length; i++) {
        if (inTail[i] != null) {
          rest.set(i, null);
        }
      }
      return rest;
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(segments);
    }
  }

  LatestDocuments(Log log, MemoryBudget budget) {
    this.log = log;
    this.budget = budget;
    tail = new Tail(log, 0);
  }

  @Nullable OpenCheckpoint installed() {
    return installed;
  }

  /** The installed checkpoint, whose files are held until the caller releases them. */
  synchronized @Nullable OpenCheckpoint holdInstalledFiles() {
    OpenCheckpoint held = installed;
    if (held != null) {
      held.folder().hold(held.checkpoint().files());
    }
    return held;
  }

  /** Takes over one reference to the checkpoint's reader, and one hold on its files. */
  void install(OpenCheckpoint next) throws IOException {
    OpenCheckpoint previous;
    synchronized (this) {
      previous = installed;
      installed = next;
      forgetTail();
    }
    if (previous != null) {
      previous.folder().release(previous.checkpoint().files());
      previous.reader().decRef();
    }
  }

  /** Cuts the log, with no get in between to find a record that is gone. */
  synchronized void truncate(long after) throws IOException {
    if (after < covered()) {
      throw new IllegalStateException("the checkpoint covers records after " + after);
    }
    log.truncate(after);
    forgetTail();
  }

  long covered() {
    OpenCheckpoint current = installed;
    return current == null ? 0 : current.checkpoint().covered().number();
  }

  private void forgetTail() {
    tail = new Tail(log, covered());
    charge(0);
  }

  /** Spares the next question the reading of a record that was just logged. */
  synchronized void offer(LogRecord record) throws IOException {
    if (tail != null) {
      tail.offer(record);
      charge(tail.ramBytesUsed());
    }
  }

  private void charge(long bytes) {
    if (bytes != charged) {
      budget.force(bytes - charged);
      charged = bytes;
    }
  }

  /**
   * A view of the given ids; a null stands for one that the caller will not ask about. A write in
   * the tail that is longer than {@code wholeBytes} comes without its document.
   */
  synchronized View view(List<@Nullable String> ids, int wholeBytes, Account account)
      throws IOException {
    if (tail == null) {
      throw new AlreadyClosedException("the shard is closed");
    }
    tail.catchUp();
    charge(tail.ramBytesUsed());
    Tail.@Nullable Entry[] inTail = tail.find(ids, wholeBytes, account);
    OpenCheckpoint current = installed;
    return new View(inTail, current == null ? null : current.borrow());
  }

  List<Lookup> get(List<String> ids, Account account) throws IOException {
    List<@Nullable String> asked = new ArrayList<>(ids);
    try (View view = view(asked, Integer.MAX_VALUE, account)) {
      List<@Nullable StoredDocument> older =
          view.segments == null ? null : view.segments.get(view.notInTail(asked), account);
      List<Lookup> found = new ArrayList<>(ids.size());
      for (Tail.Entry entry : view.inTail) {
        found.add(
            entry == null
                ? new Lookup(older == null ? null : older.get(found.size()), 0)
                : new Lookup(
                    entry.write().isDelete() ? null : entry.write().document(), entry.record()));
      }
      return found;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    OpenCheckpoint last = installed;
    if (tail != null && last != null) {
      last.reader().decRef();
    }
    tail = null;
    charge(0);
  }
}
