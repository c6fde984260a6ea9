package io.gannet.query.column;

import io.gannet.common.MemoryBudget;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Values that leave with the segment or reader that they were read from, within half of the memory
 * budget. When full, it gives up only entries that have long gone unused, so that scanning more
 * than fits does not flush everything on each pass. Nothing is kept for a null owner.
 */
public final class ReaderCache {
  private static final int ENTRY_BYTES = 128;

  private final MemoryBudget budget;
  private final long limit;
  private final Map<IndexReader.CacheKey, Map<FieldKey, Entry>> owners = new ConcurrentHashMap<>();
  private long bytes;
  private long entries;
  private long nextSweep;

  /** The cache's sense of time. */
  private volatile long misses;

  /** {@code part} is a page's number, a term or a kind of data. */
  public record FieldKey(String field, Object part) {}

  private static final class Entry {
    /** Null for a page that has been asked for but not yet found worth decoding. */
    final @Nullable Object value;

    final long bytes;
    long lastUsed;

    Entry(@Nullable Object value, long bytes, long lastUsed) {
      this.value = value;
      this.bytes = bytes;
      this.lastUsed = lastUsed;
    }
  }

  public ReaderCache(MemoryBudget budget) {
    this.budget = budget;
    this.limit = budget.limit() / 2;
    budget.reclaimFrom(this::giveBack);
  }

  public @Nullable Object ifDecoded(IndexReader.@Nullable CacheHelper owner, FieldKey key) {
    Entry entry = find(owner, key);
    return entry == null ? null : entry.value;
  }

  /**
   * The value if it is decoded already, or has been asked for before and would fit.
   *
   * @param mostBytes what decoding may take, which is charged meanwhile
   */
  <T> @Nullable T ifWantedAgain(
      IndexReader.@Nullable CacheHelper owner,
      FieldKey key,
      Class<T> type,
      long mostBytes,
      IOSupplier<T> reader,
      ToLongFunction<T> size)
      throws IOException {
    Entry entry = find(owner, key);
    if (entry == null) {
      keep(owner, key, null, 0);
      return null;
    }
    if (entry.value != null || !makeRoom(mostBytes) || !budget.tryCharge(mostBytes)) {
      return type.cast(entry.value);
    }
    T value;
    try {
      value = reader.get();
    } finally {
      budget.release(mostBytes);
    }
    keep(owner, key, value, size.applyAsLong(value));
    return value;
  }

  public <T> T load(
      IndexReader.@Nullable CacheHelper owner,
      FieldKey key,
      Class<T> type,
      IOSupplier<T> reader,
      ToLongFunction<T> size)
      throws IOException {
    Entry entry = find(owner, key);
    if (entry != null && entry.value != null) {
      return type.cast(entry.value);
    }
    T value = reader.get();
    keep(owner, key, value, size.applyAsLong(value));
    return value;
  }

  private @Nullable Entry find(IndexReader.@Nullable CacheHelper owner, FieldKey key) {
    Map<FieldKey, Entry> owned = owner == null ? null : owners.get(owner.getKey());
    Entry entry = owned == null ? null : owned.get(key);
    if (entry != null && entry.lastUsed != misses) {
      entry.lastUsed = misses;
    }
    return entry;
  }

  private synchronized void keep(
      IndexReader.@Nullable CacheHelper owner,
      FieldKey key,
      @Nullable Object value,
      long valueBytes) {
    long size = ENTRY_BYTES + valueBytes;
    if (owner == null || !makeRoom(size) || !budget.tryCharge(size)) {
      return;
    }
    Map<FieldKey, Entry> owned = owners.get(owner.getKey());
    if (owned == null) {
      owned = new ConcurrentHashMap<>();
      owners.put(owner.getKey(), owned);
      owner.addClosedListener(this::drop);
    }
    bytes += size;
    entries++;
    Entry replaced = owned.put(key, new Entry(value, size, misses));
    if (replaced != null) {
      forget(replaced);
    }
  }

  private synchronized boolean makeRoom(long size) {
    long now = misses + 1;
    misses = now;
    if (bytes + size > limit && now >= nextSweep) {
      long stale = now - 2 * entries;
      nextSweep = now + entries / 8;
      for (Map<FieldKey, Entry> owned : owners.values()) {
        for (Iterator<Entry> each = owned.values().iterator(); each.hasNext(); ) {
          Entry entry = each.next();
          if (entry.lastUsed < stale) {
            each.remove();
            forget(entry);
          }
        }
      }
    }
    return bytes + size <= limit;
  }

  /** Makes room for work that would otherwise be refused. */
  private synchronized void giveBack(long wanted) {
    long goal = bytes - wanted;
    for (Map<FieldKey, Entry> owned : owners.values()) {
      for (Iterator<Entry> each = owned.values().iterator(); bytes > goal && each.hasNext(); ) {
        forget(each.next());
        each.remove();
      }
    }
  }

  private synchronized void drop(IndexReader.CacheKey owner) {
    Map<FieldKey, Entry> owned = owners.remove(owner);
    if (owned != null) {
      owned.values().forEach(this::forget);
    }
  }

  private void forget(Entry entry) {
    bytes -= entry.bytes;
    entries--;
    budget.release(entry.bytes);
  }
}
