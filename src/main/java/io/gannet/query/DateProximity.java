package io.gannet.query;

import io.gannet.mapping.DateType;
import java.io.IOException;
import org.apache.lucene.document.LongField;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Weight;

/** {@code distance_feature} on a date: the further from the origin, the lower the score. */
public final class DateProximity extends AnnotatedQuery {
  private final DateType field;
  private final long origin;
  private final long pivot;

  DateProximity(DateType field, long origin, long pivot) {
    super(LongField.newDistanceFeatureQuery(field.name(), 1, origin, pivot));
    this.field = field;
    this.origin = origin;
    this.pivot = pivot;
  }

  public DateType field() {
    return field;
  }

  public long origin() {
    return origin;
  }

  public double scoreAt(double distance) {
    return pivot / (pivot + distance);
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost)
      throws IOException {
    return mode.needsScores()
        ? super.createWeight(searcher, mode, boost)
        : searcher.createWeight(searcher.rewrite(field.existsQuery()), mode, boost);
  }
}
