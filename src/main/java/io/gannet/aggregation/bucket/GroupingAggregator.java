package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Aggregator;
import io.gannet.aggregation.core.Aggregators;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.Level;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.Style;
import io.gannet.aggregation.core.ValueSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.jspecify.annotations.Nullable;

/**
 * The base of aggregators that make a bucket for each value. Where only a few of the buckets will
 * be returned, costly sub-aggregations wait until those are known and then see only their
 * documents.
 */
abstract class GroupingAggregator implements Aggregator {
  final AggregationContext context;
  final Groups groups;
  final List<Style> styles = new ArrayList<>();

  /** Collecting as documents arrive, unless the sub-aggregations wait. */
  final Aggregators children;

  private final Level level;
  private final @Nullable Recording recording;

  /**
   * @param returned how many buckets an owner returns at most, or {@link #MANY} if sub-aggregations
   *     must not wait
   */
  GroupingAggregator(
      AggregationContext context, List<ValueSource> sources, int owners, Level level, int returned)
      throws IOException {
    this.context = context;
    this.level = level;
    double possible = 1;
    boolean mayWait = returned != MANY;
    for (ValueSource source : sources) {
      styles.add(source.style());
      mayWait &= !source.isComputed();
      possible *= Math.max(0, (double) source.max() - (double) source.min() + 1);
    }
    boolean waits = mayWait && possible > returned && level.any(each -> !each.isLight());
    groups = new Groups(context, sources, owners, waits || level.nodes().isEmpty());
    children = (waits ? Level.EMPTY : level).aggregators(context, groups.index().bound());
    recording = waits ? new Recording(context, level.needsScores()) : null;
  }

  final boolean childrenWait() {
    return recording != null;
  }

  @Override
  public void collect(Block block) throws IOException {
    children.collect(groups.add(block));
    if (recording != null) {
      recording.add(block);
    }
  }

  @Override
  public boolean collectWhole(LeafReaderContext segment) throws IOException {
    return level.nodes().isEmpty() && groups.addWhole(segment);
  }

  /**
   * Builds the chosen buckets of each owner, in the order given, with a tally of 0. An entry of
   * {@link #NO_BUCKET} gives a bucket with empty sub-aggregations and a key of no meaning.
   */
  final List<List<Bucket>> buckets(int[][] chosen) throws IOException {
    int[] all = concatenate(chosen);
    List<List<Partial>> below = recording == null ? children.build(all) : replay(recording, all);
    List<List<Bucket>> byOwner = new ArrayList<>(chosen.length);
    int next = 0;
    for (int[] some : chosen) {
      context.checkpoint();
      List<Bucket> buckets = new ArrayList<>(some.length);
      for (int bucket : some) {
        Object key = bucket == NO_BUCKET ? Long.valueOf(0) : groups.key(bucket);
        buckets.add(new Bucket(key, groups.index().count(bucket), 0, below.get(next++)));
      }
      byOwner.add(buckets);
    }
    return byOwner;
  }

  static int[] concatenate(int[][] arrays) {
    int total = 0;
    for (int[] some : arrays) {
      total = Math.addExact(total, some.length);
    }
    int[] all = new int[total];
    int next = 0;
    for (int[] some : arrays) {
      System.arraycopy(some, 0, all, next, some.length);
      next += some.length;
    }
    return all;
  }

  private List<List<Partial>> replay(Recording blocks, int[] chosen) throws IOException {
    context.charge(4L * groups.index().limit());
    int[] renumbered = new int[groups.index().limit()];
    Arrays.fill(renumbered, -1);
    int[] positions = new int[chosen.length];
    for (int i = 0; i < chosen.length; i++) {
      positions[i] = i;
      if (chosen[i] != NO_BUCKET) {
        renumbered[chosen[i]] = i;
      }
    }
    Aggregators late = level.aggregators(context, Math.max(1, chosen.length));
    Selection selection = new Selection();
    blocks.replay(
        block -> late.collect(selection.renumbered(groups.find(block), renumbered, chosen.length)));
    return late.build(positions);
  }
}
