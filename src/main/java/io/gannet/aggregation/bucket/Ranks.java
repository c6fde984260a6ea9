package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.Page;
import io.gannet.aggregation.core.Style;
import io.gannet.aggregation.core.ValueSource;
import io.gannet.aggregation.core.Values;
import io.gannet.common.GannetException;
import io.gannet.query.column.Column;
import java.io.IOException;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/**
 * The values of a composite source as longs that ascend in the order asked for, with one more for
 * documents that have no value.
 */
final class Ranks implements ValueSource, Stepped {
  private final CompositeSource spec;
  private final ValueSource source;
  private final Values filled;
  private final long absent;
  private final long min;
  private final long max;
  private long least = Long.MIN_VALUE;
  private long greatest = Long.MAX_VALUE;

  Ranks(CompositeSource spec, AggregationContext context) throws IOException {
    this.spec = spec;
    source = spec.open(context);
    filled = new Values(context);
    boolean none = source.min() > source.max();
    long low = none ? 0 : Math.min(rank(source.min()), rank(source.max()));
    long high = none ? -1 : Math.max(rank(source.min()), rank(source.max()));
    if (spec.missingBucket()
        && (spec.missingFirst() ? low == Long.MIN_VALUE : high == Long.MAX_VALUE)) {
      throw GannetException.illegalArgument(
          "[missing_bucket] has no place beside the most extreme long in [" + spec.name() + "]");
    }
    absent = spec.missingFirst() ? low - 1 : high + 1;
    min = spec.missingBucket() ? Math.min(low, absent) : low;
    max = spec.missingBucket() ? Math.max(high, absent) : high;
  }

  private long rank(long value) {
    return spec.descending() ? ~value : value;
  }

  /** From now on, leaves out the rows whose rank is outside of these, both included. */
  void limit(long from, long to) {
    least = Math.max(least, from);
    greatest = Math.min(greatest, to);
  }

  @Override
  public Values read(Block block) throws IOException {
    Values values = source.read(block);
    long[] longs = values.longs();
    for (int i = 0, size = spec.descending() ? values.size() : 0; i < size; i++) {
      longs[i] = ~longs[i];
    }
    if (spec.missingBucket() && (values.repeats() || values.size() < block.size())) {
      values = withAbsent(block, values);
    }
    return least > min || greatest < max ? values.retainBetween(least, greatest) : values;
  }

  private Values withAbsent(Block block, Values present) {
    int[] buckets = block.buckets();
    filled.clear();
    for (int row = 0, next = 0; row < block.size(); row++) {
      int doc = block.doc(row);
      int first = next;
      for (; present.belongsTo(next, doc, buckets[row]); next++) {
        filled.append(doc, buckets[row], present.longs()[next]);
      }
      if (next == first) {
        filled.append(doc, buckets[row], absent);
      }
    }
    return filled.seal(block, present.repeats());
  }

  @Override
  public @Nullable Column unstepped(Page page) throws IOException {
    return source instanceof Stepped steps ? steps.unstepped(page) : null;
  }

  @Override
  public long stepOf(long value) {
    return rank(((Stepped) source).stepOf(value));
  }

  @Override
  public boolean keeps(long rank) {
    return rank >= least && rank <= greatest;
  }

  @Override
  public @Nullable Query holding(long low, long high) throws IOException {
    return spec.missingBucket() && low <= absent && absent <= high
        ? null
        : source.holding(Math.min(rank(low), rank(high)), Math.max(rank(low), rank(high)));
  }

  @Override
  public boolean isOrdered() {
    return source.isOrdered();
  }

  @Override
  public int compare(long left, long right) {
    if (source.isOrdered() || left == absent || right == absent) {
      return Long.compare(left, right);
    }
    return spec.descending() ? source.compare(~right, ~left) : source.compare(left, right);
  }

  @Override
  public boolean isComputed() {
    return source.isComputed();
  }

  @Override
  public Style style() {
    return source.style();
  }

  @Override
  public long min() {
    return Math.max(min, least);
  }

  @Override
  public long max() {
    return Math.min(max, greatest);
  }

  @Override
  public Object key(long value) throws IOException {
    return spec.missingBucket() && value == absent
        ? new CompositeSource.Absent()
        : source.key(rank(value));
  }
}
