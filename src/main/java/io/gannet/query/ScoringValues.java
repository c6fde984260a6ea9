package io.gannet.query;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DoubleValues;
import org.apache.lucene.search.DoubleValuesSource;
import org.apache.lucene.search.IndexSearcher;
import org.jspecify.annotations.Nullable;

/** A scoring as Lucene's values. A document for which it gives NaN has none. */
final class ScoringValues extends DoubleValuesSource {
  private final Scoring scoring;

  ScoringValues(Scoring scoring) {
    this.scoring = scoring;
  }

  @Override
  public DoubleValues getValues(LeafReaderContext leaf, @Nullable DoubleValues scores)
      throws IOException {
    Scoring.Leaf values = scoring.open(leaf);
    return new DoubleValues() {
      private double value;

      @Override
      public boolean advanceExact(int doc) throws IOException {
        value = values.of(doc, 0);
        return !Double.isNaN(value);
      }

      @Override
      public double doubleValue() {
        return value;
      }
    };
  }

  @Override
  public boolean needsScores() {
    return false;
  }

  @Override
  public DoubleValuesSource rewrite(IndexSearcher searcher) {
    return this;
  }

  @Override
  public boolean isCacheable(LeafReaderContext leaf) {
    return false;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScoringValues that && scoring.equals(that.scoring);
  }

  @Override
  public int hashCode() {
    return scoring.hashCode();
  }

  @Override
  public String toString() {
    return "per document";
  }
}
