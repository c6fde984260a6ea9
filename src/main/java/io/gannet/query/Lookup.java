package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import io.gannet.common.JsonPaths;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Values that a query takes from a stored document. The coordinator gets them, once.
 *
 * @param path null for the whole source, as one JSON text
 */
public record Lookup(String index, String id, @Nullable String path, @Nullable String routing) {
  /** Stands for the one index that the request searches. */
  public static final String SEARCHED_INDEX = "";

  /** The values at this lookup's path in the document's source. */
  public List<Object> valuesIn(JsonNode source) {
    if (path == null) {
      return List.of(Json.text(source));
    }
    List<Object> values = new ArrayList<>();
    collect(source, path, values);
    return values;
  }

  static void collect(JsonNode source, String path, List<Object> values) {
    List<JsonNode> found = new ArrayList<>();
    JsonPaths.visit(source, path, 0, node -> JsonPaths.flatten(node, found::add));
    for (JsonNode node : found) {
      if (node.isValueNode() && !node.isNull()) {
        values.add(Scalars.of(node, "terms"));
      }
    }
  }
}
