package io.gannet.aggregation;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.aggregation.core.Aggregation;
import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Level;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.Reduction;
import io.gannet.aggregation.core.Result;
import io.gannet.common.JsonOut;
import io.gannet.query.QueryParser;
import io.gannet.task.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/** The parsed {@code aggs} of a request. Immutable, and shared by all shards and phases. */
public final class Aggregations {
  private final Level top;

  private Aggregations(Level top) {
    this.top = top;
  }

  /** Parses the value of {@code aggs}; the request's query parser reads the filters inside. */
  public static Aggregations parse(JsonNode json, QueryParser queries) {
    return new Aggregations(new AggregationParser(queries).parse(json));
  }

  public boolean isEmpty() {
    return top.nodes().isEmpty();
  }

  /** Whether a shard where the query matches nothing can change the answer, and so must run. */
  public boolean needsNonMatchingShards() {
    return top.any(Aggregation::needsNonMatchingShards);
  }

  /** Refuses, with a 400, aggregations that do not suit the shard's fields. */
  public AggregationCollector collector(AggregationContext context) throws IOException {
    return new AggregationCollector(context, top);
  }

  /** The results, if they can be had without reading most of a query's matches. */
  public @Nullable PartialAggregations fromFewOf(Query matches, AggregationContext context)
      throws IOException {
    Partial found =
        top.nodes().size() == 1
            ? top.nodes().getFirst().aggregation().fromFewOf(matches, context)
            : null;
    context.releaseWorkingMemory();
    return found == null ? null : new PartialAggregations(List.of(found));
  }

  /** Combines the results of one or more shards or earlier reduces, in batches of any size. */
  public PartialAggregations reduce(List<PartialAggregations> partials, Task task) {
    List<List<Partial>> lists = new ArrayList<>(partials.size());
    partials.forEach(partial -> lists.add(partial.partials()));
    try (Reduction reduction = new Reduction(task, Integer.MAX_VALUE)) {
      return new PartialAggregations(top.merge(lists, reduction));
    }
  }

  /**
   * Writes the object that is the value of {@code aggregations}. If it throws, it has written
   * nothing. The partial result is left as it was, and may be reduced further.
   */
  public void render(
      PartialAggregations partial, JsonOut out, Result.Form form, int maxBuckets, Task task) {
    try (Reduction reduction = new Reduction(task, maxBuckets)) {
      Result result = top.finish(partial.partials(), new Result(), reduction);
      out.reserve(reduction.splicedBytes());
      result.write(out, form);
    }
  }
}
