package io.gannet.shard.execution;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.mapping.DocValuesKind;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.GeoPoint;
import io.gannet.query.Distance;
import io.gannet.query.GeoBox;
import io.gannet.query.column.ColumnCursor;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.apache.lucene.util.SloppyMath;
import org.jspecify.annotations.Nullable;

/** What a {@code _geo_distance} sort measures from, and how. */
public record DistanceSort(
    List<GeoPoint> origins, double metersPerUnit, boolean plane, boolean ignoreUnmapped)
    implements ComputedSort {
  private static final double EARTH_RADIUS_METERS = 6_371_008.7714;
  private static final double HAVERSINE_ERROR_METERS = 2;

  private enum Type {
    ARC,
    PLANE
  }

  static DistanceSort parse(Options options, String field) {
    JsonNode points = options.required(field);
    boolean isList = points.isArray() && !points.path(0).isNumber();
    List<JsonNode> origins = isList ? options.list(field) : List.of(points);
    if (origins.isEmpty()) {
      throw options.error("[_geo_distance] needs a point to measure from");
    }
    return new DistanceSort(
        origins.stream().map(GeoPoint::parse).toList(),
        Distance.metersPer(options.string("unit", "m")),
        options.choice("distance_type", Type.ARC) == Type.PLANE,
        options.bool("ignore_unmapped", false));
  }

  @Override
  public Values on(ShardSearcher shard, SortSpec spec) {
    FieldType type = shard.mapping().field(spec.field());
    if (type == null ? !ignoreUnmapped : type.docValues() != DocValuesKind.GEO_POINT) {
      throw GannetException.illegalArgument(
          "failed to find a geo_point field [" + spec.field() + "] for geo distance based sort");
    }
    return leaf ->
        type == null
            ? (_, _, _) -> {}
            : new Distances(this, shard.caches().columns().cursor(leaf.reader(), type));
  }

  /**
   * Measures only the places that are no further than the last hit of interest. A box rules out
   * most at once, and the rest are compared without the costly arc sine.
   */
  private static final class Distances implements Segment {
    private final DistanceSort sort;
    private final ColumnCursor places;
    private double furthest = Double.POSITIVE_INFINITY;
    private @Nullable GeoBox box;

    /** Of the limit's angle at the centre of the earth, which is what Lucene's sort key is. */
    private double versine;

    Distances(DistanceSort sort, ColumnCursor places) {
      this.sort = sort;
      this.places = places;
    }

    @Override
    public void limit(double distance) {
      if (distance < furthest && sort.origins.size() == 1 && !sort.plane) {
        furthest = distance;
        GeoPoint origin = sort.origins.getFirst();
        double meters = distance * sort.metersPerUnit + HAVERSINE_ERROR_METERS;
        box = GeoBox.around(origin, meters);
        double halfAngle = meters / (2 * EARTH_RADIUS_METERS);
        versine = halfAngle < Math.PI / 2 ? 2 * Math.pow(Math.sin(halfAngle), 2) : Double.MAX_VALUE;
      }
    }

    @Override
    public boolean isAboveLimit(int doc) {
      GeoBox limit = box;
      if (limit == null) {
        return false;
      }
      for (int i = places.moveTo(doc) - 1; i >= 0; i--) {
        long place = places.value(i);
        if (limit.holds((int) (place >> 32), (int) place) && isInCircle(GeoPoint.of(place))) {
          return false;
        }
      }
      return true;
    }

    private boolean isInCircle(GeoPoint place) {
      GeoPoint origin = sort.origins.getFirst();
      return SloppyMath.haversinSortKey(origin.lat(), origin.lon(), place.lat(), place.lon())
          <= versine;
    }

    @Override
    public void read(int doc, float score, DoubleConsumer distances) {
      for (int i = 0, count = places.moveTo(doc); i < count; i++) {
        GeoPoint place = GeoPoint.of(places.value(i));
        for (GeoPoint origin : sort.origins) {
          distances.accept(sort.meters(origin, place) / sort.metersPerUnit);
        }
      }
    }
  }

  private double meters(GeoPoint a, GeoPoint b) {
    if (!plane) {
      return SloppyMath.haversinMeters(a.lat(), a.lon(), b.lat(), b.lon());
    }
    double east = (b.lon() - a.lon()) * Math.cos(Math.toRadians((a.lat() + b.lat()) / 2));
    return Math.toRadians(Math.hypot(east, b.lat() - a.lat())) * EARTH_RADIUS_METERS;
  }
}
