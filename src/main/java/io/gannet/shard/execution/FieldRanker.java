package io.gannet.shard.execution;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DocIdStream;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.jspecify.annotations.Nullable;

/**
 * Ranks by sort keys, one segment at a time and the most promising first. What the earlier segments
 * have found is a bar that a later one must clear.
 */
final class FieldRanker implements Ranker {
  /** Smaller segments are read whole sooner than their blocks can be weighed. */
  private static final int FEWEST_DOCS_FOR_BLOCKS = 1024;

  private final ShardSearcher shard;
  private final Query query;
  private final ShardSort sort;

  FieldRanker(ShardSearcher shard, Query query) {
    this.shard = shard;
    this.query = query;
    sort = shard.sort();
  }

  @Override
  public TopHits rank(int wanted, @Nullable After after, Tally tally) throws IOException {
    tally.atLeast(QueryFacts.fewestMatches(shard, query));
    boolean prunes = sort.lead().spec().isBestScoreFirst() && !tally.isOpen();
    Weight matches = shard.createWeight(query, ScoreMode.COMPLETE_NO_SCORES, 1);
    Weight weight =
        sort.needsScores()
            ? shard.createWeight(query, prunes ? ScoreMode.TOP_SCORES : ScoreMode.COMPLETE, 1)
            : matches;
    TopHits best = TopHits.EMPTY;
    for (LeafReaderContext leaf : shard.segmentsToTake(bestFirst(), tally)) {
      if (shard.outOfTime()) {
        break;
      }
      SegmentTop top = new SegmentTop(sort, leaf, wanted, after, best);
      BlockBounds known = shard.caches().knownBounds(sort.lead(), leaf);
      if (known != null && top.isBeyond(known.bestOfSegment(), 0)) {
        MatchCounter.count(shard, matches, leaf, tally);
        continue;
      }
      ScorerSupplier supplier = weight.scorerSupplier(leaf);
      if (supplier == null) {
        continue;
      }
      if (suitsBlocks(leaf, supplier.cost(), wanted)) {
        MatchCounter.count(shard, matches, leaf, tally);
        walk(leaf, new Scorers(shard, weight, leaf, supplier), top, wanted);
      } else {
        if (prunes) {
          supplier.setTopLevelScoringClause();
        }
        EveryMatch all = new EveryMatch(top, sort.needsScores(), prunes);
        shard.scan(supplier.bulkScorer(), all, leaf, 0, 1 << 16, () -> false);
        all.flush();
        tally.add(all.seen);
      }
      best = best.union(top.drain(), shard.spec().sort(), wanted);
    }
    return best;
  }

  private void walk(LeafReaderContext leaf, Scorers scorers, SegmentTop top, int wanted)
      throws IOException {
    BlockBounds bounds = bounds(leaf);
    if (sort.lead() instanceof NumberKey number) {
      number.confine(top, query, leaf);
    }
    BlockBounds tieBounds = top.firstKey() > bounds.bestOfSegment() ? null : tieBounds(leaf);
    if (tieBounds != null
        || !bounds.isScattered()
        || !new ValueWalk(shard, sort.lead(), leaf, bounds, top).run(scorers, wanted)) {
      new BlockWalk(shard, leaf, bounds, tieBounds, top).run(scorers, wanted);
    }
  }

  private @Nullable BlockBounds tieBounds(LeafReaderContext leaf) throws IOException {
    List<SortKey> keys = sort.keys();
    return keys.size() > 1 && keys.get(1).spec().hasLastingKeys() && bounds(leaf).tiesAtTheTop()
        ? shard.caches().bounds(keys.get(1), leaf, shard.task())
        : null;
  }

  private boolean suitsBlocks(LeafReaderContext leaf, long matches, int wanted) throws IOException {
    int maxDoc = leaf.reader().maxDoc();
    return sort.lead().spec().hasLastingKeys()
        && maxDoc >= FEWEST_DOCS_FOR_BLOCKS
        && matches > 256 + 2L * wanted
        && matches > maxDoc / (4 * BlockBounds.SIZE)
        && (ValueWalk.pays(maxDoc, matches, wanted)
            || !bounds(leaf).isScattered()
            || tieBounds(leaf) != null);
  }

  private BlockBounds bounds(LeafReaderContext leaf) throws IOException {
    return shard.caches().bounds(sort.lead(), leaf, shard.task());
  }

  /** Segments whose bounds nobody has needed yet are new or small, and go first. */
  private List<LeafReaderContext> bestFirst() {
    List<LeafReaderContext> leaves = shard.getLeafContexts();
    if (leaves.size() < 2 || sort.lead().kind() == SortColumn.Kind.TERM) {
      return leaves;
    }
    long[] best = new long[leaves.size()];
    for (LeafReaderContext leaf : leaves) {
      BlockBounds bounds = shard.caches().knownBounds(sort.lead(), leaf);
      best[leaf.ord] = bounds == null ? Long.MIN_VALUE : bounds.bestOfSegment();
    }
    List<LeafReaderContext> ordered = new ArrayList<>(leaves);
    ordered.sort((a, b) -> Long.compare(best[a.ord], best[b.ord]));
    return ordered;
  }

  /** Hands every match of a bulk scorer to the segment's queue, a block at a time. */
  private static final class EveryMatch implements LeafCollector {
    private final SegmentTop top;
    private final boolean scored;
    private final boolean prunes;
    private @Nullable Scorable scorer;
    private int pending;
    long seen;

    EveryMatch(SegmentTop top, boolean scored, boolean prunes) {
      this.top = top;
      this.scored = scored;
      this.prunes = prunes;
    }

    @Override
    public void setScorer(Scorable scorer) {
      this.scorer = scorer;
    }

    @Override
    public void collect(int doc) throws IOException {
      if (scored) {
        top.scores[pending] = Objects.requireNonNull(scorer).score();
      }
      top.docs[pending++] = doc;
      if (pending == top.docs.length) {
        flush();
        if (prunes) {
          Objects.requireNonNull(scorer).setMinCompetitiveScore(top.lowestUsefulScore());
        }
      }
    }

    @Override
    public void collect(DocIdStream stream) throws IOException {
      if (scored) {
        stream.forEach(this::collect);
        return;
      }
      flush();
      while ((pending = stream.intoArray(top.docs)) > 0) {
        flush();
      }
    }

    void flush() throws IOException {
      top.offer(pending);
      seen += pending;
      pending = 0;
    }
  }
}
