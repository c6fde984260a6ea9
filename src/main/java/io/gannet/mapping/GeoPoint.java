package io.gannet.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import java.util.List;
import org.apache.lucene.geo.GeoEncodingUtils;

/** A place on Earth, in degrees. */
public record GeoPoint(double lat, double lon) {
  static final int MAX_GEOHASH = 12;
  private static final String GEOHASH_DIGITS = "0123456789bcdefghjkmnpqrstuvwxyz";

  /**
   * Reads {@code {"lat":..,"lon":..}}, GeoJSON, {@code [lon, lat]}, {@code "lat,lon"}, {@code
   * "POINT (lon lat)"} or a geohash. An elevation is dropped, and a place off the globe is a 400.
   */
  public static GeoPoint parse(JsonNode json) {
    return read(json, true).checked();
  }

  /** Decodes a doc value. */
  public static GeoPoint of(long stored) {
    return new GeoPoint(
        GeoEncodingUtils.decodeLatitude((int) (stored >>> 32)),
        GeoEncodingUtils.decodeLongitude((int) stored));
  }

  /** The geohash, of 1 to 12 characters, of the cell that holds the point. */
  public String geohash(int length) {
    double[] share = {(lon + 180) / 360, (lat + 90) / 180};
    StringBuilder hash = new StringBuilder();
    int digit = 0;
    for (int bit = 0; bit < length * 5; bit++) {
      int half = share[bit % 2] >= 0.5 ? 1 : 0;
      share[bit % 2] = share[bit % 2] * 2 - half;
      digit = digit * 2 + half;
      if (bit % 5 == 4) {
        hash.append(GEOHASH_DIGITS.charAt(digit));
        digit = 0;
      }
    }
    return hash.toString();
  }

  static GeoPoint read(JsonNode json, boolean allowElevation) {
    if (json.isArray()) {
      return fromParts(json.valueStream().map(JsonNode::asText).toList(), false, allowElevation);
    } else if (json.isTextual()) {
      return fromText(json.asText().trim(), allowElevation);
    } else if (json.size() == 2 && json.has("lat") && json.has("lon")) {
      return new GeoPoint(degrees(json.path("lat")), degrees(json.path("lon")));
    } else if (json.size() == 2
        && json.path("type").asText().equalsIgnoreCase("point")
        && json.path("coordinates").isArray()) {
      return read(json.path("coordinates"), allowElevation);
    } else if (json.size() == 1 && json.path("geohash").isTextual()) {
      return fromGeohash(json.path("geohash").asText());
    }
    throw invalid(
        "geo_point expected: [lat] and [lon], [type] and [coordinates], an array or a string");
  }

  private static double degrees(JsonNode json) {
    return json.isNumber() ? json.doubleValue() : Numbers.toDouble(json.asText());
  }

  GeoPoint checked() {
    if (!(Math.abs(lat) <= 90)) {
      throw Errors.illegal("illegal latitude value [" + lat + "]");
    } else if (!(Math.abs(lon) <= 180)) {
      throw Errors.illegal("illegal longitude value [" + lon + "]");
    }
    return this;
  }

  private static GeoPoint fromText(String text, boolean allowElevation) {
    if (text.regionMatches(true, 0, "point", 0, "point".length()) && text.endsWith(")")) {
      String inside = text.substring(text.indexOf('(') + 1, text.length() - 1);
      return fromParts(List.of(inside.trim().split("\\s+", -1)), false, allowElevation);
    }
    return text.contains(",")
        ? fromParts(List.of(text.split(",", -1)), true, allowElevation)
        : fromGeohash(text);
  }

  private static GeoPoint fromParts(List<String> parts, boolean latFirst, boolean allowElevation) {
    if (parts.size() != 2 && !(parts.size() == 3 && allowElevation)) {
      throw invalid(
          "a geo_point has 2 coordinates, or 3 if [ignore_z_value] is true; found ["
              + parts.size()
              + "]");
    }
    double first = Numbers.toDouble(parts.get(0));
    double second = Numbers.toDouble(parts.get(1));
    return latFirst ? new GeoPoint(first, second) : new GeoPoint(second, first);
  }

  /** The south-west corner of the hash's cell. Its bits halve longitude and latitude in turn. */
  private static GeoPoint fromGeohash(String hash) {
    if (hash.isEmpty()) {
      throw invalid("empty geohash");
    }
    double[] corner = {-180, -90};
    double[] size = {360, 180};
    for (int bit = 0; bit < Math.min(hash.length(), MAX_GEOHASH) * 5; bit++) {
      int digit = GEOHASH_DIGITS.indexOf(hash.charAt(bit / 5));
      if (digit < 0) {
        throw invalid(
            "unsupported symbol [%s] in geohash [%s]"
                .formatted(hash.charAt(bit / 5), Errors.preview(hash)));
      }
      size[bit % 2] /= 2;
      corner[bit % 2] += size[bit % 2] * ((digit >> (4 - bit % 5)) & 1);
    }
    return new GeoPoint(corner[1], corner[0]);
  }

  private static GannetException invalid(String reason) {
    return Errors.of("parse_exception", reason);
  }
}
