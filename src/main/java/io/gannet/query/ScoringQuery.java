package io.gannet.query;

import io.gannet.task.Task;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.Explanation;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.QueryVisitor;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TwoPhaseIterator;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.Bits;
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
                return new NewScores(matches.get(leadCost), rescoring());
              }

              @Override
              public BulkScorer bulkScorer() throws IOException {
                return keepsAllMatches()
                    ? new InBulk(matches.bulkScorer(), rescoring(), mode == ScoreMode.TOP_SCORES)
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
                    skips ? rule.ceiling.in(leaf) : null);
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

  /** The new scores of one segment, each computed once. */
  private final class Rescoring {
    private final Scoring.Leaf scoring;
    private final boolean usesScore;
    private final float factor;
    private final @Nullable DoubleUnaryOperator ceiling;
    private int scoredDoc = -1;
    private float score;
    private int scored;

    Rescoring(
        Scoring.Leaf scoring,
        boolean usesScore,
        float factor,
        @Nullable DoubleUnaryOperator ceiling) {
      this.ceiling = ceiling;
      this.scoring = scoring;
      this.usesScore = usesScore;
      this.factor = factor;
    }

    float of(int doc, Scorable matches) throws IOException {
      if (doc != scoredDoc) {
        if ((++scored & 0xFF) == 0) {
          rule.task.check();
        }
        scoredDoc = doc;
        score = boosted(scoring.of(doc, usesScore ? matches.score() : 0));
      }
      return score;
    }

    void replace(int[] docs, float[] scores, int count) throws IOException {
      rule.task.check();
      for (int i = 0; i < count; i++) {
        scores[i] = boosted(scoring.of(docs[i], scores[i]));
      }
    }

    float most(float ownScore) {
      return ceiling == null
          ? Float.MAX_VALUE
          : boosted(ceiling.applyAsDouble(Math.min(ownScore, Float.MAX_VALUE)));
    }

    /**
     * Tells the matches the least own score that can reach this one. Floats order as their bits.
     */
    void require(float least, Scorable matches) throws IOException {
      if (ceiling != null) {
        int low = 0;
        for (int high = Float.floatToIntBits(Float.MAX_VALUE); low < high; ) {
          int middle = (low + high) >>> 1;
          if (most(Float.intBitsToFloat(middle)) < least) {
            low = middle + 1;
          } else {
            high = middle;
          }
        }
        matches.setMinCompetitiveScore(Float.intBitsToFloat(low));
      }
    }

    private float boosted(double value) {
      double boosted = factor * value;
      return boosted > Float.MAX_VALUE ? Float.MAX_VALUE : (float) boosted;
    }
  }

  /** Lets the inner query match a window at a time, which for a disjunction is far quicker. */
  private static final class InBulk extends BulkScorer {
    private final BulkScorer matches;
    private final Rescoring rescoring;
    private final boolean ranks;
    private final int[] docs = new int[128];
    private final float[] scores = new float[docs.length];
    private int waiting;
    private float least;

    /**
     * @param ranks whether every score will be asked for, so that they can be computed ahead
     */
    InBulk(BulkScorer matches, Rescoring rescoring, boolean ranks) {
      this.matches = matches;
      this.rescoring = rescoring;
      this.ranks = ranks;
    }

    @Override
    public int score(LeafCollector collector, @Nullable Bits live, int min, int max)
        throws IOException {
      Relay relay = new Relay(collector);
      int next = matches.score(relay, live, min, max);
      relay.finish();
      return next;
    }

    @Override
    public long cost() {
      return matches.cost();
    }

    private final class Relay extends Scorable implements LeafCollector {
      private final LeafCollector collector;
      private @Nullable Scorable own;
      private int current;

      Relay(LeafCollector collector) {
        this.collector = collector;
      }

      @Override
      public void setScorer(Scorable scorer) throws IOException {
        own = scorer;
        collector.setScorer(this);
      }

      @Override
      public void collect(int doc) throws IOException {
        if (!ranks) {
          current = doc;
          collector.collect(doc);
          return;
        }
        docs[waiting] = doc;
        scores[waiting++] = rescoring.usesScore ? Objects.requireNonNull(own).score() : 0;
        if (waiting == docs.length) {
          finish();
        }
      }

      /** In a loop of their own, the documents' reads and logarithms overlap in the processor. */
      @Override
      public void finish() throws IOException {
        int count = waiting;
        waiting = 0;
        rescoring.replace(docs, scores, count);
        for (int i = 0; i < count; i++) {
          if (scores[i] >= least) {
            current = i;
            collector.collect(docs[i]);
          }
        }
      }

      @Override
      public float score() throws IOException {
        return ranks ? scores[current] : rescoring.of(current, Objects.requireNonNull(own));
      }

      @Override
      public void setMinCompetitiveScore(float score) throws IOException {
        least = score;
        rescoring.require(score, Objects.requireNonNull(own));
      }
    }
  }

  private final class NewScores extends Scorer {
    private final Scorer matches;
    private final Rescoring rescoring;
    private final @Nullable TwoPhaseIterator twoPhase;
    private final DocIdSetIterator iterator;

    NewScores(Scorer matches, Rescoring rescoring) {
      this.matches = matches;
      this.rescoring = rescoring;
      TwoPhaseIterator check = matches.twoPhaseIterator();
      twoPhase =
          rule.minimum == NO_MINIMUM
              ? check
              : new TwoPhaseIterator(check == null ? matches.iterator() : check.approximation()) {
                @Override
                public boolean matches() throws IOException {
                  return (check == null || check.matches()) && score() >= rule.minimum;
                }

                @Override
                public float matchCost() {
                  return MATCH_COST + (check == null ? 0 : check.matchCost());
                }
              };
      iterator =
          twoPhase == null ? matches.iterator() : TwoPhaseIterator.asDocIdSetIterator(twoPhase);
    }

    @Override
    public float score() throws IOException {
      return rescoring.of(matches.docID(), matches);
    }

    @Override
    public int docID() {
      return matches.docID();
    }

    @Override
    public DocIdSetIterator iterator() {
      return iterator;
    }

    @Override
    public @Nullable TwoPhaseIterator twoPhaseIterator() {
      return twoPhase;
    }

    @Override
    public float getMaxScore(int upTo) throws IOException {
      return rescoring.ceiling == null
          ? Float.MAX_VALUE
          : rescoring.most(matches.getMaxScore(upTo));
    }

    @Override
    public int advanceShallow(int target) throws IOException {
      return rescoring.ceiling == null
          ? DocIdSetIterator.NO_MORE_DOCS
          : matches.advanceShallow(target);
    }

    @Override
    public void setMinCompetitiveScore(float least) throws IOException {
      rescoring.require(least, matches);
    }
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
