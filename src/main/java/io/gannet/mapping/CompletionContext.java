package io.gannet.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import io.gannet.common.JsonPaths;
import io.gannet.common.Options;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.search.suggest.document.ContextQuery;
import org.jspecify.annotations.Nullable;

/**
 * A category or a place by which suggestions are filtered and boosted.
 *
 * @param tag starts each indexed value, to tell the contexts of one field apart
 * @param path a field whose values are contexts too
 * @param precision the length of the geohashes; 0 for a category
 */
record CompletionContext(char tag, String name, @Nullable String path, int precision) {
  private static final int MAX_CONTEXTS = 10;
  private static final int DEFAULT_PRECISION = 6;
  private static final double METRES_PER_DEGREE = 111_320;

  private enum Kind {
    CATEGORY,
    GEO
  }

  static List<CompletionContext> parseAll(@Nullable JsonNode json) {
    List<CompletionContext> contexts = new ArrayList<>();
    for (JsonNode definition : items(json)) {
      Options options = Options.of(definition, "contexts", "mapper_parsing_exception");
      options.required("type");
      boolean geo = options.choice("type", Kind.CATEGORY) == Kind.GEO;
      contexts.add(
          new CompletionContext(
              (char) ('a' + contexts.size()),
              options.requiredString("name"),
              options.string("path"),
              geo ? level(options.node("precision"), DEFAULT_PRECISION) : 0));
      options.finish();
    }
    if (contexts.size() > MAX_CONTEXTS) {
      throw Errors.mapping(
          "Limit of completion field contexts [" + MAX_CONTEXTS + "] has been exceeded");
    }
    return contexts;
  }

  /** What to index for a suggestion: the values it gives, and those at the path. */
  List<String> indexed(@Nullable JsonNode given, FieldValues document) {
    List<JsonNode> values = new ArrayList<>(split(given));
    if (path != null) {
      JsonPaths.visit(document.origin.tree(), path, 0, found -> values.addAll(split(found)));
    }
    return values.stream()
        .map(
            value ->
                tag + (precision == 0 ? value.asText() : GeoPoint.parse(value).geohash(precision)))
        .toList();
  }

  /** Adds what a request asks for: values, or objects with a {@code context} and its options. */
  void addTo(ContextQuery query, JsonNode wanted) {
    for (JsonNode item : split(wanted)) {
      Options options =
          Options.of(item.has("context") ? item : Json.object().set("context", item), name);
      JsonNode value = options.required("context");
      float boost = options.floatValue("boost", 1);
      if (precision == 0) {
        query.addContext(tag + value.asText(), boost, !options.bool("prefix", false));
      } else {
        for (String cell : cells(value, options)) {
          query.addContext(tag + cell, boost, cell.length() == precision);
        }
      }
      options.finish();
    }
  }

  /** The point's cell and, unless the search is coarser than the index, the eight around it. */
  private Set<String> cells(JsonNode value, Options options) {
    GeoPoint point = GeoPoint.parse(value);
    int own = Math.min(precision, level(options.node("precision"), precision));
    List<Integer> levels =
        options.list("neighbours").stream().map(level -> Math.min(own, level(level, own))).toList();
    Set<String> cells = new LinkedHashSet<>(List.of(point.geohash(own)));
    for (int level : levels.isEmpty() && own == precision ? List.of(own) : levels) {
      for (int north = -1; north <= 1; north++) {
        for (int east = -1; east <= 1; east++) {
          double lon = point.lon() + east * width(level);
          cells.add(
              new GeoPoint(
                      Math.clamp(point.lat() + north * height(level), -90, 90),
                      (lon + 540) % 360 - 180)
                  .geohash(level));
        }
      }
    }
    return cells;
  }

  /** A geohash length, or the shortest whose cells are no larger than a distance. */
  private static int level(@Nullable JsonNode given, int fallback) {
    String text = given == null ? Integer.toString(fallback) : given.asText();
    String number = text.replaceFirst("(km|mi|m)$", "");
    double value = Numbers.toDouble(number);
    if (number.equals(text)) {
      if (!(value >= 1 && value <= GeoPoint.MAX_GEOHASH)) {
        throw Errors.illegal("[precision] must be between 1 and 12, or a distance in m, km or mi");
      }
      return (int) value;
    }
    double metres = value * (text.endsWith("km") ? 1000 : text.endsWith("mi") ? 1609.344 : 1);
    int level = 1;
    while (level < GeoPoint.MAX_GEOHASH
        && Math.hypot(width(level), height(level)) * METRES_PER_DEGREE > metres) {
      level++;
    }
    return level;
  }

  private static double width(int level) {
    return Math.scalb(360.0, -((5 * level + 1) / 2));
  }

  private static double height(int level) {
    return Math.scalb(180.0, -(5 * level / 2));
  }

  /** As {@link #items}, but {@code [lon, lat]} is one place. */
  private List<JsonNode> split(@Nullable JsonNode json) {
    return precision > 0 && json != null && json.path(0).isNumber() ? List.of(json) : items(json);
  }

  private static List<JsonNode> items(@Nullable JsonNode json) {
    if (json == null || json.isNull()) {
      return List.of();
    }
    return json.isArray() ? json.valueStream().toList() : List.of(json);
  }
}
