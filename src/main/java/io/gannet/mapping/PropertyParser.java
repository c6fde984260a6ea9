package io.gannet.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the {@code properties} of a mapping into a tree. */
record PropertyParser(MappingSettings settings) {
  static final Set<String> OBJECT_KEYS =
      Set.of("type", "properties", "dynamic", "enabled", "subobjects");
  private static final Set<String> NESTED_KEYS = Set.of("include_in_parent", "include_in_root");
  private static final int MAX_META_ENTRIES = 5;

  /** Whatever the depth limit, a mapping's JSON nests twice per level and must stay readable. */
  private static final int MAX_LEVELS = 100;

  ObjectType object(String path, JsonNode json) {
    if (json.has("subobjects") && !Definition.toBoolean(json.path("subobjects"), "subobjects")) {
      throw Errors.mapping(
          "[subobjects: false] is not supported: map the object as [flattened] instead");
    }
    JsonNode properties = json.path("properties");
    if (!properties.isObject()
        && !properties.isMissingNode()
        && !(properties.isArray() && properties.isEmpty())) {
      throw Errors.mapping("properties must be a map type");
    }
    SortedMap<String, Property> children = new TreeMap<>();
    properties.forEachEntry(
        (name, definition) -> {
          List<String> parts = split(name);
          if (path.isEmpty() && MetaFields.isReserved(parts.getFirst())) {
            throw Errors.mapping(
                "Field [" + parts.getFirst() + "] is a metadata field and cannot be mapped");
          }
          children.merge(
              parts.getFirst(), expand(path, parts, definition), (a, b) -> mergeSpellings(a, b));
        });
    Boolean nested = json.has("type") ? json.path("type").asText().equals("nested") : null;
    return new ObjectType(
        path,
        new ObjectType.Options(
            nested,
            flag(json, "enabled"),
            dynamic(json.get("dynamic")),
            flag(json, "include_in_parent"),
            flag(json, "include_in_root")),
        children);
  }

  /** The parts of a dotted name, none of which may be blank. */
  static List<String> split(String name) {
    if (name.isEmpty()) {
      throw Errors.illegal("field name cannot be an empty string");
    }
    List<String> parts = List.of(name.split("\\.", -1));
    if (parts.stream().anyMatch(String::isBlank)) {
      throw Errors.illegal(
          "field name cannot contain only whitespace or start, end or double a dot: ['"
              + Errors.preview(name)
              + "']");
    } else if (parts.size() > MAX_LEVELS) {
      throw tooDeep(name);
    }
    return parts;
  }

  /** One object can be spelt twice, as "a" and within "a.b"; the bare prefix says nothing of it. */
  private static Property mergeSpellings(Property first, Property second) {
    boolean firstIsPrefix = first instanceof ObjectType object && object.isBare();
    return firstIsPrefix
        ? ObjectType.merge(second, first, false)
        : ObjectType.merge(first, second, false);
  }

  private Property expand(String parent, List<String> parts, JsonNode definition) {
    String path = ObjectType.join(parent, parts.getFirst());
    if (path.chars().filter(c -> c == '.').count() >= MAX_LEVELS) {
      throw tooDeep(path);
    } else if (parts.size() == 1) {
      return property(path, definition);
    }
    List<String> rest = parts.subList(1, parts.size());
    return new ObjectType(
        path,
        ObjectType.Options.NONE,
        new TreeMap<>(Map.of(rest.getFirst(), expand(path, rest, definition))));
  }

