package io.gannet.shard.execution;

import io.gannet.common.MemoryBudget;
import io.gannet.query.column.ColumnCache;
import io.gannet.task.Task;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.QueryCachingPolicy;
import org.apache.lucene.search.UsageTrackingQueryCachingPolicy;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** What a node remembers between searches. Every entry leaves with its segment. */
public final class SearchCaches {
  private static final int MOST_ENTRIES_PER_SEGMENT = 64;

  private final MemoryBudget budget;
  private final ColumnCache columns;
  private final FilterCache filters;
  private final QueryCachingPolicy policy = new UsageTrackingQueryCachingPolicy();
  private final Map<IndexReader.CacheKey, Segment> segments = new ConcurrentHashMap<>();

  private record BoundsId(SortSpec sort, SortColumn.Kind kind) {}

  private record Entry(Object value, long bytes) {}

  public SearchCaches(MemoryBudget budget) {
    this.budget = budget;
    columns = new ColumnCache(budget);
    filters = new FilterCache(budget);
  }

  public ColumnCache columns() {
    return columns;
  }

  public FilterCache filters() {
    return filters;
  }

  /** Lets the searcher keep the matches of filters that are used again and again. */
  void cacheFiltersOf(IndexSearcher searcher) {
    searcher.setQueryCache(filters);
    searcher.setQueryCachingPolicy(policy);
  }

  @Nullable BlockBounds knownBounds(SortKey key, LeafReaderContext leaf) {
    return (BlockBounds) find(leaf, new BoundsId(key.spec(), key.kind()));
  }

  BlockBounds bounds(SortKey key, LeafReaderContext leaf, Task task) throws IOException {
    BlockBounds bounds = knownBounds(key, leaf);
    if (bounds == null) {
      bounds = new BlockBounds(key, leaf, task);
      keep(leaf, new BoundsId(key.spec(), key.kind()), new Entry(bounds, bounds.bytes()));
    }
    return bounds;
  }

  FixedBitSet members(Slice slice, LeafReaderContext leaf, Task task) throws IOException {
    FixedBitSet members = (FixedBitSet) find(leaf, slice);
    if (members == null) {
      members = slice.members(leaf.reader(), task);
      keep(leaf, slice, new Entry(members, members.ramBytesUsed()));
    }
    return members;
  }

  private @Nullable Object find(LeafReaderContext leaf, Object id) {
    Segment segment = segments.get(leaf.reader().getCoreCacheHelper().getKey());
    Entry entry = segment == null ? null : segment.entries.get(id);
    return entry == null ? null : entry.value;
  }

  private void keep(LeafReaderContext leaf, Object id, Entry entry) {
    IndexReader.CacheHelper core = leaf.reader().getCoreCacheHelper();
    Segment created = new Segment();
    Segment existing = segments.putIfAbsent(core.getKey(), created);
    if (existing == null) {
      core.addClosedListener(
          key -> {
            segments.remove(key);
            created.clear();
          });
    }
    (existing == null ? created : existing).put(id, entry);
  }

  private final class Segment {
    final Map<Object, Entry> entries = new ConcurrentHashMap<>();

    synchronized void put(Object id, Entry entry) {
      if (entries.size() >= MOST_ENTRIES_PER_SEGMENT) {
        clear();
      }
      if (!entries.containsKey(id) && budget.tryCharge(entry.bytes)) {
        entries.put(id, entry);
      }
    }

    synchronized void clear() {
      entries.values().forEach(entry -> budget.release(entry.bytes));
      entries.clear();
    }
  }
}
