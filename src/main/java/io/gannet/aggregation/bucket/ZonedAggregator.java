package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.Level;
import io.gannet.aggregation.core.ValueSource;
import io.gannet.query.column.Column;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Groups by steps of a value. Where the bounds of a column's zones show that a stretch of documents
 * lies in one bucket, as with times indexed in order, no value of it is read.
 */
abstract class ZonedAggregator extends GroupingAggregator {
  /** With fewer rows than this in a zone, reading their values is as quick as its bounds. */
  private static final int ROWS_PER_ZONE = 2;

  private final @Nullable Stepped steps;
  private final Block part = new Block();

  ZonedAggregator(
      AggregationContext context, List<ValueSource> sources, int owners, Level level, int returned)
      throws IOException {
    super(context, sources, owners, level, returned);
    boolean alone = sources.size() == 1 && !childrenWait();
    steps = alone && sources.getFirst() instanceof Stepped stepped ? stepped : null;
  }

  @Override
  public void collect(Block block) throws IOException {
    int lastZone = block.doc(block.size() - 1) >> Column.ZONE_SHIFT;
    int zone = block.doc(0) >> Column.ZONE_SHIFT;
    boolean close = (lastZone - zone) * ROWS_PER_ZONE <= block.size();
    if (close && block.onlyBucket() >= 0 && steps != null) {
      Column column = steps.unstepped(block.page());
      if (column != null && column.isDense()) {
        collectByZone(block, steps, column, zone, lastZone);
        return;
      }
    }
    super.collect(block);
  }

  private void collectByZone(Block block, Stepped steps, Column column, int firstZone, int lastZone)
      throws IOException {
    int zone = firstZone;
    int done = 0;
    while (zone <= lastZone) {
      int first = zone;
      long step = steps.stepOf(column.zoneMin(zone));
      while (zone <= lastZone && isWithin(column, zone, steps, step)) {
        zone++;
      }
      if (zone == first) {
        zone++;
        continue;
      }
      int from = block.rowOf(first << Column.ZONE_SHIFT, done);
      int to = block.rowOf(zone << Column.ZONE_SHIFT, from);
      collectMixed(block, done, from);
      if (to > from && steps.keeps(step)) {
        int bucket = groups.index().add(block.onlyBucket(), step, to - from);
        if (!children.isEmpty()) {
          children.collect(part.slice(block, from, to).inBucket(bucket));
        }
      }
      done = to;
    }
    collectMixed(block, done, block.size());
  }

  private static boolean isWithin(Column column, int zone, Stepped steps, long step) {
    return steps.stepOf(column.zoneMin(zone)) == step && steps.stepOf(column.zoneMax(zone)) == step;
  }

  private void collectMixed(Block block, int from, int to) throws IOException {
    if (from < to) {
      super.collect(part.slice(block, from, to).inBucket(block.onlyBucket()));
    }
  }
}
