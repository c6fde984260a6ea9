package io.gannet.mapping;

import java.io.IOException;
import java.util.Objects;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.ConstantScoreScorerSupplier;
import org.apache.lucene.search.ConstantScoreWeight;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.Weight;
import org.jspecify.annotations.Nullable;

/**
 * A numeric range over a field with both points and a skip index, choosing between them in each
 * segment. Points find a few documents fastest but collect every match before giving the first. Doc
 * values win when another clause leads, or when matches are so common that a scan meets them at
 * once.
 */
public final class BoundsQuery extends NumericRangeQuery {
  /** A range that holds more than this share of a segment is scanned. */
  private static final int COMMON_SHARE = 8;

  /** A searcher that may hold the values decoded, which is faster to scan than the index. */
  public interface Decoding {
    /** Null if it does not. {@code leadCost} is as for {@link ScorerSupplier#get}. */
    @Nullable DocIdSetIterator decoded(
        BoundsQuery range, LeafReader segment, long cost, long leadCost) throws IOException;
  }

  BoundsQuery(String field, Bounds bounds) {
    super(field, bounds);
  }

  public String field() {
    return field;
  }

  public Bounds bounds() {
    return bounds;
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost)
      throws IOException {
    Weight points =
        LongPoint.newRangeQuery(field, bounds.min(), bounds.max())
            .createWeight(searcher, mode, boost);
    Weight scan = new ScanQuery(field, bounds).createWeight(searcher, mode, boost);
    return new ConstantScoreWeight(this, boost) {
      @Override
      public @Nullable ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
        ScorerSupplier byPoints = points.scorerSupplier(leaf);
        if (byPoints == null) {
          return null;
        }
        return new ScorerSupplier() {
          @Override
          public Scorer get(long leadCost) throws IOException {
            return cheaper(byPoints, leaf, leadCost).get(leadCost);
          }

          @Override
          public BulkScorer bulkScorer() throws IOException {
            return cheaper(byPoints, leaf, Long.MAX_VALUE).bulkScorer();
          }

          @Override
          public long cost() {
            return byPoints.cost();
          }
        };
      }

      private ScorerSupplier cheaper(ScorerSupplier byPoints, LeafReaderContext leaf, long leadCost)
          throws IOException {
        int maxDoc = leaf.reader().maxDoc();
        long matches = byPoints.cost();
        if (matches <= leadCost && matches <= maxDoc / COMMON_SHARE) {
          return byPoints;
        }
        DocIdSetIterator decoded =
            searcher instanceof Decoding source
                ? source.decoded(BoundsQuery.this, leaf.reader(), matches, leadCost)
                : null;
        return decoded != null
            ? ConstantScoreScorerSupplier.fromIterator(decoded, boost, mode, maxDoc)
            : Objects.requireNonNullElse(scan.scorerSupplier(leaf), byPoints);
      }

      @Override
      public int count(LeafReaderContext leaf) throws IOException {
        return points.count(leaf);
      }

      @Override
      public boolean isCacheable(LeafReaderContext leaf) {
        return true;
      }
    };
  }
}
