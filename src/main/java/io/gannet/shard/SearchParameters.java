package io.gannet.shard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.shard.fetch.SourceFilter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the URL parameters of a search into the members of a body that mean the same. */
final class SearchParameters {
  private static final List<String> SAME_IN_BODY =
      List.of(
          "from",
          "size",
          "timeout",
          "terminate_after",
          "min_score",
          "explain",
          "version",
          "seq_no_primary_term",
          "track_scores",
          "track_total_hits",
          "include_named_queries_score");
  private static final List<String> LISTS = List.of("stored_fields", "docvalue_fields", "stats");
  static final List<String> QUERY_OPTIONS =
      List.of("df", "default_operator", "analyzer", "analyze_wildcard", "lenient");

  static final List<String> NAMES = names();

  private SearchParameters() {}

  private static List<String> names() {
    List<String> names = new ArrayList<>(List.of("q", "sort"));
    List.of(SAME_IN_BODY, LISTS, QUERY_OPTIONS, SourceFilter.PARAMETERS).forEach(names::addAll);
    return List.copyOf(names);
  }

  static ObjectNode layOver(@Nullable JsonNode body, Options parameters) {
    ObjectNode merged = Json.object();
    if (body instanceof ObjectNode members) {
      merged.setAll(members);
    } else if (body != null && !body.isMissingNode()) {
      throw GannetException.parsing("the body of a search must be a JSON object");
    }
    for (String name : SAME_IN_BODY) {
      JsonNode value = parameters.node(name);
      if (value != null) {
        merged.set(name, value);
      }
    }
    for (String name : LISTS) {
      if (parameters.has(name)) {
        parameters.commaList(name).forEach(merged.putArray(name)::add);
      }
    }
    SourceFilter source = SourceFilter.fromParameters(parameters);
    if (source != null) {
      merged.set("_source", source.toJson());
    }
    addSort(merged, parameters.commaList("sort"));
    addQuery(merged, parameters);
    return merged;
  }

  private static void addSort(ObjectNode body, List<String> entries) {
    if (entries.isEmpty()) {
      return;
    }
    ArrayNode sort = Json.array().addAll(Options.of(body, "search").list("sort"));
    for (String entry : entries) {
      int colon = entry.lastIndexOf(':');
      if (colon < 0) {
        sort.add(entry);
      } else {
        sort.addObject().put(entry.substring(0, colon), entry.substring(colon + 1));
      }
    }
    body.set("sort", sort);
  }

  private static void addQuery(ObjectNode body, Options parameters) {
    String text = parameters.string("q");
    ObjectNode query = text == null ? null : body.putObject("query").putObject("query_string");
    for (String name : QUERY_OPTIONS) {
      JsonNode value = parameters.node(name);
      if (value != null && query == null) {
        throw GannetException.illegalArgument("parameter [" + name + "] needs parameter [q]");
      } else if (value != null && query != null) {
        query.set(name.equals("df") ? "default_field" : name, value);
      }
    }
    if (query != null) {
      query.put("query", text);
    }
  }
}
