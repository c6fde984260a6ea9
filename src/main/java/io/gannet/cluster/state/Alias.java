package io.gannet.cluster.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.Json;
import io.gannet.common.Options;
import org.jspecify.annotations.Nullable;

/**
 * Another name for one index. Several indices may have an alias of the same name.
 *
 * @param filter a query that searches through this alias are limited to
 * @param searchRouting a comma-separated list
 * @param writeIndex null if unsaid, which makes a lone index the write index
 */
public record Alias(
    String name,
    @Nullable JsonNode filter,
    @Nullable String indexRouting,
    @Nullable String searchRouting,
    @Nullable Boolean writeIndex,
    @Nullable Boolean hidden) {

  /** Reads an alias's properties, and leaves the options' other members to the caller. */
  public static Alias read(String name, Options options) {
    JsonNode filter = options.node("filter");
    if (filter != null && !filter.isObject()) {
      throw options.error("[filter] must be a query");
    }
    String routing = options.string("routing", "");
    String indexRouting = options.string("index_routing", routing);
    String searchRouting = options.string("search_routing", routing);
    if (indexRouting.contains(",")) {
      throw options.error("alias [" + name + "] has several index routing values");
    }
    return new Alias(
        name,
        filter == null || filter.isEmpty() ? null : filter,
        indexRouting.isEmpty() ? null : indexRouting,
        searchRouting.isEmpty() ? null : searchRouting,
        options.optionalBool("is_write_index"),
        options.optionalBool("is_hidden"));
  }

  public boolean isHidden() {
    return Boolean.TRUE.equals(hidden);
  }

  public boolean isWriteIndex() {
    return Boolean.TRUE.equals(writeIndex);
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object();
    json.set("filter", filter);
    json.put("index_routing", indexRouting).put("search_routing", searchRouting);
    json.put("is_write_index", writeIndex).put("is_hidden", hidden);
    json.properties().removeIf(member -> member.getValue().isNull());
    return json;
  }

  Alias named(String changed) {
    return new Alias(changed, filter, indexRouting, searchRouting, writeIndex, hidden);
  }

  Alias withWriteIndex(boolean changed) {
    return new Alias(name, filter, indexRouting, searchRouting, changed, hidden);
  }
}
