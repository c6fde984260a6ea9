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
import io.gannet.aggregation.core.Style;
import io.gannet.common.GannetException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/** {@code composite}: one page of all the combinations of some sources' values, in their order. */
public record Composite(
    List<CompositeSource> sources, int size, @Nullable JsonNode after, Level children)
    implements Aggregation<Composite.Found> {

  private static final Set<String> ALLOWED_PARENTS = Set.of("filter", "nested", "reverse_nested");

  /**
   * The first buckets in order. Each key is a list, with a {@code CompositeSource.Absent} for none.
   */
  public record Found(List<Style> styles, List<Bucket> buckets) implements Partial {}

  public static Aggregation<?> parse(Definition definition) {
    for (String parent : definition.ancestors()) {
      if (!ALLOWED_PARENTS.contains(parent)) {
        throw GannetException.illegalArgument(
            "[composite] aggregation cannot be used with a parent aggregation of type: ["
                + parent
                + "]");
      }
    }
    if (!definition.options().has("sources")) {
      throw GannetException.illegalArgument("Required [sources]");
    }
    List<CompositeSource> sources = new ArrayList<>();
    for (JsonNode item : definition.options().list("sources")) {
      CompositeSource source = CompositeSource.parse(item, definition);
      if (sources.stream().anyMatch(other -> other.name().equals(source.name()))) {
        throw GannetException.illegalArgument(
            "Composite source names must be unique, found duplicates: [" + source.name() + "]");
      }
      sources.add(source);
    }
    if (sources.isEmpty()) {
      throw GannetException.illegalArgument("Composite [sources] cannot be null or empty");
    }
    JsonNode after = definition.options().node("after");
    if (after != null) {
      checkAfter(after, sources, definition);
    }
    return new Composite(sources, definition.atLeast("size", 1, 10), after, definition.children());
  }

  private static void checkAfter(JsonNode after, List<CompositeSource> sources, Definition owner) {
    if (after.size() != sources.size()) {
      throw owner.invalid(
          "[after] has " + after.size() + " value(s) but [sources] has " + sources.size());
    }
    for (CompositeSource source : sources) {
      JsonNode value = after.get(source.name());
      if (value == null || (value.isNull() && !source.missingBucket())) {
        throw owner.invalid("Missing value for [after." + source.name() + "]");
      }
    }
  }

  @Override
  public boolean needsNonMatchingShards() {
    return false;
  }

  @Override
  public Aggregator aggregator(AggregationContext context, int owners) throws IOException {
    List<Ranks> ranks = open(context);
    CompositeAggregator.skipToCursor(this, ranks.getFirst(), context);
    return new CompositeAggregator(this, context, ranks, owners);
  }

  List<Ranks> open(AggregationContext context) throws IOException {
    List<Ranks> ranks = new ArrayList<>(sources.size());
    for (CompositeSource source : sources) {
      ranks.add(new Ranks(source, context));
    }
    return ranks;
  }

  @Override
  public @Nullable Found fromFewOf(Query matches, AggregationContext context) throws IOException {
    return children.needsScores() ? null : new CompositeSeek(this, context).page(matches);
  }

  @Override
  public Found merge(List<Found> partials, Reduction reduction) {
    List<Style> styles = partials.getFirst().styles;
    List<List<Bucket>> lists = new ArrayList<>(partials.size());
    for (Found found : partials) {
      styles = Style.common(styles, found.styles);
      lists.add(found.buckets);
    }
    List<Bucket> merged = Bucket.mergeByKey(lists, this::compare, children, reduction);
    return new Found(styles, new ArrayList<>(merged.subList(0, Math.min(size, merged.size()))));
  }

  private int compare(Bucket left, Bucket right) {
    int order = 0;
    for (int i = 0; order == 0 && i < sources.size(); i++) {
      order = sources.get(i).compare(part(left, i), part(right, i));
    }
    return order;
  }

  private static Object part(Bucket bucket, int source) {
    return bucket.key() instanceof List<?> parts ? parts.get(source) : bucket.key();
  }

  @Override
  public Result finish(Found found, Reduction reduction) {
    reduction.requireRoomFor(size);
    reduction.answering(found.buckets.size());
    List<Result.Labelled> buckets = new ArrayList<>(found.buckets.size());
    Result key = null;
    for (Bucket bucket : found.buckets) {
      key = new Result();
      List<String> label = new ArrayList<>(sources.size());
      for (int i = 0; i < sources.size(); i++) {
        CompositeSource source = sources.get(i);
        Object shown = source.show(part(bucket, i), found.styles.get(i));
        key.put(source.name(), shown);
        label.add(source.name() + "=" + shown);
      }
      Result result = new Result().put("key", key).put("doc_count", bucket.docCount());
      children.finish(bucket.children(), result, reduction);
      buckets.add(new Result.Labelled("{" + String.join(", ", label) + "}", result));
    }
    return new Result("composite").optional("after_key", key).buckets(buckets, false);
  }
}
