package io.gannet.aggregation.metric;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.aggregation.core.Aggregation;
import io.gannet.aggregation.core.AggregationContext;
import io.gannet.aggregation.core.Aggregator;
import io.gannet.aggregation.core.Definition;
import io.gannet.aggregation.core.HitLoader;
import io.gannet.aggregation.core.Partial;
import io.gannet.aggregation.core.Reduction;
import io.gannet.aggregation.core.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * {@code top_hits}: the best documents of a bucket.
 *
 * @param options all that the shard reads: the sort, and what to fetch
 */
public record TopHits(int from, int size, JsonNode options, boolean needsScores)
    implements Aggregation<TopHits.Found> {

  /** The best {@code from + size} hits; the greatest score is NaN if none was computed. */
  public record Found(long total, float maxScore, List<HitLoader.Loaded> hits) implements Partial {}

  public static Aggregation<?> parse(Definition definition) {
    ObjectNode options = definition.body().deepCopy();
    options.fieldNames().forEachRemaining(definition.options()::node);
    options.remove(List.of("from", "size"));
    return new TopHits(
        definition.atLeast("from", 0, 0),
        definition.atLeast("size", 0, 3),
        options,
        mayNeedScores(options.path("sort")) || definition.options().bool("track_scores", false));
  }

  /** Without a sort, or with one that mentions {@code _score} or {@code _script}. */
  static boolean mayNeedScores(JsonNode sort) {
    return (!sort.isTextual() && sort.isEmpty()) || sort.toString().contains("_sc");
  }

  @Override
  public boolean needsNonMatchingShards() {
    return false;
  }

  @Override
  public Aggregator aggregator(AggregationContext context, int owners) throws IOException {
    return new HitCollector(context, context.hits().prepare(options), (long) from + size) {
      @Override
      Partial found(long total, float maxScore, List<Hit> kept) {
        return new Found(total, maxScore, kept.stream().map(Hit::loaded).toList());
      }
    };
  }

  @Override
  public Found merge(List<Found> partials, Reduction reduction) {
    long total = 0;
    float maxScore = Float.NaN;
    List<HitLoader.Loaded> all = new ArrayList<>();
    for (Found found : partials) {
      total += found.total;
      maxScore = Float.isNaN(maxScore) || found.maxScore > maxScore ? found.maxScore : maxScore;
      all.addAll(found.hits);
    }
    all.sort(Comparator.comparing(HitLoader.Loaded::order));
    return new Found(
        total, maxScore, List.copyOf(all.subList(0, Math.min(all.size(), from + size))));
  }

  @Override
  public Result finish(Found found, Reduction reduction) {
    List<Result.Raw> hits = new ArrayList<>();
    for (int rank = from; rank < found.hits.size(); rank++) {
      reduction.splicing(found.hits.get(rank).json().length);
      hits.add(new Result.Raw(found.hits.get(rank).json()));
    }
    Result envelope =
        new Result()
            .put("total", new Result.Total(found.total))
            .put("max_score", Float.isNaN(found.maxScore) ? null : found.maxScore)
            .put("hits", hits);
    return new Result("top_hits").put("hits", envelope);
  }
}
