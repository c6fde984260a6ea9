package io.gannet.shard.execution;

import io.gannet.query.Scopes;
import java.io.IOException;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.FilteredDocIdSetIterator;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.Weight;

/**
 * The documents of a search as two rewritten queries. Options that drop matches become filters, so
 * that no pass over the shard has to know about them.
 *
 * @param aggregated what aggregations see
 * @param hits what is ranked and counted: the same, after {@code post_filter}
 */
record Selection(Query aggregated, Query hits, boolean terminatedEarly) {
  static Selection of(ShardSearcher shard) throws IOException {
    QuerySpec spec = shard.spec();
    Query aggregated = shard.scoringQuery();
    if (!Float.isNaN(spec.minScore())) {
      aggregated = narrow(shard, aggregated, scoringAtLeast(shard, aggregated, spec.minScore()));
    }
    Query postFilter = shard.postFilter();
    Query hits = postFilter == null ? aggregated : narrow(shard, aggregated, postFilter);
    int limit = Math.min(spec.terminateAfter(), shard.getIndexReader().numDocs());
    if (limit > 0) {
      shard.task().charge(16L * limit, "terminate_after");
      TopHits first = new IndexOrderRanker(shard, hits, 0).rank(limit + 1, null, Tally.none());
      if (first.size() > limit) {
        Query before = DocSetQuery.range(0, first.docs()[limit - 1] + 1);
        return new Selection(narrow(shard, aggregated, before), narrow(shard, hits, before), true);
      }
    }
    return new Selection(aggregated, hits, false);
  }

  private static Query narrow(ShardSearcher shard, Query query, Query filter) throws IOException {
    return shard.rewrite(Scopes.filtered(query, filter));
  }

  private static Query scoringAtLeast(ShardSearcher shard, Query query, float minScore)
      throws IOException {
    Weight weight = shard.createWeight(query, ScoreMode.COMPLETE, 1);
    return new DocSetQuery(
        "min_score " + minScore,
        leaf -> {
          Scorer scorer = weight.scorer(leaf);
          if (scorer == null) {
            return DocIdSetIterator.empty();
          }
          return new FilteredDocIdSetIterator(scorer.iterator()) {
            private int steps;

            @Override
            protected boolean match(int doc) throws IOException {
              if ((++steps & 0xFFF) == 0) {
                shard.task().check();
              }
              return scorer.score() >= minScore;
            }
          };
        });
  }
}
