package io.gannet.mapping;

import java.io.IOException;
import org.apache.lucene.document.SortedNumericDocValuesField;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.DocValuesSkipper;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SortedNumericDocValues;
import org.apache.lucene.search.ConstantScoreScorer;
import org.apache.lucene.search.ConstantScoreWeight;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TwoPhaseIterator;
import org.apache.lucene.search.Weight;
import org.jspecify.annotations.Nullable;

/**
 * A numeric range over doc values. Lucene 10.6 loses matches in a segment whose values lie more
 * than 2^63 apart, as doubles of both signs do, so there each document is checked by itself.
 */
final class ScanQuery extends NumericRangeQuery {
  ScanQuery(String field, Bounds bounds) {
    super(field, bounds);
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost)
      throws IOException {
    Weight inBulk =
        SortedNumericDocValuesField.newSlowRangeQuery(field, bounds.min(), bounds.max())
            .createWeight(searcher, mode, boost);
    return new ConstantScoreWeight(this, boost) {
      @Override
      public @Nullable ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
        DocValuesSkipper extremes = leaf.reader().getDocValuesSkipper(field);
        boolean overflows = extremes != null && extremes.maxValue() - extremes.minValue() < 0;
        if (!overflows) {
          return inBulk.scorerSupplier(leaf);
        }
        TwoPhaseIterator matches = oneByOne(DocValues.getSortedNumeric(leaf.reader(), field));
        return new DefaultScorerSupplier(new ConstantScoreScorer(boost, mode, matches));
      }

      @Override
      public boolean isCacheable(LeafReaderContext leaf) {
        return true;
      }
    };
  }

  private TwoPhaseIterator oneByOne(SortedNumericDocValues values) {
    long min = bounds.min();
    long max = bounds.max();
    return new TwoPhaseIterator(values) {
      @Override
      public boolean matches() throws IOException {
        for (int left = values.docValueCount(); left > 0; left--) {
          long value = values.nextValue();
          if (value >= min) {
            return value <= max;
          }
        }
        return false;
      }

      @Override
      public float matchCost() {
        return 2;
      }
    };
  }
}
