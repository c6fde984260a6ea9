package io.gannet.shard.execution;

import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.LongHeap;
import org.apache.lucene.util.NumericUtils;
import org.jspecify.annotations.Nullable;

/**
 * Ranks by score. Lucene can skip what cannot beat the worst kept hit, but skipped matches go
 * uncounted, so the total is settled first wherever that is cheaper than scoring every match.
 */
final class ScoreRanker implements Ranker {
  /** This many are scored one by one sooner than a bulk scorer has made its buffers. */
  private static final int FEW_IN_A_SEGMENT = 192;

  private final ShardSearcher shard;
  private final Query query;

  ScoreRanker(ShardSearcher shard, Query query) {
    this.shard = shard;
    this.query = query;
  }

  @Override
  public TopHits rank(int wanted, @Nullable After after, Tally tally) throws IOException {
    tally.atLeast(QueryFacts.fewestMatches(shard, query));
    Scout scout = Scout.of(shard, query);
    if (scout != null && QueryFacts.mostMatches(shard, query) <= QueryFacts.FEW_MATCHES) {
      scout = null;
    }
    if (tally.isOpen() && (scout != null || QueryFacts.isWorthCountingFirst(shard, query))) {
      MatchCounter.countAll(shard, query, tally);
      scout = tally.isOpen() && tally.count() <= QueryFacts.FEW_MATCHES ? null : scout;
      tally = Tally.none();
    }
    boolean countsAll =
        tally.isOpen() && tally.outstanding() > QueryFacts.mostMatches(shard, query);
    Weight weight =
        shard.createWeight(
            query, countsAll || scout != null ? ScoreMode.COMPLETE : ScoreMode.TOP_SCORES, 1);
    Weight ahead =
        scout == null ? null : shard.createWeight(scout.query(), ScoreMode.TOP_SCORES, 1);
    Best best =
        new Best(wanted, after, countsAll || scout != null ? Long.MAX_VALUE : tally.outstanding());
    for (LeafReaderContext leaf : shard.segmentsToTake(shard.getLeafContexts(), tally)) {
      ScorerSupplier supplier = weight.scorerSupplier(leaf);
      best.docBase = leaf.docBase;
      if (supplier != null && scout != null && ahead != null && isWorthScouting(supplier, leaf)) {
        Matching exact = new Matching(shard, supplier.get(wanted), leaf);
        scan(ahead.scorerSupplier(leaf), new Verifier(best, exact, scout), leaf);
      } else {
        scan(supplier, best, leaf);
      }
    }
    tally.add(best.seen);
    return best.drain();
  }

  /** Where matches are rare, most of the scout's finds would fail the filters. */
  private static boolean isWorthScouting(ScorerSupplier supplier, LeafReaderContext leaf) {
    return supplier.cost() > Math.max(64, leaf.reader().maxDoc() / 128);
  }

  private void scan(
      @Nullable ScorerSupplier supplier, LeafCollector collector, LeafReaderContext leaf)
      throws IOException {
    if (supplier != null) {
      supplier.setTopLevelScoringClause();
      boolean few = supplier.cost() <= FEW_IN_A_SEGMENT;
      shard.scan(
          (few ? oneByOne(supplier) : supplier).bulkScorer(),
          collector,
          leaf,
          0,
          1 << 16,
          () -> false);
    }
  }

  private static ScorerSupplier oneByOne(ScorerSupplier supplier) {
    return new ScorerSupplier() {
      @Override
      public Scorer get(long leadCost) throws IOException {
        return supplier.get(leadCost);
      }

      @Override
      public long cost() {
        return supplier.cost();
      }
    };
  }

  /** Collects from a scout, and scores its promising documents with the real query. */
  private static final class Verifier implements LeafCollector {
    private final Best best;
    private final Matching exact;
    private final Scout scout;
    private @Nullable Scorable found;

    Verifier(Best best, Matching exact, Scout scout) {
      this.best = best;
      this.exact = exact;
      this.scout = scout;
    }

    @Override
    public void setScorer(Scorable scorer) throws IOException {
      found = scorer;
      prune(scorer);
    }

    @Override
    public void collect(int doc) throws IOException {
      Scorable current = Objects.requireNonNull(found);
      if (current.score() >= scout.leastFor(best.worst)) {
        float score = exact.scoreOf(doc);
        if (score > best.worst && best.offer(score, doc)) {
          prune(current);
        }
      }
    }

    private void prune(Scorable current) throws IOException {
      float least = scout.leastFor(best.worst);
      if (least > 0) {
        current.setMinCompetitiveScore(Math.nextUp(least));
      }
    }
  }

  /** A hit as one long, greater when it is better. */
  private static long pack(float score, int doc) {
    return (long) NumericUtils.floatToSortableInt(score) << 32 | (Integer.MAX_VALUE - doc);
  }

  private static float scoreOf(long hit) {
    return NumericUtils.sortableIntToFloat((int) (hit >> 32));
  }

  private static final class Best implements LeafCollector {
    private final LongHeap heap;
    private final int wanted;
    private final long after;
    private final long toCount;
    private @Nullable Scorable scorer;
    private float worst = Float.NEGATIVE_INFINITY;
    int docBase;
    long seen;

    Best(int wanted, @Nullable After after, long toCount) {
      heap = new LongHeap(wanted);
      this.wanted = wanted;
      this.after = after == null ? Long.MAX_VALUE : pack(after.score(), after.doc());
      this.toCount = toCount;
    }

    @Override
    public void setScorer(Scorable scorer) throws IOException {
      this.scorer = scorer;
      prune(scorer);
    }

    @Override
    public void collect(int doc) throws IOException {
      Scorable current = Objects.requireNonNull(scorer);
      float score = current.score();
      if (++seen == toCount) {
        prune(current);
      }
      // Documents come in order, so one that only ties with the worst hit loses to it.
      if (score > worst && offer(score, doc)) {
        prune(current);
      }
    }

    /** True if the score to beat may have risen. */
    boolean offer(float score, int doc) {
      long hit = pack(score, docBase + doc);
      boolean displaced = hit < after && heap.insertWithOverflow(hit) && heap.size() == wanted;
      if (displaced) {
        worst = scoreOf(heap.top());
      }
      return displaced;
    }

    private void prune(Scorable current) throws IOException {
      if (seen >= toCount && worst >= 0) {
        current.setMinCompetitiveScore(Math.nextUp(worst));
      }
    }

    TopHits drain() {
      long[] hits = new long[heap.size()];
      Arrays.setAll(hits, i -> heap.get(i + 1));
      Arrays.sort(hits);
      int[] docs = new int[hits.length];
      float[] scores = new float[hits.length];
      for (int rank = 0; rank < hits.length; rank++) {
        long hit = hits[hits.length - 1 - rank];
        docs[rank] = Integer.MAX_VALUE - (int) hit;
        scores[rank] = scoreOf(hit);
      }
      return TopHits.of(docs, scores);
    }
  }
}
