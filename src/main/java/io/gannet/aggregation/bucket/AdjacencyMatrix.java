package io.gannet.aggregation.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.aggregation.core.Aggregation;
import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Aggregator;
import io.gannet.aggregation.core.Block;
import io.gannet.aggregation.core.Definition;
import io.gannet.aggregation.core.Level;
import io.gannet.aggregation.core.Matcher;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.Reduction;
import io.gannet.aggregation.core.Result;
import io.gannet.query.Query;
import io.gannet.query.QueryParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** {@code adjacency_matrix}: a bucket for each query and each pair of them that has documents. */
public record AdjacencyMatrix(
    List<Query> queries, List<String> names, String separator, String nestedPath, Level children)
    implements Aggregation<Filters.Found> {
  private static final Comparator<Bucket> BY_NAME =
      Comparator.comparing(bucket -> (String) bucket.key());

  public static Aggregation<?> parse(Definition definition) {
    JsonNode filters = definition.options().required("filters");
    if (!filters.isObject() || filters.size() > QueryParser.MAX_CLAUSES) {
      throw definition.invalid(
          "[filters] must name at most " + QueryParser.MAX_CLAUSES + " queries");
    }
    List<Query> queries = new ArrayList<>();
    List<String> names = Filters.parseFilters(definition, queries);
    String separator = definition.options().string("separator", "&");
    return new AdjacencyMatrix(
        queries, names, separator, definition.nestedPath(), definition.children());
  }

  @Override
  public boolean needsNonMatchingShards() {
    return false;
  }

  @Override
  public Aggregator aggregator(AggregationContext context, int owners) throws IOException {
    Matcher[] matchers = FiltersAggregator.matchers(queries, nestedPath, context);
    int size = matchers.length;
    var buckets =
        new FixedBuckets(
            context, Math.clamp((long) size * size, 1, Integer.MAX_VALUE), owners, children);
    Selection inFirst = new Selection();
    Selection inBoth = new Selection();
    return new Aggregator() {
      @Override
      public void collect(Block block) throws IOException {
        for (int first = 0; first < size; first++) {
          context.checkpoint();
          Block rows = inFirst.where(block, matchers[first].in(block.page()), true);
          for (int second = first; second < size && rows.size() > 0; second++) {
            buckets.add(
                inBoth.where(rows, matchers[second].in(block.page()), true), first * size + second);
          }
        }
      }

      @Override
      public Partial[] build(int[] wanted) throws IOException {
        return buckets
            .buildUsed(wanted, position -> key(position / size, position % size, context))
            .stream()
            .map(Filters.Found::new)
            .toArray(Partial[]::new);
      }
    };
  }

  private String key(int first, int second, AggregationContext context) {
    String key =
        first == second ? names.get(first) : names.get(first) + separator + names.get(second);
    context.chargeResult(128 + 2L * key.length());
    return key;
  }

  @Override
  public Filters.Found merge(List<Filters.Found> partials, Reduction reduction) {
    List<List<Bucket>> lists = partials.stream().map(Filters.Found::buckets).toList();
    return new Filters.Found(Bucket.mergeByKey(lists, BY_NAME, children, reduction));
  }

  @Override
  public Result finish(Filters.Found found, Reduction reduction) {
    reduction.answering(found.buckets().size());
    List<Result.Labelled> buckets = new ArrayList<>();
    for (Bucket bucket : found.buckets().stream().sorted(BY_NAME).toList()) {
      Result result = new Result().put("key", bucket.key()).put("doc_count", bucket.docCount());
      children.finish(bucket.children(), result, reduction);
      buckets.add(new Result.Labelled(bucket.key().toString(), result));
    }
    return new Result("adjacency_matrix").buckets(buckets, false);
  }
}
