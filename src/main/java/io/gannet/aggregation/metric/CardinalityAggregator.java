package io.gannet.aggregation.metric;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.Style;
import io.gannet.aggregation.core.ValueSource;
import io.gannet.query.column.ColumnCache;
import java.io.IOException;
import org.apache.lucene.util.BytesRef;

/** Hashes values the same way in every shard, and each term only once. */
final class CardinalityAggregator extends DistributionAggregator<DistinctCounter> {
  private final int precision;
  private final Style.Kind kind;
  private long[] termHashes = {};

  CardinalityAggregator(AggregationContext context, ValueSource source, int owners, int precision) {
    super(context, source, owners);
    this.precision = precision;
    this.kind = source.style().kind();
  }

  @Override
  DistinctCounter create() {
    return new DistinctCounter(precision, context::charge);
  }

  @Override
  void add(DistinctCounter counter, long value, int times) throws IOException {
    counter.add(kind == Style.Kind.BYTES ? termHash((int) value) : numberHash(value));
  }

  private long termHash(int ordinal) throws IOException {
    if (ordinal >= termHashes.length) {
      termHashes = context.grow(termHashes.length == 0 ? source.hashes() : termHashes, ordinal + 1);
    }
    if (termHashes[ordinal] == 0) {
      termHashes[ordinal] = ColumnCache.hash((BytesRef) source.key(ordinal));
    }
    return termHashes[ordinal];
  }

  /** A whole number hashes alike whether its field holds longs or doubles. */
  private long numberHash(long value) throws IOException {
    if (source.isPlain()) {
      return mix(value);
    }
    if (kind == Style.Kind.LONG) {
      return mix((Long) source.key(value));
    }
    double number = source.toDouble(value);
    boolean whole = number == Math.rint(number) && Math.abs(number) < 0x1p63;
    return mix(whole ? (long) number : Double.doubleToLongBits(number));
  }

  /** The finalizer of SplitMix64: one to one, so that different numbers never collide. */
  private static long mix(long value) {
    long mixed = value + 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }

  @Override
  Partial seal(DistinctCounter counter) {
    DistinctCounter.Sketch sketch = counter.sketch();
    context.chargeResult(8L * sketch.hashes().length + sketch.registers().length);
    return sketch;
  }
}
