package io.gannet.shard.fetch;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.JsonPaths;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.Mapping;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one mapped field's values from a source, in the form in which they were indexed. */
final class SourceValues {
  private final FieldType type;
  private final List<String> paths;
  private final @Nullable String format;

  SourceValues(Mapping mapping, FieldType type, @Nullable String format) {
    this.type = type;
    this.format = format;
    paths = mapping.sourcePaths(type.name());
  }

  List<@Nullable Object> of(Hit hit) {
    return in(hit.source(), "");
  }

  /** The values within an object of the source whose own path, with a dot, is {@code prefix}. */
  List<@Nullable Object> in(JsonNode object, String prefix) {
    List<@Nullable Object> values = new ArrayList<>(1);
    for (String path : paths) {
      if (path.startsWith(prefix)) {
        JsonPaths.visit(object, path, prefix.length(), node -> add(node, values));
      }
    }
    return values;
  }

  private void add(JsonNode node, List<@Nullable Object> values) {
    if (node.isArray() && !type.isOneValue(node)) {
      node.forEach(item -> add(item, values));
      return;
    }
    Object value = type.fetchValue(node, format);
    if (value != null) {
      values.add(value);
    }
  }
}
