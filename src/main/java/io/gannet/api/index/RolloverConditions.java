package io.gannet.api.index;

import io.gannet.api.cluster.NodeUsage;
import io.gannet.api.index.IndexSizes.Size;
import io.gannet.cluster.state.ClusterState;
import io.gannet.cluster.state.Copy;
import io.gannet.cluster.state.ShardRouting;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.common.Units;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** When to roll over: once any {@code max_} condition and every {@code min_} one is reached. */
final class RolloverConditions {
  private enum Measure {
    AGE,
    DOCS,
    SIZE,
    PRIMARY_SHARD_SIZE,
    PRIMARY_SHARD_DOCS
  }

  private record Condition(String label, boolean isMinimum, Measure measure, long threshold) {}

  private final List<Condition> conditions = new ArrayList<>();

  RolloverConditions(Options options) {
    for (Measure measure : Measure.values()) {
      for (String bound : List.of("max_", "min_")) {
        String name = bound + measure.name().toLowerCase(Locale.ROOT);
        String text = options.string(name);
        if (text != null) {
          long threshold =
              switch (measure) {
                case AGE -> Units.duration(text, name).toMillis();
                case DOCS, PRIMARY_SHARD_DOCS -> options.longValue(name, 0);
                case SIZE, PRIMARY_SHARD_SIZE -> Units.bytes(text, name);
              };
          String label = "[" + name + ": " + text + "]";
          conditions.add(new Condition(label, bound.equals("min_"), measure, threshold));
        }
      }
    }
    options.finish();
    if (!conditions.isEmpty() && conditions.stream().allMatch(Condition::isMinimum)) {
      throw GannetException.validation(
          "at least one max_* rollover condition must be set when using min_* conditions");
    }
  }

  /** Whether each is reached, under its label. */
  Map<String, Boolean> evaluate(
      long ageMillis, ClusterState state, String index, IndexSizes sizes) {
    List<ShardRouting> shards = state.shards(index);
    boolean needsSizes = conditions.stream().anyMatch(each -> each.measure() != Measure.AGE);
    for (ShardRouting shard : shards) {
      Copy primary = shard.primary();
      if (needsSizes && primary != null && sizes.of(shard, primary).silent() > 0) {
        throw NodeUsage.silent(state, primary.nodeId(), "the size of " + shard.id());
      }
    }
    List<Size> primaries = shards.stream().map(shard -> sizes.of(shard, shard.primary())).toList();
    Map<String, Boolean> results = new LinkedHashMap<>();
    for (Condition condition : conditions) {
      var documents = primaries.stream().mapToLong(Size::documents);
      var bytes = primaries.stream().mapToLong(Size::bytes);
      long value =
          switch (condition.measure()) {
            case AGE -> ageMillis;
            case DOCS -> documents.sum();
            case SIZE -> bytes.sum();
            case PRIMARY_SHARD_DOCS -> documents.max().orElse(0);
            case PRIMARY_SHARD_SIZE -> bytes.max().orElse(0);
          };
      results.put(condition.label(), value >= condition.threshold());
    }
    return results;
  }

  boolean areMet(Map<String, Boolean> results) {
    boolean anyMaximum = conditions.isEmpty();
    for (Condition condition : conditions) {
      boolean reached = results.getOrDefault(condition.label(), false);
      if (condition.isMinimum() && !reached) {
        return false;
      }
      anyMaximum |= reached && !condition.isMinimum();
    }
    return anyMaximum;
  }
}
