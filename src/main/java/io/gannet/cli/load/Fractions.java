package io.gannet.cli.load;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import java.util.Set;
import java.util.TreeSet;
import org.apache.lucene.util.BytesRef;

/**
 * The fields of JSON documents that hold fractions. A server types a field by its first value, so
 * after a price of 12 it would index 19.99 as 19.
 */
final class Fractions {
  private final Set<String> paths = new TreeSet<>();

  void observe(BytesRef document) {
    try {
      Json.parse(document).forEachEntry(this::observe);
    } catch (GannetException malformed) {
      // The server rejects it, with its reason.
    }
  }

  /** As a dynamic template, which leaves alone the fields that an index template maps. */
  void addTo(ObjectNode definition) {
    if (paths.isEmpty()) {
      return;
    }
    ObjectNode template = definition.withObject("/mappings/dynamic_templates/0/fractions");
    template.putObject("mapping").put("type", "double");
    template.putArray("match_mapping_type").add("long").add("double");
    paths.forEach(template.withArrayProperty("path_match")::add);
  }

  private void observe(String path, JsonNode value) {
    if (value.isArray()) {
      value.forEach(item -> observe(path, item));
    } else if (value.isObject()) {
      value.forEachEntry((name, member) -> observe(path + "." + name, member));
    } else if (value.isFloatingPointNumber()) {
      paths.add(path);
    }
  }
}
