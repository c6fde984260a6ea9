package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.Aggregation;
import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Aggregator;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.BlockCollector;
import io.gannet.aggregation.core.Definition;
import io.gannet.aggregation.core.Level;
import io.gannet.aggregation.core.Partial;
import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;

/** {@code global}: all documents, whatever the query. It makes a pass of its own at the end. */
public record Global(Level children) implements SingleBucket {
  public static Aggregation<?> parse(Definition definition) {
    if (!definition.ancestors().isEmpty()) {
      throw definition.invalid("Global aggregations can only be defined as top level aggregations");
    }
    return new Global(definition.children());
  }

  @Override
  public String type() {
    return "global";
  }

  @Override
  public boolean needsNonMatchingShards() {
    return true;
  }

  @Override
  public Aggregator aggregator(AggregationContext shard, int owners) throws IOException {
    return shard.beyondMatches(() -> collecting(shard, owners));
  }

  private Aggregator collecting(AggregationContext shard, int owners) throws IOException {
    return new SingleBucketAggregator(shard, children, owners) {
      @Override
      public void collect(Block block) {}

      @Override
      public boolean collectWhole(LeafReaderContext segment) {
        return true;
      }

      @Override
      public Partial[] build(int[] wanted) throws IOException {
        count(
            0,
            new BlockCollector(context, Global.this.children, children())
                .run(context.everything("")));
        return super.build(wanted);
      }
    };
  }
}
