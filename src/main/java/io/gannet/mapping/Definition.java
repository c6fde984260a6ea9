package io.gannet.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads one field's parameters. It keeps those that differ from their defaults, which is the form
 * shown and stored, and knows which of them may never change.
 */
final class Definition {
  /** Parameters that affect only later documents or searches. */
  private static final Set<String> UPDATABLE =
      Set.of(
          "meta",
          "copy_to",
          "coerce",
          "ignore_malformed",
          "ignore_above",
          "ignore_z_value",
          "search_analyzer",
          "search_quote_analyzer",
          "eager_global_ordinals",
          "split_queries_on_whitespace",
          "depth_limit",
          "max_input_length",
          "relations",
          "value");

  private final String name;
  private final String typeName;
  private final JsonNode given;
  private final MappingSettings settings;
  private final ObjectNode kept = Json.object();

  /** Every parameter that the type has, as given or by default. */
  private final ObjectNode values = Json.object();

  Definition(String name, String typeName, JsonNode given, MappingSettings settings) {
    this.name = name;
    this.typeName = typeName;
    this.given = given;
    this.settings = settings;
    kept.put("type", typeName);
  }

  /** The definition of a field that no mapping spells out. */
  static Definition builtIn(String name, String typeName) {
    return new Definition(name, typeName, MissingNode.getInstance(), MappingSettings.DEFAULTS);
  }

  String name() {
    return name;
  }

  String typeName() {
    return typeName;
  }

  MappingSettings settings() {
    return settings;
  }

  ObjectNode json() {
    return kept;
  }

  boolean flag(String key, boolean fallback) {
    JsonNode node = scalar(key);
    boolean value = node == null ? fallback : toBoolean(node, key);
    values.put(key, value);
    if (value != fallback) {
      kept.put(key, value);
    }
    return value;
  }

  /** A flag that is kept even at its default, because an index setting can move that default. */
  boolean explicitFlag(String key, boolean fallback) {
    boolean value = flag(key, fallback);
    if (given.has(key)) {
      kept.put(key, value);
    }
    return value;
  }

  int count(String key, int fallback) {
    JsonNode node = scalar(key);
    int value = fallback;
    if (node != null) {
      try {
        value = Integer.parseInt(node.asText());
      } catch (NumberFormatException e) {
        throw invalid("[" + key + "] must be a whole number, got [" + node.asText() + "]");
      }
      if (value < 0) {
        throw invalid("[" + key + "] must be positive, got [" + value + "]");
      }
    }
    values.put(key, value);
    if (value != fallback) {
      kept.put(key, value);
    }
    return value;
  }

  String text(String key, String fallback) {
    JsonNode node = scalar(key);
    String value = node == null ? fallback : node.asText();
    values.put(key, value);
    if (!value.equals(fallback)) {
      kept.put(key, value);
    }
    return value;
  }

  String choice(String key, String fallback, List<String> allowed) {
    String value = text(key, fallback);
    if (!allowed.contains(value)) {
      throw invalid(
          "Unknown value [" + value + "] for field [" + key + "] - accepted values are " + allowed);
    }
    return value;
  }

  @Nullable String optionalText(String key) {
    JsonNode node = node(key);
    if (node != null && !node.isValueNode()) {
      throw invalid("[" + key + "] must be a single value");
    }
    return node == null ? null : node.asText();
  }

  /** A parameter of any shape, kept as given; null if absent or null. */
  @Nullable JsonNode node(String key) {
    JsonNode node = given.get(key);
    if (node == null || node.isNull()) {
      values.putNull(key);
      return null;
    }
    values.set(key, node);
    kept.set(key, node.deepCopy());
    return node;
  }

  double positiveNumber(String key) {
    String text = optionalText(key);
    if (text == null) {
      throw Errors.mapping("Field [" + key + "] is required");
    }
    double value = Numbers.toDouble(text);
    if (!Double.isFinite(value) || value <= 0) {
      throw invalid("[" + key + "] must be a positive number, got [" + text + "]");
    }
    values.put(key, value);
    kept.put(key, value);
    return value;
  }

  /** One name or a list of them, kept as a list. */
  List<String> names(String key) {
    JsonNode node = node(key);
    List<String> names = node == null ? List.of() : strings(node);
    kept.remove(key);
    names.forEach(name -> kept.withArrayProperty(key).add(name));
    return names;
  }

  static List<String> strings(JsonNode node) {
    if (node.isMissingNode()) {
      return List.of();
    }
    return node.isArray()
        ? node.valueStream().map(JsonNode::asText).toList()
        : List.of(node.asText());
  }

  /** Whether the field's type has the parameter. */
  boolean takes(String key) {
    return values.has(key);
  }

  /** Refuses any parameter that was not read. */
  void finish() {
    for (Map.Entry<String, JsonNode> entry : given.properties()) {
      String key = entry.getKey();
      if (!values.has(key) && !key.equals("type") && !key.equals("fields")) {
        throw Errors.mapping(
            "unknown parameter [" + key + "] on mapper [" + name + "] of type [" + typeName + "]");
      }
    }
  }

  void checkUpdate(Definition replacement) {
    if (!typeName.equals(replacement.typeName)) {
      throw Errors.illegal(
          "mapper [%s] cannot be changed from type [%s] to [%s]"
              .formatted(name, typeName, replacement.typeName));
    }
    StringBuilder conflicts = new StringBuilder();
    values.forEachEntry(
        (key, node) -> {
          String value = show(node);
          String next = show(replacement.values.path(key));
          if (!UPDATABLE.contains(key) && !value.equals(next)) {
            conflicts.append(Errors.unchangeable(key, value, next));
          }
        });
    if (!conflicts.isEmpty()) {
      throw Errors.conflict(name, conflicts);
    }
  }

  private static String show(JsonNode value) {
    return value.isValueNode() ? value.asText() : Json.text(value);
  }

  /** Notes what an absent parameter stands for, so that spelling it out later is no change. */
  void defaultsTo(String key, String value) {
    if (values.path(key).isNull()) {
      values.put(key, value);
    }
  }

  /** Every parameter with a value, defaults included. */
  ObjectNode effective() {
    ObjectNode all = kept.deepCopy();
    values.forEachEntry(
        (key, value) -> {
          if (!value.isNull()) {
            all.putIfAbsent(key, value);
          }
        });
    return all;
  }

  GannetException invalid(String reason) {
    return Errors.mapping(reason + " on mapper [" + name + "] of type [" + typeName + "]");
  }

  static boolean toBoolean(JsonNode node, String key) {
    return switch (node.asText()) {
      case "true" -> true;
      case "false" -> false;
      default ->
          throw Errors.mapping(
              "Failed to parse value [%s] of [%s] as only [true] or [false] are allowed."
                  .formatted(node.isValueNode() ? node.asText() : node, key));
    };
  }

  private @Nullable JsonNode scalar(String key) {
    JsonNode node = given.get(key);
    if (node != null && (node.isNull() || !node.isValueNode())) {
      throw invalid("[" + key + "] must be a single value and not null");
    }
    return node;
  }
}