  Property property(String path, JsonNode json) {
    if (!json.isObject()) {
      throw Errors.mapping("Expected map for property [" + path + "] but got " + Json.text(json));
    }
    String type = json.path("type").asText("object");
    if (type.equals("alias")) {
      Definition alias = new Definition(path, type, json, settings);
      String target = alias.optionalText("path");
      alias.finish();
      if (target == null) {
        throw Errors.mapping("The [path] property must be specified for field [" + path + "].");
      }
      return new Alias(path, target);
    } else if (!type.equals("object") && !type.equals("nested")) {
      return leaf(path, json, false);
    }
    json.forEachEntry(
        (key, value) -> {
          if (!OBJECT_KEYS.contains(key) && !(type.equals("nested") && NESTED_KEYS.contains(key))) {
            throw Errors.mapping(
                json.has("type") || json.has("properties")
                    ? "Mapping definition for [%s] has unsupported parameters:  [%s : %s]"
                        .formatted(path, key, Json.text(value))
                    : "No type specified for field [" + path + "]");
          }
        });
    return object(path, json);
  }

  private Leaf leaf(String path, JsonNode json, boolean multiField) {
    if (!json.path("type").isTextual()) {
      throw Errors.mapping("No type specified for field [" + path + "]");
    }
    if (CompletionType.isSuggestField(path)) {
      throw Errors.mapping("Field name [" + path + "] is reserved");
    }
    Definition definition = new Definition(path, json.path("type").asText(), json, settings);
    FieldType type = FieldTypes.create(definition);
    List<String> copyTo = definition.names("copy_to");
    copyTo.forEach(PropertyParser::split);
    if (multiField && !copyTo.isEmpty()) {
      throw Errors.mapping("[copy_to] may not be used to copy from a multi-field: [" + path + "]");
    }
    checkMeta(definition);
    definition.finish();
    JsonNode nullValue = definition.json().get("null_value");
    if (nullValue != null) {
      try {
        type.indexNull(nullValue, FieldValues.root(Origin.NONE, 1));
      } catch (GannetException e) {
        throw Errors.mapping("Error parsing [null_value] on field [" + path + "]: " + e.reason());
      }
    }
    boolean ignoresMalformed =
        definition.takes("ignore_malformed")
            && definition
                .json()
                .path("ignore_malformed")
                .asBoolean(settings.index().get(MappingSettings.IGNORE_MALFORMED));
    return new Leaf(
        type, multiFields(path, json.path("fields")), copyTo, nullValue, ignoresMalformed);
  }

  private List<Leaf> multiFields(String path, JsonNode fields) {
    if (!fields.isObject() && !fields.isMissingNode() && !(fields.isArray() && fields.isEmpty())) {
      throw Errors.mapping("expected map for property [fields] on field [" + path + "]");
    }
    SortedMap<String, Leaf> sorted = new TreeMap<>();
    fields.forEachEntry(
        (name, json) -> {
          if (split(name).size() > 1) {
            throw Errors.mapping(
                "Field name [%s] which is a multi field of [%s] cannot contain '.'"
                    .formatted(name, path));
          }
          sorted.put(name, leaf(path + "." + name, json, true));
        });
    return List.copyOf(sorted.values());
  }

  private static void checkMeta(Definition definition) {
    JsonNode meta = definition.node("meta");
    if (meta != null
        && (!meta.isObject()
            || meta.size() > MAX_META_ENTRIES
            || !meta.valueStream().allMatch(JsonNode::isTextual))) {
      throw definition.invalid(
          "[meta] must be an object of at most " + MAX_META_ENTRIES + " strings");
    }
  }

  private static @Nullable Boolean flag(JsonNode json, String key) {
    return json.has(key) ? Definition.toBoolean(json.path(key), key) : null;
  }

  private static ObjectType.@Nullable Dynamic dynamic(@Nullable JsonNode value) {
    return value == null
        ? null
        : switch (value.asText().toLowerCase(Locale.ROOT)) {
          case "true" -> ObjectType.Dynamic.TRUE;
          case "false" -> ObjectType.Dynamic.FALSE;
          case "strict" -> ObjectType.Dynamic.STRICT;
          default ->
              throw Errors.mapping(
                  "[dynamic] must be one of [true, false, strict], not " + Json.text(value));
        };
  }

  private static GannetException tooDeep(String name) {
    return Errors.illegal(
        "Limit of mapping depth has been exceeded due to object field ["
            + Errors.preview(name)
            + "]");
  }
}
