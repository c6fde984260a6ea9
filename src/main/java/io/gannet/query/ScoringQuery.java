package io.gannet.query;

import io.gannet.task.Task;
import java.io.IOException;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.Explanation;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.jspecify.annotations.Nullable;

/** Gives the matches of a query new scores, and drops those that fall below a minimum. */
public final class ScoringQuery extends Query {
  static final float NO_MINIMUM = Float.NEGATIVE_INFINITY;

  /** Enough that a conjunction tries all its other clauses first. */
  static final float MATCH_COST = 1000;

  /** What the new score makes of the query's own, and what a boost therefore multiplies. */
  enum Input {
    UNUSED,
    /** The boost multiplies the new score. */
    PLAIN,
    /** The boost multiplies the query's own score, before the new one is computed from it. */
    BOOSTED,
    /** As {@link #BOOSTED}, where the query's own score is not used. */
    REPLACED
  }

  /** What lets the query skip the matches whose own score is too low for the new one to compete. */
  interface Ceiling {
    /** The most that the new score can be for a given own score, with which it rises; or null. */
    @Nullable DoubleUnaryOperator in(LeafReaderContext leaf) throws IOException;
  }

  /** {@code name} is for explanations. */
  record Rule(
      String name, Scoring scoring, Input input, float minimum, Ceiling ceiling, Task task) {}

  private final Query query;
  private final Rule rule;

  ScoringQuery(Query query, Rule rule) {
    this.query = query;
    this.rule = rule;
  }

  public Query inner() {
    return query;
  }

  /** Whether it matches just what its inner query does. */
  public boolean keepsAllMatches() {
    return rule.minimum == NO_MINIMUM;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public Query rewrite(IndexSearcher searcher) throws IOException {
    Query rewritten = query.rewrite(searcher);
    return rewritten == query ? this : new ScoringQuery(rewritten, rule);
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost)
      throws IOException {
    if (!mode.needsScores() && keepsAllMatches()) {
      return searcher.createWeight(query, mode, boost);
    }
    boolean usesScore = rule.input == Input.PLAIN || rule.input == Input.BOOSTED;
    boolean boostsInput = rule.input == Input.BOOSTED || rule.input == Input.REPLACED;
    List<LeafReaderContext> leaves = searcher.getIndexReader().leaves();
    boolean skips =
        usesScore
            && mode == ScoreMode.TOP_SCORES
            && !leaves.isEmpty()
            && rule.ceiling.in(leaves.getFirst()) != null;
    Weight inner =
        searcher.createWeight(
            query,
            skips
                ? ScoreMode.TOP_SCORES
                : usesScore ? ScoreMode.COMPLETE : ScoreMode.COMPLETE_NO_SCORES,
            boostsInput ? boost : 1);
    float factor = boostsInput ? 1 : boost;
    return new Weight(this) {
      @Override
      public @Nullable ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
        ScorerSupplier matches = inner.scorerSupplier(leaf);
        return matches == null
            ? null
            : new ScorerSupplier() {
              @Override
              public Scorer get(long leadCost) throws IOException {
                return new RescoringScorer(matches.get(leadCost), rescoring(), rule.minimum);
              }

              @Override
              public BulkScorer bulkScorer() throws IOException {
                return keepsAllMatches()
                    ? new RescoringBulkScorer(
                        matches.bulkScorer(), rescoring(), mode == ScoreMode.TOP_SCORES)
                    : super.bulkScorer();
              }

              @Override
              public void setTopLevelScoringClause() throws IOException {
                if (skips) {
                  matches.setTopLevelScoringClause();
                }
              }

              private Rescoring rescoring() throws IOException {
                return new Rescoring(
                    rule.scoring.open(leaf),
                    usesScore,
                    factor,
                    skips ? rule.ceiling.in(leaf) : null,
                    rule.task);
              }

              @Override
              public long cost() {
                return matches.cost();
              }
            };
      }

      @Override
      public Explanation explain(LeafReaderContext leaf, int doc) throws IOException {
        Scorer scorer = scorer(leaf);
        List<Explanation> input = usesScore ? List.of(inner.explain(leaf, doc)) : List.of();
        return scorer != null && scorer.iterator().advance(doc) == doc
            ? Explanation.match(scorer.score(), rule.name, input)
            : Explanation.noMatch("no match, or a score below the minimum, in " + rule.name, input);
      }

      @Override
      public boolean isCacheable(LeafReaderContext leaf) {
        return false;
      }
    };
  }

  @Override
  public void visit(QueryVisitor visitor) {
    query.visit(visitor.getSubVisitor(Occur.MUST, this));
  }

  @Override
  public String toString(String field) {
    return rule.name + "(" + query.toString(field) + ")";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScoringQuery that && query.equals(that.query) && rule.equals(that.rule);
  }

  @Override
  public int hashCode() {
    return 31 * query.hashCode() + rule.hashCode();
  }
}
