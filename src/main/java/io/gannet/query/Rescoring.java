package io.gannet.query;

import io.gannet.task.Task;
import java.io.IOException;
import java.util.function.DoubleUnaryOperator;
import org.apache.lucene.search.Scorable;
import org.jspecify.annotations.Nullable;

/** A {@link ScoringQuery}'s new scores in one segment, each computed once. */
final class Rescoring {
  private final Scoring.Leaf scoring;
  final boolean usesScore;
  private final float factor;
  final @Nullable DoubleUnaryOperator ceiling;
  private final Task task;
  private int scoredDoc = -1;
  private float score;
  private int scored;

  Rescoring(
      Scoring.Leaf scoring,
      boolean usesScore,
      float factor,
      @Nullable DoubleUnaryOperator ceiling,
      Task task) {
    this.task = task;
    this.ceiling = ceiling;
    this.scoring = scoring;
    this.usesScore = usesScore;
    this.factor = factor;
  }

  float of(int doc, Scorable matches) throws IOException {
    if (doc != scoredDoc) {
      if ((++scored & 0xFF) == 0) {
        task.check();
      }
      scoredDoc = doc;
      score = boosted(scoring.of(doc, usesScore ? matches.score() : 0));
    }
    return score;
  }

  void replace(int[] docs, float[] scores, int count) throws IOException {
    task.check();
    for (int i = 0; i < count; i++) {
      scores[i] = boosted(scoring.of(docs[i], scores[i]));
    }
  }

  float most(float ownScore) {
    return ceiling == null
        ? Float.MAX_VALUE
        : boosted(ceiling.applyAsDouble(Math.min(ownScore, Float.MAX_VALUE)));
  }

  /** Tells the matches the least own score that can reach this one. Floats order as their bits. */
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
