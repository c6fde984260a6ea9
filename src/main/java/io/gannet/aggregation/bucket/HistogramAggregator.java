package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Level;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.ValueSource;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;

/** Counts a histogram in a shard. */
final class HistogramAggregator extends ZonedAggregator {
  private final ValueSource source;
  private final Histogram.Bounds<Number> extendedKeys;

  HistogramAggregator(
      AggregationContext context,
      ValueSource source,
      int owners,
      Level level,
      Histogram.Bounds<Number> extendedKeys)
      throws IOException {
    super(context, List.of(source), owners, level, MANY);
    this.source = source;
    this.extendedKeys = extendedKeys;
  }

  @Override
  public boolean collectWhole(LeafReaderContext segment) {
    return source.min() > source.max();
  }

  @Override
  public Partial[] build(int[] owners) throws IOException {
    int[][] chosen = Arrays.copyOf(groups.bucketsOf(owners), owners.length + 1);
    for (int i = 0; i < owners.length; i++) {
      chosen[i] = Best.sorted(chosen[i], groups::compare);
    }
    chosen[owners.length] = new int[] {NO_BUCKET};
    List<List<Bucket>> built = buckets(chosen);
    List<Partial> empty = built.getLast().getFirst().children();
    var axis = new Histogram.Axis(source.style(), extendedKeys.min(), extendedKeys.max(), empty);
    Partial[] found = new Partial[owners.length];
    Arrays.setAll(found, i -> new Histogram.Found(axis, built.get(i)));
    return found;
  }
}
