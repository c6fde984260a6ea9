package io.gannet.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.gannet.common.Json;
import java.util.ArrayList;
import java.util.List;

/** The parameters of a mapping's root that are not those of any object. */
final class RootOptions {
  private static final List<String> KEYS =
      List.of(
          "_meta",
          "_routing",
          "_source",
          "dynamic_date_formats",
          "dynamic_templates",
          "date_detection",
          "numeric_detection");
  private static final List<String> DEFAULT_DATE_FORMATS =
      List.of("strict_date_optional_time", "yyyy/MM/dd HH:mm:ss||yyyy/MM/dd");

  final boolean routingRequired;
  final boolean sourceEnabled;
  final SourcePatterns sourcePatterns;
  final boolean detectsDates;
  final boolean detectsNumbers;
  final List<String> dateFormats;
  final List<DynamicTemplate> templates;
  private final ObjectNode json = Json.object();

  RootOptions(JsonNode root, MappingSettings settings) {
    root.forEachEntry(
        (key, value) -> {
          if (!KEYS.contains(key)
              && (key.equals("type") || !PropertyParser.OBJECT_KEYS.contains(key))) {
            throw Errors.mapping(
                "Root mapping definition has unsupported parameters:  [%s : %s]"
                    .formatted(key, Json.text(value)));
          }
        });
    for (String key : KEYS) {
      if (root.has(key)) {
        json.set(key, root.path(key).deepCopy());
      }
    }
    if (json.has("_meta") && !json.path("_meta").isObject()) {
      throw Errors.mapping("[_meta] must be an object");
    }
    routingRequired = metadataFlag("_routing", "required", false);
    sourceEnabled = metadataFlag("_source", "enabled", true, "includes", "excludes");
    sourcePatterns = new SourcePatterns(patterns(root, "includes"), patterns(root, "excludes"));
    detectsDates = flag("date_detection", true);
    detectsNumbers = flag("numeric_detection", false);
    dateFormats =
        json.has("dynamic_date_formats")
            ? Definition.strings(json.path("dynamic_date_formats"))
            : DEFAULT_DATE_FORMATS;
    if (hasOwnDateFormats()) {
      dateFormats.forEach(RootOptions::checkDateFormat);
    }
    templates =
        DynamicTemplate.parseAll(json.path("dynamic_templates"), new PropertyParser(settings));
  }

  /** Each parameter that the update gives replaces the old one whole. */
  RootOptions merge(JsonNode update, MappingSettings settings) {
    RootOptions given = new RootOptions(update, settings);
    if (update.has("_routing")) {
      checkSame("_routing", "required", routingRequired, given.routingRequired);
    }
    if (update.has("_source")) {
      checkSame("_source", "enabled", sourceEnabled, given.sourceEnabled);
      checkSame("_source", "includes", sourcePatterns.includes(), given.sourcePatterns.includes());
      checkSame("_source", "excludes", sourcePatterns.excludes(), given.sourcePatterns.excludes());
    }
    return given.json.isEmpty() ? this : new RootOptions(toJson().setAll(given.json), settings);
  }

  boolean hasOwnDateFormats() {
    return json.has("dynamic_date_formats");
  }

  ObjectNode toJson() {
    return json.deepCopy();
  }

  private boolean flag(String key, boolean fallback) {
    if (json.has(key)) {
      json.put(key, Definition.toBoolean(json.path(key), key));
    }
    return json.path(key).asBoolean(fallback);
  }

  private List<String> patterns(JsonNode root, String key) {
    JsonNode given = root.path("_source").path(key);
    List<String> patterns = new ArrayList<>();
    for (JsonNode item : given.isArray() || given.isMissingNode() ? given : List.of(given)) {
      if (!item.isTextual()) {
        throw Errors.mapping("[" + key + "] on metadata field [_source] must be a list of strings");
      }
      patterns.add(item.asText());
      json.withObjectProperty("_source").withArrayProperty(key).add(item);
    }
    return List.copyOf(patterns);
  }

  private boolean metadataFlag(String field, String key, boolean fallback, String... otherKeys) {
    JsonNode given = json.path(field);
    if (!given.isMissingNode() && !given.isObject()) {
      throw Errors.mapping("[" + field + "] config must be an object");
    }
    given.forEachEntry(
        (name, _) -> {
          if (!name.equals(key) && !List.of(otherKeys).contains(name)) {
            throw Errors.mapping(
                "unsupported parameter [" + name + "] on metadata field [" + field + "]");
          }
        });
    boolean value = given.has(key) ? Definition.toBoolean(given.path(key), key) : fallback;
    if (value == fallback) {
      json.remove(field);
    } else {
      json.putObject(field).put(key, value);
    }
    return value;
  }

  private static void checkDateFormat(String pattern) {
    if (DateFormat.of(pattern).pattern().contains("epoch_")) {
      throw Errors.mapping("Epoch [" + pattern + "] is not supported as dynamic date format");
    }
  }

  private static void checkSame(String field, String key, Object current, Object given) {
    if (!current.equals(given)) {
      throw Errors.conflict(field, Errors.unchangeable(key, current, given));
    }
  }
}
