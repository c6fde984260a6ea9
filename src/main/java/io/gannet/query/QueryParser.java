package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.common.Pools;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Parses the queries of one request, holds them to its limits, and notes their lookups. */
public final class QueryParser {
  static final int MAX_DEPTH = 30;

  /** A clause may take 16 KB of heap, on every search thread at once. */
  public static final int MAX_CLAUSES =
      Math.clamp(
          (Runtime.getRuntime().maxMemory() >> 14)
              / Pools.searchThreads(Runtime.getRuntime().availableProcessors()),
          4096,
          1 << 20);

  private final List<Lookup> lookups = new ArrayList<>();
  private List<InnerHits> innerHits = new ArrayList<>();
  private int depth;
  private int clauses;

  public Query parse(JsonNode json) {
    if (!json.isObject()) {
      throw GannetException.parsing("query malformed, must start with start_object");
    }
    if (json.isEmpty()) {
      throw GannetException.illegalArgument("query malformed, empty clause found");
    }
    Map.Entry<String, JsonNode> only = json.properties().iterator().next();
    Queries.Parser parser = Queries.parserOf(only.getKey());
    if (json.size() > 1) {
      throw GannetException.parsing(
          "[" + only.getKey() + "] malformed query, expected [END_OBJECT] but found [FIELD_NAME]");
    }
    if (!only.getValue().isObject()) {
      throw GannetException.parsing(
          "[" + only.getKey() + "] query malformed, no start_object after query name");
    }
    enter();
    Query query = parser.parse(only.getValue(), this);
    depth--;
    return query;
  }

  /** Parses a member that holds one query or a list of them. */
  public List<Query> parseAll(Options options, String name) {
    List<JsonNode> items = options.list(name);
    List<Query> queries = new ArrayList<>(items.size());
    for (JsonNode item : items) {
      queries.add(parse(item));
    }
    return List.copyOf(queries);
  }

  /** What the coordinator must resolve before any shard can compile the queries parsed so far. */
  public List<Lookup> lookups() {
    return List.copyOf(lookups);
  }

  /** The {@code inner_hits} of the joins parsed so far, other than those within another. */
  public List<InnerHits> innerHits() {
    return List.copyOf(innerHits);
  }

  /** Ends the parsing of a join: reads its {@code query}, and notes its {@code inner_hits}. */
  Query parseJoin(Options options, String defaultName, Function<Query, InnerHits.Join> joining) {
    List<InnerHits> outer = innerHits;
    innerHits = new ArrayList<>();
    InnerHits.Join join = joining.apply(parse(options.required("query")));
    List<InnerHits> found = List.copyOf(innerHits);
    innerHits = outer;
    if (options.has("inner_hits")) {
      String name = options.object("inner_hits").string("name", defaultName);
      found = List.of(new InnerHits(name, options.required("inner_hits"), join, found));
    } else if (join.path() == null && !found.isEmpty()) {
      throw options.error("needs [inner_hits] of its own to show those of a query inside it");
    }
    for (InnerHits hits : found) {
      if (innerHits.stream().anyMatch(other -> other.name().equals(hits.name()))) {
        throw GannetException.illegalArgument(
            "[inner_hits] already contains an entry for key [" + hits.name() + "]");
      }
      innerHits.add(hits);
    }
    return Labelled.finish(join, options);
  }

  Lookup require(Lookup lookup) {
    if (!lookups.contains(lookup)) {
      lookups.add(lookup);
    }
    return lookup;
  }

  private void enter() {
    if (depth == 0) {
      clauses = 0;
    }
    if (++depth > MAX_DEPTH) {
      throw GannetException.illegalArgument(
          "The nested depth of the query exceeds the maximum nested depth for queries, which is ["
              + MAX_DEPTH
              + "]");
    }
    if (++clauses > MAX_CLAUSES) {
      throw new GannetException(
          400,
          "too_many_clauses",
          "Query contains too many nested clauses; maxClauseCount is set to " + MAX_CLAUSES);
    }
  }
}
