package io.gannet.shard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.query.QueryParser;
import io.gannet.shard.execution.QuerySpec;
import io.gannet.shard.fetch.FetchSpec;
import io.gannet.shard.suggest.Suggest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parsed search body. This is its only parser: a remote node is sent {@link #json} and parses it
 * again.
 *
 * @param timeoutMillis -1 for none
 */
public record SearchSource(
    JsonNode json,
    QuerySpec query,
    FetchSpec fetch,
    long timeoutMillis,
    List<IndexBoost> indicesBoost,
    @Nullable Pit pit,
    @Nullable Suggest suggest) {

  /** The URL parameters that {@link #withParameters} reads. */
  public static final List<String> PARAMETERS = SearchParameters.NAMES;

  /** {@code q}, and the parameters that say how to read it. */
  public static final List<String> QUERY_PARAMETERS =
      Stream.concat(Stream.of("q"), SearchParameters.QUERY_OPTIONS.stream()).toList();

  /** Multiplies scores in the indices or aliases that a pattern names. The first entry wins. */
  public record IndexBoost(String pattern, float boost) {}

  /** The point in time to search. */
  public record Pit(String id, @Nullable Duration keepAlive) {}

  public static SearchSource parse(@Nullable JsonNode body) {
    JsonNode json = body == null || body.isMissingNode() ? Json.object() : body;
    Options options = Options.of(json, "search");
    QueryParser queries = new QueryParser();
    Pit pit = options.has("pit") ? pit(options.object("pit")) : null;
    FetchSpec fetch = FetchSpec.parse(options, queries);
    QuerySpec query = QuerySpec.parse(options, queries, pit != null);
    JsonNode suggest = options.node("suggest");
    Duration timeout = options.duration("timeout");
    List<IndexBoost> boosts = boosts(options);
    // These name groups in index statistics, and cannot change the answer.
    options.strings("stats");
    if (options.has("runtime_mappings") && !options.required("runtime_mappings").isEmpty()) {
      throw options.error("[runtime_mappings] is not supported");
    }
    options.finish();
    long millis = timeout == null || timeout.isNegative() ? -1 : timeout.toMillis();
    return new SearchSource(
        json,
        query,
        fetch.withInnerHits(queries.innerHits()),
        millis,
        boosts,
        pit,
        suggest == null ? null : Suggest.parse(suggest));
  }

  /** A body in which URL parameters have replaced what they stand for. The original is kept. */
  public static ObjectNode withParameters(@Nullable JsonNode body, Options parameters) {
    return SearchParameters.layOver(body, parameters);
  }

  private static Pit pit(Options options) {
    Pit pit = new Pit(options.requiredString("id"), options.duration("keep_alive"));
    options.finish();
    return pit;
  }

  private static List<IndexBoost> boosts(Options body) {
    List<IndexBoost> boosts = new ArrayList<>();
    for (JsonNode entry : body.list("indices_boost")) {
      Options options = Options.of(entry, "indices_boost");
      for (Map.Entry<String, JsonNode> member : entry.properties()) {
        float boost = options.floatValue(member.getKey(), 1);
        if (boost < 0 || !Float.isFinite(boost)) {
          throw options.error("must be a finite number that is not negative, but is " + boost);
        }
        boosts.add(new IndexBoost(member.getKey(), boost));
      }
    }
    return boosts;
  }
}
