package io.gannet.shard.execution;

import io.gannet.common.MemoryBudget;
import io.gannet.common.ShardId;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.LRUQueryCache;
import org.apache.lucene.search.Query;

/**
 * Lucene's cache of the matches of filters in segments, with its figures kept by shard. It takes at
 * most a tenth of the memory budget, and gives that back before any work is refused.
 */
public final class FilterCache extends LRUQueryCache {
  private static final int MOST_FILTERS = 10_000;

  private final MemoryBudget budget;
  private final AtomicLong charged = new AtomicLong();
  private final CacheCounters counters = new CacheCounters();
  private final Set<IndexReader.CacheKey> readers = ConcurrentHashMap.newKeySet();
  private final Map<Object, Owner> segments = new ConcurrentHashMap<>();

  private record Owner(ShardId shard, CacheCounters.Shard figures) {}

  FilterCache(MemoryBudget budget) {
    super(MOST_FILTERS, budget.limit() / 10);
    this.budget = budget;
    budget.reclaimFrom(this::giveBack);
  }

  /** Segment by segment, and then the filters themselves. */
  private void giveBack(long wanted) {
    long goal = Math.max(0, charged.get() - wanted);
    for (Iterator<Object> each = segments.keySet().iterator();
        charged.get() > goal && each.hasNext(); ) {
      clearCoreCacheKey(each.next());
    }
    if (charged.get() > goal) {
      clear();
    }
  }

  /** Lucene tells of an entry only once it is built. */
  private void charge(long bytes) {
    charged.addAndGet(bytes);
    budget.force(bytes);
  }

  public CacheCounters counters() {
    return counters;
  }

  /** Learns which shard the reader's segments belong to. Call it before searching them. */
  public void track(ShardId shard, IndexReader reader) {
    IndexReader.CacheHelper whole = reader.getReaderCacheHelper();
    if (readers.contains(whole.getKey())) {
      return;
    }
    Owner owner = new Owner(shard, counters.of(shard));
    for (LeafReaderContext leaf : reader.leaves()) {
      IndexReader.CacheHelper core = leaf.reader().getCoreCacheHelper();
      if (segments.putIfAbsent(core.getKey(), owner) == null) {
        core.addClosedListener(
            key -> {
              // Lucene's own listener may come later, when the owner is no longer known.
              clearCoreCacheKey(key);
              segments.remove(key);
            });
      }
    }
    if (readers.add(whole.getKey())) {
      whole.addClosedListener(readers::remove);
    }
  }

  public void clear(Set<ShardId> shards) {
    segments.forEach(
        (segment, owner) -> {
          if (shards.contains(owner.shard)) {
            clearCoreCacheKey(segment);
          }
        });
  }

  @Override
  protected void onHit(Object segment, Query query) {
    figuresOf(segment).hits.increment();
  }

  @Override
  protected void onMiss(Object segment, Query query) {
    figuresOf(segment).misses.increment();
  }

  @Override
  protected void onQueryCache(Query query, long bytes) {
    super.onQueryCache(query, bytes);
    charge(bytes);
  }

  @Override
  protected void onQueryEviction(Query query, long bytes) {
    super.onQueryEviction(query, bytes);
    charge(-bytes);
  }

  @Override
  protected void onClear() {
    super.onClear();
    charge(-charged.get());
    // Another search may have added matches since their segment was cleared.
    for (Owner owner : segments.values()) {
      owner.figures.hold(-owner.figures.entries.sum(), -owner.figures.bytes.sum());
    }
  }

  @Override
  protected void onDocIdSetCache(Object segment, long bytes) {
    super.onDocIdSetCache(segment, bytes);
    charge(bytes);
    figuresOf(segment).hold(1, bytes);
  }

  @Override
  protected void onDocIdSetEviction(Object segment, int entries, long bytes) {
    super.onDocIdSetEviction(segment, entries, bytes);
    charge(-bytes);
    CacheCounters.Shard figures = figuresOf(segment);
    figures.hold(-entries, -bytes);
    figures.evictions.add(entries);
  }

  /** A segment that was never tracked counts for no shard. */
  private CacheCounters.Shard figuresOf(Object segment) {
    Owner owner = segments.get(segment);
    return owner == null ? new CacheCounters.Shard() : owner.figures;
  }
}
