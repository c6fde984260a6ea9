package io.gannet.shard.execution;

import io.gannet.aggregation.AggregationCollector;
import io.gannet.aggregation.Aggregations;
import io.gannet.aggregation.PartialAggregations;
import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.HitLoader;
import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.Collector;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Weight;
import org.jspecify.annotations.Nullable;

/**
 * Ranks, counts and aggregates in one shard. Each of the three makes its own pass, because each has
 * shortcuts that the others would spoil, and takes the count from another pass where it can.
 */
public final class QueryPhase {
  private QueryPhase() {}

  public static QueryResult run(ShardSearcher shard, HitLoader loader) throws IOException {
    return run(shard, loader, shard.spec().window(), shard.spec().trackTotalHits());
  }

  /** Ranks {@code wanted} hits and counts to {@code trackTotalHits}, whatever the request says. */
  public static QueryResult run(
      ShardSearcher shard, HitLoader loader, int wanted, int trackTotalHits) throws IOException {
    QuerySpec spec = shard.spec();
    shard.validate();
    Profiler profiler = spec.profile() ? shard.startProfiling() : null;
    Selection matches = shard.selection();
    Tally tally = new Tally(trackTotalHits);
    PartialAggregations aggregations = aggregate(shard, loader, matches, tally);
    After after =
        spec.searchAfter().isEmpty() ? null : After.values(shard.sort().keys(), spec.searchAfter());
    TopHits hits = rank(shard, wanted, after, tally);
    if (!spec.rescore().isEmpty()) {
      hits = Rescore.apply(shard, hits).slice(0, spec.from() + spec.size());
    }
    float maxScore = maxScore(shard, matches.hits(), hits);
    return new QueryResult(
        hits,
        tally.total(),
        tally.isExact(),
        maxScore,
        shard.timedOut(),
        matches.terminatedEarly(),
        aggregations,
        profiler == null ? null : profiler.report());
  }

  /**
   * The next {@code size} hits of a scroll, with no total and no aggregations.
   *
   * @param after null if this shard has given no hit yet
   */
  public static QueryResult next(ShardSearcher shard, @Nullable Position after, ScrollBuffer buffer)
      throws IOException {
    int size = shard.spec().size();
    TopHits hits = buffer.page(after, size);
    if (hits == null) {
      Query query = shard.selection().hits();
      int wanted = Ranker.of(shard, query) instanceof IndexOrderRanker ? size : buffer.grow(size);
      After start = after == null ? null : After.position(shard, after);
      hits = rank(shard, wanted, start, Tally.none());
      if (wanted > size && !shard.timedOut()) {
        buffer.fill(after, hits, hits.size() < wanted);
      }
      hits = hits.slice(0, size);
    }
    return new QueryResult(hits, 0, true, Float.NaN, shard.timedOut(), false, null, null);
  }

  private static TopHits rank(ShardSearcher shard, int wanted, @Nullable After after, Tally tally)
      throws IOException {
    SpareCores cores = shard.spareCores();
    // A team hands out each segment once, and the search for the nearest goes over them again.
    if (cores == null || NearestRanker.of(shard, shard.selection().hits()) != null) {
      return rankAlone(shard, wanted, after, tally);
    }
    Team.Pass pass = (own, counted) -> rankAlone(own, wanted, after, counted);
    return new Team(shard, cores, pass).run(wanted, tally);
  }

  private static TopHits rankAlone(
      ShardSearcher shard, int wanted, @Nullable After after, Tally tally) throws IOException {
    Query query = shard.selection().hits();
    int most = Math.min(wanted, shard.getIndexReader().numDocs());
    if (most == 0) {
      MatchCounter.countIn(
          shard, query, shard.segmentsToTake(shard.getLeafContexts(), tally), tally);
      return TopHits.EMPTY;
    }
    long queueBytes = most > 1000 ? 48L * most * (1 + shard.spec().sort().size()) : 0;
    shard.task().charge(queueBytes, "ranking hits");
    Collapse collapse = shard.spec().collapse();
    Ranker ranker =
        collapse == null
            ? Ranker.of(shard, query)
            : new CollapsingRanker(shard, query, collapse.field());
    TopHits hits = ranker.rank(most, after, tally).detached();
    shard.task().release(queueBytes);
    if (shard.spec().trackScores() && hits.size() > 0 && Float.isNaN(hits.scores()[0])) {
      float[] scores = Rescore.scoresOf(shard, query, hits);
      return new TopHits(hits.docs(), scores, hits.columns(), hits.groups());
    }
    return hits;
  }

  private static float maxScore(ShardSearcher shard, Query query, TopHits hits) throws IOException {
    QuerySpec spec = shard.spec();
    if (spec.size() == 0) {
      return Float.NaN;
    }
    if (spec.trackScores() && !spec.sort().isEmpty()) {
      hits = Ranker.byScore(shard, query).rank(1, null, Tally.none());
    } else if (!spec.sort().isEmpty()) {
      return Float.NaN;
    }
    return hits.size() == 0 ? Float.NaN : hits.scores()[0];
  }

  private static @Nullable PartialAggregations aggregate(
      ShardSearcher shard, HitLoader loader, Selection matches, Tally tally) throws IOException {
    Aggregations aggregations = shard.spec().aggregations();
    if (aggregations == null) {
      return null;
    }
    Query everything = shard.rewrite(shard.visible(MatchAllDocsQuery.INSTANCE));
    AggregationContext context =
        new AggregationContext(
            shard.context(),
            matches.aggregated(),
            everything,
            shard.caches().columns(),
            loader,
            shard.task());
    boolean timed = shard.request().budgetNanos() != ShardRequest.NO_BUDGET;
    PartialAggregations quick =
        timed ? null : aggregations.fromFewOf(matches.aggregated(), context);
    if (quick != null) {
      return quick;
    }
    AggregationCollector collector = aggregations.collector(context);
    if (timed) {
      collectWhileThereIsTime(shard, matches.aggregated(), collector);
    } else {
      long total = collector.run(matches.aggregated());
      if (shard.spec().postFilter() == null) {
        tally.settle(total);
      }
    }
    return collector.finish();
  }

  private static void collectWhileThereIsTime(ShardSearcher shard, Query query, Collector collector)
      throws IOException {
    Weight weight = shard.createWeight(query, collector.scoreMode(), 1);
    for (LeafReaderContext leaf : shard.getLeafContexts()) {
      BulkScorer scorer = shard.outOfTime() ? null : weight.bulkScorer(leaf);
      if (scorer != null) {
        LeafCollector segment = collector.getLeafCollector(leaf);
        shard.scan(scorer, segment, leaf, 0, 1 << 16, () -> false);
        segment.finish();
      }
    }
  }
}
