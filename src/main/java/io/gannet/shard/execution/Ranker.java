package io.gannet.shard.execution;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/** A way to find the best matches of one query in a shard. */
interface Ranker {
  /** The best {@code wanted} hits after a point. The tally counts matches on both sides of it. */
  TopHits rank(int wanted, @Nullable After after, Tally tally) throws IOException;

  /** The cheapest ranker that gives the shard's sort. */
  static Ranker of(ShardSearcher shard, Query query) throws IOException {
    List<SortSpec> sort = shard.spec().sort();
    if (sort.isEmpty()) {
      return byScore(shard, query);
    }
    return sort.size() == 1 && sort.getFirst().isIndexOrder()
        ? new IndexOrderRanker(shard, query, Float.NaN)
        : new FieldRanker(shard, query);
  }

  static Ranker byScore(ShardSearcher shard, Query query) throws IOException {
    float constant = QueryFacts.constantScore(shard, query);
    if (!Float.isNaN(constant)) {
      return new IndexOrderRanker(shard, query, constant);
    }
    Ranker nearest = NearestRanker.of(shard, query);
    return nearest != null ? nearest : new ScoreRanker(shard, query);
  }
}
