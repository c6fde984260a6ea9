package io.gannet.cluster.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Setting;
import io.gannet.common.Settings;
import io.gannet.mapping.Mapping;
import io.gannet.query.QueryLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings of one index, and the table of those that exist. */
public final class IndexSettings {
  /** The bounds in {@code index.auto_expand_replicas}. */
  public record ReplicaRange(int min, int max) {}

  /** {@code all}, as a value of {@code wait_for_active_shards}. */
  public static final int ALL_COPIES = -1;

  private static final String ROUTING = "index.routing.allocation.";
  private static final int MAX = Integer.MAX_VALUE;
  private static final int MAX_REPLICAS = 1 << 10;
  private static final List<Setting<?>> DEFINED = new ArrayList<>(NodeFilter.definitions(ROUTING));

  public static final Setting<Integer> MAX_RESULT_WINDOW = limit("max_result_window", 10_000);
  public static final Setting<Integer> MAX_SLICES = limit("max_slices_per_scroll", 1024);
  public static final Setting<Integer> MAX_INNER_RESULT_WINDOW =
      limit("max_inner_result_window", 100);
  public static final Setting<Integer> MAX_RESCORE_WINDOW = limit("max_rescore_window", 10_000);
  public static final Setting<Integer> MAX_DOCVALUE_FIELDS =
      limit("max_docvalue_fields_search", 100);
  public static final Setting<Integer> MAX_SCRIPT_FIELDS = limit("max_script_fields", 32);
  public static final Setting<Integer> MAX_ANALYZED_OFFSET =
      limit("highlight.max_analyzed_offset", 1_000_000);
  public static final Setting<Integer> MAX_TERMS_COUNT = limit("max_terms_count", 65_536);
  public static final Setting<Integer> MAX_REGEX_LENGTH = limit("max_regex_length", 1000);
  public static final Setting<List<String>> DEFAULT_FIELDS =
      dynamic(Setting.list("index.query.default_field", "*"));
  private static final Setting<Integer> WAIT_FOR_ACTIVE_SHARDS =
      dynamic(Setting.of("index.write.wait_for_active_shards", "1", IndexSettings::activeCopies));

  static final Setting<Integer> SHARDS =
      fixed(Setting.integer("index.number_of_shards", 1, 1, 1024));
  static final Setting<Integer> ROUTING_SHARDS =
      fixed(Setting.integer("index.number_of_routing_shards", 1, 1, MAX));
  static final Setting<Integer> REPLICAS =
      dynamic(Setting.integer("index.number_of_replicas", 1, 0, MAX_REPLICAS));
  private static final Setting<Optional<ReplicaRange>> AUTO_EXPAND =
      dynamic(Setting.of("index.auto_expand_replicas", "false", IndexSettings::replicaRange));
  private static final Setting<Duration> REFRESH_INTERVAL =
      dynamic(Setting.duration("index.refresh_interval", "1s"));
  private static final Setting<Duration> GC_DELETES =
      dynamic(Setting.duration("index.gc_deletes", "60s"));
  private static final Setting<Duration> NODE_LEFT_DELAY =
      dynamic(Setting.duration("index.unassigned.node_left.delayed_timeout", "1m"));
  private static final Setting<Integer> SHARDS_PER_NODE =
      dynamic(Setting.integer(ROUTING + "total_shards_per_node", -1, -1, MAX));
  public static final Setting<Boolean> REQUEST_CACHE =
      dynamic(Setting.bool("index.requests.cache.enable", true));
  private static final Setting<Boolean> HIDDEN = dynamic(Setting.bool("index.hidden", false));

  static {
    for (Block block : Block.values()) {
      dynamic(block.setting());
    }
    DEFINED.addAll(Mapping.SETTINGS);
    // Tuning for Elasticsearch's engine. It changes no answer, so a template may carry it.
    fixed(Choices.of("index.codec", "default", "best_compression"));
    dynamic(Choices.of("index.translog.durability", "request", "async"));
    dynamic(Setting.duration("index.translog.sync_interval", "5s"));
    dynamic(Setting.bytes("index.translog.flush_threshold_size", "10gb"));
    fixed(Setting.bool("index.queries.cache.enabled", true));
    dynamic(Setting.integer("index.priority", 1, 0, MAX));
    dynamic(Setting.group("index.merge."));
  }

  public static final List<Setting<?>> KNOWN = List.copyOf(DEFINED);

  private final Settings values;
  private final int numberOfShards;
  private final int numberOfReplicas;
  private final int totalShardsPerNode;
  private final int maxResultWindow;
  private final boolean hidden;
  private final NodeFilter filter;
  private final QueryLimits queryLimits;
  private final Set<Block> blocks = EnumSet.noneOf(Block.class);

