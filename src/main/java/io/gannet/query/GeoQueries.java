package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Json;
import io.gannet.common.Options;
import io.gannet.common.Units;
import io.gannet.mapping.DateType;
import io.gannet.mapping.DocValuesKind;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.GeoPoint;
import io.gannet.mapping.GeoPointType;
import io.gannet.mapping.Range;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.lucene.document.LatLonDocValuesField;
import org.apache.lucene.document.LatLonPoint;
import org.apache.lucene.search.IndexOrDocValuesQuery;

/** The queries on places, and {@code distance_feature}, which also takes dates. */
final class GeoQueries {
  private static final Set<String> OPTIONS =
      Set.of("distance", "distance_type", "validation_method", "ignore_unmapped", "boost", "_name");

  /** They differ only for points off the globe, which are refused under all three. */
  private enum Validation {
    STRICT,
    COERCE,
    IGNORE_MALFORMED
  }

  /** The plane is a shortcut, which the index makes needless: distances are always arcs. */
  private enum Measure {
    ARC,
    PLANE
  }

  private record Box(double top, double left, double bottom, double right) {}

  private GeoQueries() {}

  static Query parseDistance(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "geo_distance");
    String field = fieldOf(body, options);
    GeoPoint center = GeoPoint.parse(options.required(field));
    double meters = positive(Distance.meters(options.requiredString("distance")), "distance");
    options.choice("distance_type", Measure.ARC);
    return finish(
        field,
        options,
        name -> new Circle(name, center, meters, true),
        name -> new Circle(name, center, meters, false));
  }

  static Query parseBox(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "geo_bounding_box");
    String field = fieldOf(body, options);
    Options sides = options.object(field);
    Box box = box(sides);
    sides.finish();
    if (!(box.bottom >= -90
        && box.bottom <= box.top
        && box.top <= 90
        && Math.abs(box.left) <= 180
        && Math.abs(box.right) <= 180)) {
      throw options.error("needs four sides on the globe, the top not below the bottom: " + box);
    }
    return finish(
        field,
        options,
        name -> LatLonPoint.newBoxQuery(name, box.bottom, box.top, box.left, box.right),
        name ->
            LatLonDocValuesField.newSlowBoxQuery(name, box.bottom, box.top, box.left, box.right));
  }

  static Query parseDistanceFeature(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "distance_feature");
    String field = options.requiredString("field");
    JsonNode origin = options.required("origin");
    String pivot = options.requiredString("pivot");
    return Labelled.finish(
        context -> {
          FieldType type = context.field(field);
          if (type == null) {
            return FieldClause.unmapped(field);
          }
          boolean measurable = type.isIndexed() && type.docValues() != DocValuesKind.NONE;
          if (measurable && type instanceof DateType date) {
            Duration span = Units.duration(pivot, "pivot");
            long from =
                date.bounds(
                        Range.of(null, true, Scalars.of(origin, "origin"), true),
                        context.nowMillis())
                    .max();
            return new DateProximity(
                date,
                from,
                (long)
                    positive(
                        (double) (date.isNanos() ? span.toNanos() : span.toMillis()), "pivot"));
          }
          if (measurable && type instanceof GeoPointType) {
            GeoPoint center = GeoPoint.parse(origin);
            return LatLonPoint.newDistanceFeatureQuery(
                type.name(),
                1,
                center.lat(),
                center.lon(),
                positive(Distance.meters(pivot), "pivot"));
          }
          throw QueryContext.failure(
              "[distance_feature] needs an indexed date, date_nanos or geo_point with doc values,"
                  + " not "
                  + type);
        },
        options);
  }

  private static double positive(double length, String name) {
    if (!(length > 0 && Double.isFinite(length))) {
      throw GannetException.illegalArgument("[" + name + "] must be greater than zero");
    }
    return length;
  }

  private static Box box(Options sides) {
    if (sides.has("top_left")) {
      GeoPoint first = GeoPoint.parse(sides.required("top_left"));
      GeoPoint second = GeoPoint.parse(sides.required("bottom_right"));
      return new Box(first.lat(), first.lon(), second.lat(), second.lon());
    }
    if (sides.has("top_right")) {
      GeoPoint first = GeoPoint.parse(sides.required("top_right"));
      GeoPoint second = GeoPoint.parse(sides.required("bottom_left"));
      return new Box(first.lat(), second.lon(), second.lat(), first.lon());
    }
    String text = sides.string("wkt");
    if (text == null) {
      return new Box(
          sides.doubleValue("top", Double.NaN),
          sides.doubleValue("left", Double.NaN),
          sides.doubleValue("bottom", Double.NaN),
          sides.doubleValue("right", Double.NaN));
    }
    String[] parts = text.strip().split("\\s*[(,)]\\s*", -1);
    if (parts.length != 6 || !parts[0].equalsIgnoreCase("bbox")) {
      throw sides.error("[wkt] must be BBOX (left, right, top, bottom), but is [" + text + "]");
    }
    return box(
        Options.of(
            Json.object()
                .put("left", parts[1])
                .put("right", parts[2])
                .put("top", parts[3])
                .put("bottom", parts[4]),
            "wkt"));
  }

  private static String fieldOf(JsonNode body, Options options) {
    List<String> names =
        body.propertyStream()
            .map(Map.Entry::getKey)
            .filter(name -> !OPTIONS.contains(name))
            .toList();
    if (names.size() != 1) {
      throw options.error("needs exactly one field, but found " + names);
    }
    return names.getFirst();
  }

  private static Query finish(
      String field,
      Options options,
      Function<String, org.apache.lucene.search.Query> byPoints,
      Function<String, org.apache.lucene.search.Query> byValues) {
    options.choice("validation_method", Validation.STRICT);
    boolean ignoreUnmapped = options.bool("ignore_unmapped", false);
    return Labelled.finish(
        context -> {
          FieldType type = context.field(field);
          if (!(type instanceof GeoPointType) || !type.isSearchable()) {
            return QueryContext.unmapped(
                ignoreUnmapped && type == null, "failed to find geo field [" + field + "]");
          }
          if (type.isIndexed() && type.docValues() != DocValuesKind.NONE) {
            return new IndexOrDocValuesQuery(
                byPoints.apply(type.name()), byValues.apply(type.name()));
          }
          return (type.isIndexed() ? byPoints : byValues).apply(type.name());
        },
        options);
  }
}
