package io.gannet.shard.execution;

import io.gannet.common.MemoryBudget;
import io.gannet.query.column.ColumnCache;
import io.gannet.query.column.ReaderCache;
import io.gannet.query.column.ReaderCache.FieldKey;
import io.gannet.task.Task;
import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.QueryCachingPolicy;
import org.apache.lucene.search.UsageTrackingQueryCachingPolicy;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** What a node remembers between searches. Every entry leaves with its segment. */
public final class SearchCaches {
  private final ReaderCache derived;
  private final ColumnCache columns;
  private final FilterCache filters;
  private final QueryCachingPolicy policy = new UsageTrackingQueryCachingPolicy();

  private record BoundsId(SortSpec sort, SortColumn.Kind kind) {}

  public SearchCaches(MemoryBudget budget) {
    derived = new ReaderCache(budget);
    columns = new ColumnCache(derived);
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
    return (BlockBounds) derived.ifDecoded(leaf.reader().getCoreCacheHelper(), keyOfBounds(key));
  }

  BlockBounds bounds(SortKey key, LeafReaderContext leaf, Task task) throws IOException {
    return derived.load(
        leaf.reader().getCoreCacheHelper(),
        keyOfBounds(key),
        BlockBounds.class,
        () -> new BlockBounds(key, leaf, task),
        BlockBounds::bytes);
  }

  private static FieldKey keyOfBounds(SortKey key) {
    return new FieldKey("", new BoundsId(key.spec(), key.kind()));
  }

  FixedBitSet members(Slice slice, LeafReaderContext leaf, Task task) throws IOException {
    return derived.load(
        leaf.reader().getCoreCacheHelper(),
        new FieldKey("", slice),
        FixedBitSet.class,
        () -> slice.members(leaf.reader(), task),
        FixedBitSet::ramBytesUsed);
  }
}
