package io.gannet.query;

import java.io.IOException;
import java.util.Objects;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.util.Bits;
import org.jspecify.annotations.Nullable;

/** Lets the inner query match a window at a time, which for a disjunction is far quicker. */
final class RescoringBulkScorer extends BulkScorer {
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
  RescoringBulkScorer(BulkScorer matches, Rescoring rescoring, boolean ranks) {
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
