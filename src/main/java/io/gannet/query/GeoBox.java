package io.gannet.query;

import io.gannet.mapping.GeoPoint;
import org.apache.lucene.geo.GeoEncodingUtils;
import org.apache.lucene.geo.Rectangle;

/** A box in the index's encoding of places. It crosses the date line if west is beyond east. */
public record GeoBox(int south, int north, int west, int east) {
  public static GeoBox around(GeoPoint center, double meters) {
    Rectangle box = Rectangle.fromPointDistance(center.lat(), center.lon(), meters);
    return new GeoBox(
        GeoEncodingUtils.encodeLatitude(box.minLat),
        GeoEncodingUtils.encodeLatitude(box.maxLat),
        GeoEncodingUtils.encodeLongitude(box.minLon),
        GeoEncodingUtils.encodeLongitude(box.maxLon));
  }

  public boolean holds(int lat, int lon) {
    return touches(lat, lat, lon, lon);
  }

  boolean touches(int minLat, int maxLat, int minLon, int maxLon) {
    return minLat <= north
        && maxLat >= south
        && (west > east ? maxLon >= west || minLon <= east : maxLon >= west && minLon <= east);
  }
}
