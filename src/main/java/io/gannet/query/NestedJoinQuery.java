package io.gannet.query;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.ConstantScoreScorer;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.FilterWeight;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.apache.lucene.search.join.ToParentBlockJoinQuery;
import org.apache.lucene.util.BitSet;
import org.apache.lucene.util.Bits;
import org.jspecify.annotations.Nullable;

/**
 * Lucene's join from nested objects to their owner, with a bulk scorer of its own. Lucene's applies
 * the accepted documents to the objects, so a {@code must_not} beside the join would hide them.
 */
public final class NestedJoinQuery extends ToParentBlockJoinQuery {
  private final Nested.Level owners;
  private final org.apache.lucene.search.join.ScoreMode combination;

  NestedJoinQuery(
      Query objects, Nested.Level owners, org.apache.lucene.search.join.ScoreMode combination) {
    super(objects, owners, combination);
    this.owners = owners;
    this.combination = combination;
  }

  String ownerPath() {
    return owners.path();
  }

  /** How the objects' scores make their owner's. */
  public org.apache.lucene.search.join.ScoreMode combination() {
    return combination;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public Query rewrite(IndexSearcher searcher) throws IOException {
    Query objects = getChildQuery().rewrite(searcher);
    return objects == getChildQuery() ? this : new NestedJoinQuery(objects, owners, combination);
  }

  /** Shows the objects' terms to dfs and to the highlighter, which Lucene's own does not. */
  @Override
  public void visit(QueryVisitor visitor) {
    getChildQuery().visit(visitor.getSubVisitor(Occur.MUST, this));
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost)
      throws IOException {
    return new FilterWeight(super.createWeight(searcher, mode, boost)) {
      @Override
      public @Nullable ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
        ScorerSupplier joined = in.scorerSupplier(leaf);
        return joined == null
            ? null
            : new ScorerSupplier() {
              @Override
              public Scorer get(long leadCost) throws IOException {
                return joined.get(leadCost);
              }

              @Override
              public BulkScorer bulkScorer() throws IOException {
                Scorer objects =
                    mode.needsScores()
                        ? null
                        : searcher.createWeight(getChildQuery(), mode, 1).scorer(leaf);
                return objects == null
                    ? super.bulkScorer()
                    : new Owners(objects.iterator(), owners.getBitSet(leaf));
              }

              @Override
              public long cost() {
                return joined.cost();
              }

              @Override
              public void setTopLevelScoringClause() throws IOException {
                joined.setTopLevelScoringClause();
              }
            };
      }
    };
  }

  /** Without scores, each object only has to name its owner, which is the next one after it. */
  private static final class Owners extends BulkScorer {
    private final DocIdSetIterator objects;
    private final BitSet owners;

    Owners(DocIdSetIterator objects, BitSet owners) {
      this.objects = objects;
      this.owners = owners;
    }

    @Override
    public int score(LeafCollector collector, @Nullable Bits accepted, int min, int max)
        throws IOException {
      collector.setScorer(new ConstantScoreScorer(0, ScoreMode.COMPLETE_NO_SCORES, objects));
      int first = min == 0 ? 0 : owners.prevSetBit(Math.min(min, owners.length()) - 1) + 1;
      int object = objects.docID() < first ? objects.advance(first) : objects.docID();
      while (object != DocIdSetIterator.NO_MORE_DOCS) {
        int owner = owners.nextSetBit(object);
        if (owner >= max) {
          return owner;
        }
        if (accepted == null || accepted.get(owner)) {
          collector.collect(owner);
        }
        do {
          object = objects.nextDoc();
        } while (object < owner);
      }
      return DocIdSetIterator.NO_MORE_DOCS;
    }

    @Override
    public long cost() {
      return objects.cost();
    }
  }
}
