package io.gannet.aggregation.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.aggregation.core.Aggregation;
import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Aggregator;
import io.gannet.aggregation.core.Definition;
import io.gannet.aggregation.core.Level;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.Reduction;
import io.gannet.aggregation.core.Result;
import io.gannet.common.Options;
import io.gannet.query.Query;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * {@code filters}: a bucket for each query. A key beyond theirs is for the documents that none
 * matches.
 */
public record Filters(
    Layout layout, List<Query> queries, List<String> keys, String nestedPath, Level children)
    implements Aggregation<Filters.Found> {

  enum Layout {
    ANONYMOUS,
    KEYED,
    LISTED
  }

  /** A bucket for each key, in their order. */
  public record Found(List<Bucket> buckets) implements Partial {}

  public static Aggregation<?> parse(Definition definition) {
    Options options = definition.options();
    List<Query> queries = new ArrayList<>();
    List<String> keys = parseFilters(definition, queries);
    String otherKey = options.string("other_bucket_key");
    if (options.bool("other_bucket", otherKey != null)) {
      keys.add(otherKey == null ? "_other_" : otherKey);
    }
    Layout named = options.bool("keyed", true) ? Layout.KEYED : Layout.LISTED;
    Layout layout = options.required("filters").isArray() ? Layout.ANONYMOUS : named;
    return new Filters(layout, queries, keys, definition.nestedPath(), definition.children());
  }

  /** Adds the queries to the list and returns their names, in order. */
  static List<String> parseFilters(Definition definition, List<Query> queries) {
    JsonNode filters = definition.options().required("filters");
    if (filters.isEmpty()) {
      throw definition.invalid("[filters] cannot be empty");
    }
    Map<String, JsonNode> byName = new TreeMap<>();
    filters.forEachEntry(byName::put);

    for (JsonNode filter : filters.isArray() ? filters : byName.values()) {

      queries.add(definition.queries().parse(filter));
    }
    return new ArrayList<>(
        filters.isArray() ? Collections.nCopies(queries.size(), "") : byName.keySet());
  }

  @Override
  public boolean needsNonMatchingShards() {
    return false;
  }

  @Override
  public Aggregator aggregator(AggregationContext context, int owners) throws IOException {
    return new FiltersAggregator(this, context, owners);
  }

  @Override
  public Found merge(List<Found> partials, Reduction reduction) {
    List<List<Bucket>> lists = partials.stream().map(Found::buckets).toList();
    return new Found(Bucket.mergeByPosition(lists, children, reduction));
  }

  @Override
  public Result finish(Found found, Reduction reduction) {
    List<Result.Labelled> buckets = new ArrayList<>();
    for (Bucket bucket : found.buckets) {

      reduction.answering(1);

      Result result = new Result().optional("key", layout == Layout.LISTED ? bucket.key() : null);
      children.finish(bucket.children(), result.put("doc_count", bucket.docCount()), reduction);
      buckets.add(new Result.Labelled(bucket.key().toString(), result));
    }
    return new Result("filters").buckets(buckets, layout == Layout.KEYED);
  }
}
