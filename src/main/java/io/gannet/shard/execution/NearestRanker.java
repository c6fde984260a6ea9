package io.gannet.shard.execution;

import io.gannet.mapping.Bounds;
import io.gannet.query.DateProximity;
import io.gannet.query.Scopes;
import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/**
 * Ranks by nearness to a date. In index order the scores of a time series rise all the way to the
 * origin, so nothing could be skipped. This ranks a stretch around the origin instead, and widens
 * it until the hits beat whatever lies outside.
 */
record NearestRanker(ShardSearcher shard, Query query, DateProximity nearness, float boost)
    implements Ranker {
  /** Covers the rounding of scores to floats. */
  private static final double SLACK = 1.000001;

  /** Null unless the score is that of one {@code distance_feature} on a date. */
  static @Nullable Ranker of(ShardSearcher shard, Query query) {
    float boost = 1;
    for (Query scoring = query; ; ) {
      switch (scoring) {
        case DateProximity nearness -> {
          return new NearestRanker(shard, query, nearness, boost);
        }
        case BoostQuery boosted -> {
          boost *= boosted.getBoost();
          scoring = boosted.getQuery();
        }
        case BooleanQuery bool
            when bool.getClauses(Occur.MUST).size() == 1
                && bool.getClauses(Occur.SHOULD).isEmpty() ->
            scoring = bool.getClauses(Occur.MUST).iterator().next();
        default -> {
          return null;
        }
      }
    }
  }

  @Override
  public TopHits rank(int wanted, @Nullable After after, Tally tally) throws IOException {
    MatchCounter.countAll(shard, query, tally);
    double origin = (double) nearness.origin();
    double first = Double.POSITIVE_INFINITY;
    double last = Double.NEGATIVE_INFINITY;
    for (LeafReaderContext leaf : shard.getLeafContexts()) {
      Bounds values = nearness.field().boundsIn(leaf.reader());
      first = Math.min(first, (double) values.min());
      last = Math.max(last, (double) values.max());
    }
    double toNearest = Math.max(0, Math.max(first - origin, origin - last));
    double toFurthest = Math.max(last - origin, origin - first);
    double step = Math.max(1, (last - first) * wanted / shard.getIndexReader().maxDoc());
    for (; toNearest + step < toFurthest && !shard.outOfTime(); step *= 8) {
      double reach = toNearest + step;
      // Rounded outwards, since a double cannot tell nanoseconds apart.
      double margin = 2 * Math.ulp(Math.abs(origin) + reach) + 1;
      Bounds stretch =
          new Bounds((long) (origin - reach - margin), (long) (origin + reach + margin));
      Query within = Scopes.filtered(query, nearness.field().rangeQuery(stretch));
      // An exact count turns off Lucene's pruning, which would search the points after every hit.
      TopHits hits = rank(shard.rewrite(within), wanted, after, new Tally(Integer.MAX_VALUE));
      if (shard.timedOut()
          || (hits.size() == wanted
              && hits.scores()[wanted - 1] > SLACK * boost * nearness.scoreAt(reach))) {
        return hits;
      }
    }
    return rank(query, wanted, after, Tally.none());
  }

  private TopHits rank(Query some, int wanted, @Nullable After after, Tally tally)
      throws IOException {
    return new ScoreRanker(shard, some).rank(wanted, after, tally);
  }
}