  IndexSettings(Settings values) {
    this.values = values;
    this.numberOfShards = values.get(SHARDS);
    this.numberOfReplicas = values.get(REPLICAS);
    this.totalShardsPerNode = values.get(SHARDS_PER_NODE) < 1 ? MAX : values.get(SHARDS_PER_NODE);
    this.maxResultWindow = values.get(MAX_RESULT_WINDOW);
    this.hidden = values.get(HIDDEN);
    this.filter = new NodeFilter(values, ROUTING);
    var limits =
        new QueryLimits(
            values.get(MAX_TERMS_COUNT),
            values.get(MAX_REGEX_LENGTH),
            values.get(MAX_INNER_RESULT_WINDOW),
            values.get(MAX_ANALYZED_OFFSET),
            values.get(DEFAULT_FIELDS),
            true);
    // A search compares the limits of all its indices.
    this.queryLimits = limits.equals(QueryLimits.DEFAULT) ? QueryLimits.DEFAULT : limits;
    for (Block block : Block.values()) {
      if (values.get(block.setting())) {
        blocks.add(block);
      }
    }
  }

  /** Reads settings as a client sends them, where the {@code index.} prefix is optional. */
  public static Settings parse(@Nullable JsonNode json) {
    ObjectNode prefixed = Json.object();
    if (json != null) {
      Settings.of(json)
          .values()
          .forEach(
              (key, value) -> {
                String full = key.startsWith("index.") ? key : "index." + key;
                if (prefixed.replace(full, value) != null) {
                  throw GannetException.illegalArgument("duplicate setting [" + full + "]");
                }
              });
    }
    Settings settings = Settings.of(prefixed);
    Names.checkSettings(settings, KNOWN);
    return settings;
  }

  /** Parses a value of {@code wait_for_active_shards}. */
  public static int activeCopies(String text) {
    return text.equals("all")
        ? ALL_COPIES
        : Setting.integer("wait_for_active_shards", 1, 0, MAX).parser().apply(text);
  }

  public <T> T get(Setting<T> setting) {
    return values.get(setting);
  }

  /** The settings that were given, under their full names. */
  public Settings values() {
    return values;
  }

  public int numberOfShards() {
    return numberOfShards;
  }

  public int numberOfReplicas() {
    return numberOfReplicas;
  }

  /** Negative if the index refreshes only on request. */
  public long refreshIntervalMillis() {
    return millis(REFRESH_INTERVAL);
  }

  public long gcDeletesMillis() {
    return millis(GC_DELETES);
  }

  public long nodeLeftDelayMillis() {
    return millis(NODE_LEFT_DELAY);
  }

  public QueryLimits queryLimits() {
    return queryLimits;
  }

  public int maxResultWindow() {
    return maxResultWindow;
  }

  /** How many started copies a write needs by default, or {@link #ALL_COPIES}. */
  public int waitForActiveShards() {
    return get(WAIT_FOR_ACTIVE_SHARDS);
  }

  public int totalShardsPerNode() {
    return totalShardsPerNode;
  }

  public boolean hidden() {
    return hidden;
  }

  public NodeFilter filter() {
    return filter;
  }

  public boolean has(Block block) {
    return blocks.contains(block);
  }

  public @Nullable ReplicaRange autoExpandReplicas() {
    return get(AUTO_EXPAND).orElse(null);
  }

  public IndexSettings withReplicas(int replicas) {
    return new IndexSettings(values.with(REPLICAS.name(), String.valueOf(replicas)));
  }

  int routingShards() {
    return values.has(ROUTING_SHARDS)
        ? get(ROUTING_SHARDS)
        : Murmur3Routing.defaultRoutingShards(numberOfShards);
  }

  private long millis(Setting<Duration> setting) {
    Duration value = get(setting);
    return value.isNegative() ? -1 : value.toMillis();
  }

  private static Optional<ReplicaRange> replicaRange(String text) {
    if (text.equals("false")) {
      return Optional.empty();
    }
    var count = Setting.integer("index.auto_expand_replicas", 0, 0, MAX_REPLICAS).parser();
    int dash = text.indexOf('-');
    if (dash > 0) {
      int min = count.apply(text.substring(0, dash));
      int max = text.endsWith("-all") ? MAX_REPLICAS : count.apply(text.substring(dash + 1));
      if (min <= max) {
        return Optional.of(new ReplicaRange(min, max));
      }
    }
    throw GannetException.illegalArgument(
        "[index.auto_expand_replicas] must be like [0-2], [0-all] or [false], not [" + text + "]");
  }

  private static Setting<Integer> limit(String name, int fallback) {
    return dynamic(Setting.integer("index." + name, fallback, 0, MAX));
  }

  private static <T> Setting<T> dynamic(Setting<T> setting) {
    return fixed(setting.asDynamic());
  }

  private static <T> Setting<T> fixed(Setting<T> setting) {
    DEFINED.add(setting);
    return setting;
  }
}
