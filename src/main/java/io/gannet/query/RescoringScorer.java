package io.gannet.query;

import java.io.IOException;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.TwoPhaseIterator;
import org.jspecify.annotations.Nullable;

/** The matches of a {@link ScoringQuery}, one at a time, without those below the minimum. */
final class RescoringScorer extends Scorer {
  private final Scorer matches;
  private final Rescoring rescoring;
  private final @Nullable TwoPhaseIterator twoPhase;
  private final DocIdSetIterator iterator;

  RescoringScorer(Scorer matches, Rescoring rescoring, float minimum) {
    this.matches = matches;
    this.rescoring = rescoring;
    TwoPhaseIterator check = matches.twoPhaseIterator();
    twoPhase =
        minimum == ScoringQuery.NO_MINIMUM
            ? check
            : new TwoPhaseIterator(check == null ? matches.iterator() : check.approximation()) {
              @Override
              public boolean matches() throws IOException {
                return (check == null || check.matches()) && score() >= minimum;
              }

              @Override
              public float matchCost() {
                return ScoringQuery.MATCH_COST + (check == null ? 0 : check.matchCost());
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
    return rescoring.ceiling == null ? Float.MAX_VALUE : rescoring.most(matches.getMaxScore(upTo));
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
