package io.gannet.shard.store;

import io.gannet.common.MemoryBudget;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;

/**
 * Bloom filters over the ids of segments. Looking for a new id misses in every segment, and a
 * filter makes such a miss a tenth of the cost. One is built only once a segment's misses have cost
 * as much as building it would, so a shard that is never asked for ids pays nothing.
 */
final class IdFilters {
  private static final int IDS_PER_WORD = 4;

  /** Reading an id in order costs about this much less than searching for one. */
  private static final int IDS_READ_PER_MISS = 32;

  private final MemoryBudget budget;
  private final Map<IndexReader.CacheKey, Filter> filters = new ConcurrentHashMap<>();

  IdFilters(MemoryBudget budget) {
    this.budget = budget;
  }

  static long hash(BytesRef idTerm) {
    return StringHelper.murmurhash3_x86_32(idTerm, 0) * 0x9e3779b97f4a7c15L;
  }

  /** The filter of a segment that the caller keeps open. It lasts until the segment closes. */
  Filter of(LeafReader segment) {
    IndexReader.CacheHelper core = segment.getCoreCacheHelper();
    return filters.computeIfAbsent(
        core.getKey(),
        _ -> {
          var filter = new Filter(segment.maxDoc());
          core.addClosedListener(
              key -> {
                filters.remove(key);
                budget.release(filter.bytes());
              });
          return filter;
        });
  }

  /** Passes every id until it is built. All the bits of one id are in one word. */
  final class Filter {
    private final int docs;
    private final AtomicInteger missesUntilBuilt;
    private volatile long @Nullable [] words;

    private Filter(int docs) {
      this.docs = docs;
      missesUntilBuilt = new AtomicInteger(docs / IDS_READ_PER_MISS + 8);
    }

    boolean mayContain(long hash) {
      long[] built = words;
      return built == null || (~built[wordOf(hash, built)] & bitsOf(hash)) == 0;
    }

    void noteMisses(Terms ids, int count) throws IOException {
      int left = missesUntilBuilt.get() > 0 ? missesUntilBuilt.getAndAdd(-count) : 0;
      if (left > 0 && left <= count) {
        build(ids);
      }
    }

    private void build(Terms ids) throws IOException {
      int length = docs / IDS_PER_WORD + 1;
      long bytes = (long) length * Long.BYTES;
      // A filter only saves time, so it leaves room for the work that cannot do without memory.
      if (budget.used() + bytes > budget.limit() / 2) {
        missesUntilBuilt.set(docs / IDS_READ_PER_MISS + 8);
        return;
      }
      long[] built = new long[length];
      TermsEnum each = ids.iterator();
      for (BytesRef id; (id = each.next()) != null; ) {
        long hash = hash(id);
        built[wordOf(hash, built)] |= bitsOf(hash);
      }
      budget.force(bytes);
      words = built;
    }

    private long bytes() {
      long[] built = words;
      return built == null ? 0 : (long) built.length * Long.BYTES;
    }

    private static int wordOf(long hash, long[] words) {
      return (int) (((hash >>> 32) * words.length) >>> 32);
    }

    private static long bitsOf(long hash) {
      return 1L << (hash >>> 2)
          | 1L << (hash >>> 8)
          | 1L << (hash >>> 14)
          | 1L << (hash >>> 20)
          | 1L << (hash >>> 26);
    }
  }
}
