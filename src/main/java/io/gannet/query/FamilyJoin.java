package io.gannet.query;

import io.gannet.common.UniqueQuery;
import io.gannet.mapping.FieldType;
import io.gannet.query.column.ColumnCursor;
import io.gannet.query.column.GlobalOrdinals;
import java.io.IOException;
import java.util.function.IntUnaryOperator;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.ConstantScoreScorer;
import org.apache.lucene.search.ConstantScoreWeight;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TwoPhaseIterator;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A join without scores or counts: the targets that have the same parent id as some source. The ids
 * are read from decoded columns, which is several times faster than Lucene's join reads them.
 */
final class FamilyJoin extends UniqueQuery {
  private final QueryContext context;
  private final FieldType ids;
  private final Query targets;
  private final GlobalOrdinals ordinals;
  private final FixedBitSet families;

  FamilyJoin(QueryContext context, FieldType ids, Query sources, Query targets) throws IOException {
    this.context = context;
    this.ids = ids;
    this.targets = targets;
    ordinals = context.columns().globalOrdinals(context.reader(), ids);
    families = new FixedBitSet(ordinals.count());
    Weight weight = weigh(sources);
    for (LeafReaderContext leaf : context.reader().leaves()) {
      context.task().check();
      BulkScorer scorer = weight.bulkScorer(leaf);
      if (scorer != null) {
        scorer.score(
            new Marker(familyOf(leaf), families),
            leaf.reader().getLiveDocs(),
            0,
            DocIdSetIterator.NO_MORE_DOCS);
      }
    }
  }

  private record Marker(IntUnaryOperator familyOf, FixedBitSet families) implements LeafCollector {
    @Override
    public void setScorer(Scorable scorer) {}

    @Override
    public void collect(int doc) {
      int family = familyOf.applyAsInt(doc);
      if (family >= 0) {
        families.set(family);
      }
    }
  }

  private Weight weigh(Query filter) throws IOException {
    IndexSearcher searcher = context.searcher();
    return searcher.createWeight(searcher.rewrite(filter), ScoreMode.COMPLETE_NO_SCORES, 1);
  }

  /** Negative for a document without one. */
  private IntUnaryOperator familyOf(LeafReaderContext leaf) {
    ColumnCursor cursor = context.columns().cursor(leaf.reader(), ids);
    int[] global = ordinals.ofSegment(leaf.ord);
    return doc -> {
      int own = cursor.moveTo(doc) == 0 ? -1 : (int) cursor.value(0);
      return own < 0 || global == null ? own : global[own];
    };
  }

  @Override
  public Query rewrite(IndexSearcher searcher) {
    return families.scanIsEmpty() ? MatchNoDocsQuery.INSTANCE : this;
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost)
      throws IOException {
    Weight candidates = weigh(targets);
    return new ConstantScoreWeight(this, boost) {
      @Override
      public @Nullable ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
        Scorer all = candidates.scorer(leaf);
        if (all == null) {
          return null;
        }
        IntUnaryOperator familyOf = familyOf(leaf);
        var related =
            new TwoPhaseIterator(all.iterator()) {
              @Override
              public boolean matches() {
                int family = familyOf.applyAsInt(approximation.docID());
                return family >= 0 && families.get(family);
              }

              @Override
              public float matchCost() {
                return 10;
              }
            };
        return new DefaultScorerSupplier(new ConstantScoreScorer(boost, mode, related));
      }

      @Override
      public boolean isCacheable(LeafReaderContext leaf) {
        return false;
      }
    };
  }

  @Override
  public String toString(String field) {
    return "join(" + ids.name() + ")";
  }
}
