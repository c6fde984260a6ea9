package io.gannet.common;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Consumer;

/** Finds values in a source by their dotted path. */
public final class JsonPaths {
  private JsonPaths() {}

  /** Finds what lies at a path from offset {@code from} on, spelled as objects, dots or both. */
  public static void visit(JsonNode node, String path, int from, Consumer<JsonNode> found) {
    if (node.isArray()) {
      node.forEach(item -> visit(item, path, from, found));
      return;
    }
    for (int dot = path.indexOf('.', from); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      JsonNode inner = node.get(path.substring(from, dot));
      if (inner != null) {
        visit(inner, path, dot + 1, found);
      }
    }
    JsonNode value = node.get(path.substring(from));
    if (value != null) {
      found.accept(value);
    }
  }

  /** The node itself, or the items of an array and of the arrays within it. */
  public static void flatten(JsonNode node, Consumer<JsonNode> found) {
    if (node.isArray()) {
      node.forEach(item -> flatten(item, found));
    } else {
      found.accept(node);
    }
  }
}
