package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.Page;
import io.gannet.aggregation.core.ValueSource;
import io.gannet.aggregation.core.Values;
import io.gannet.query.column.Column;
import java.io.IOException;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/** The values of a source, each replaced by a number for its histogram bucket. */
abstract class Steps implements ValueSource, Stepped {
  final ValueSource source;
  private long least = Long.MIN_VALUE;
  private long greatest = Long.MAX_VALUE;

  Steps(ValueSource source) {
    this.source = source;
  }

  /** It never falls as the value rises. */
  @Override
  public abstract long stepOf(long value);

  @Override
  public final @Nullable Column unstepped(Page page) throws IOException {
    return source.column(page);
  }

  abstract void replaceWithSteps(Values values);

  @Override
  public abstract Number key(long step);

  /** Drops the values in steps outside of these, both included. */
  final void limit(long from, long to) {
    least = from;
    greatest = to;
  }

  @Override
  public final boolean keeps(long step) {
    return step >= least && step <= greatest;
  }

  @Override
  public final Values read(Block block) throws IOException {
    Values values = source.read(block);
    replaceWithSteps(values);
    boolean limited = least != Long.MIN_VALUE || greatest != Long.MAX_VALUE;
    return limited ? values.retainBetween(least, greatest) : values;
  }

  @Override
  public final @Nullable Query holding(long low, long high) throws IOException {
    Long first = source.first(value -> stepOf(value) >= low);
    Long beyond = source.first(value -> stepOf(value) > high);
    return first == null ? null : source.holding(first, beyond == null ? source.max() : beyond - 1);
  }

  @Override
  public final boolean isComputed() {
    return source.isComputed();
  }

  @Override
  public final long min() {
    return source.min() > source.max() ? 0 : Math.max(least, stepOf(source.min()));
  }

  @Override
  public final long max() {
    return source.min() > source.max() ? -1 : Math.min(greatest, stepOf(source.max()));
  }
}
