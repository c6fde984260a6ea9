package io.gannet.aggregation.bucket;

import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Aggregator;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.Matcher;
import io.gannet.aggregation.core.Partial;
import io.gannet.query.Query;
import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;

/** Runs the queries of {@link Filters} over the same blocks. */
final class FiltersAggregator implements Aggregator {
  private final List<String> keys;
  private final Matcher[] matchers;
  private final FixedBuckets buckets;
  private final Selection selection = new Selection();

  FiltersAggregator(Filters filters, AggregationContext context, int owners) throws IOException {
    keys = filters.keys();
    matchers = matchers(filters.queries(), filters.nestedPath(), context);
    buckets = new FixedBuckets(context, keys.size(), owners, filters.children());
  }

  static Matcher[] matchers(List<Query> queries, String nestedPath, AggregationContext context)
      throws IOException {
    Matcher[] matchers = new Matcher[queries.size()];
    for (int i = 0; i < matchers.length; i++) {
      matchers[i] =
          new Matcher(context, context.queries().compileWithin(nestedPath, queries.get(i)));
    }
    return matchers;
  }

  @Override
  public boolean collectWhole(LeafReaderContext segment) throws IOException {
    if (!buckets.countsOnly() || keys.size() > matchers.length) {
      return false;
    }
    int[] counts = new int[matchers.length];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = matchers[i].count(segment);
      if (counts[i] < 0) {
        return false;
      }
    }
    for (int i = 0; i < counts.length; i++) {
      buckets.count(0, i, counts[i]);
    }
    return true;
  }

  @Override
  public void collect(Block block) throws IOException {
    for (int position = 0; position < matchers.length; position++) {
      buckets.add(selection.where(block, matchers[position].in(block.page()), true), position);
    }
    if (keys.size() > matchers.length) {
      Block rows = block;
      for (Matcher matcher : matchers) {
        rows = selection.where(rows, matcher.in(block.page()), false);
      }
      buckets.add(rows, matchers.length);
    }
  }

  @Override
  public Partial[] build(int[] owners) throws IOException {
    return buckets.build(owners, keys::get).stream()
        .map(Filters.Found::new)
        .toArray(Partial[]::new);
  }
}
