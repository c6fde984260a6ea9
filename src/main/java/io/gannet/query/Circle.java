package io.gannet.query;

import io.gannet.mapping.GeoPoint;
import java.io.IOException;
import java.util.Objects;
import org.apache.lucene.document.LatLonDocValuesField;
import org.apache.lucene.document.LatLonPoint;
import org.apache.lucene.geo.GeoEncodingUtils;
import org.apache.lucene.geo.GeoUtils;
import org.apache.lucene.geo.Rectangle;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.index.PointValues.Relation;
import org.apache.lucene.index.SortedNumericDocValues;
import org.apache.lucene.search.ConstantScoreScorerSupplier;
import org.apache.lucene.search.ConstantScoreWeight;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TwoPhaseIterator;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.DocIdSetBuilder;
import org.apache.lucene.util.NumericUtils;
import org.apache.lucene.util.SloppyMath;
import org.jspecify.annotations.Nullable;

/**
 * The places within a distance of a centre, from points or from doc values. Lucene's own queries
 * begin by laying a grid over the circle, which takes longer than most of them need in all. This
 * one measures each place, and makes the grid only once it has met thousands.
 */
final class Circle extends AnnotatedQuery {
  private static final int MEASURED_BEFORE_GRID = 8192;

  private final String field;
  private final GeoPoint center;
  private final double meters;
  private final boolean byPoints;

  Circle(String field, GeoPoint center, double meters, boolean byPoints) {
    super(
        byPoints
            ? LatLonPoint.newDistanceQuery(field, center.lat(), center.lon(), meters)
            : LatLonDocValuesField.newSlowDistanceQuery(field, center.lat(), center.lon(), meters));
    this.field = field;
    this.center = center;
    this.meters = meters;
    this.byPoints = byPoints;
  }

  String field() {
    return field;
  }

  @Override
  public Weight createWeight(IndexSearcher searcher, ScoreMode mode, float boost) {
    Shape shape = new Shape();
    return new ConstantScoreWeight(this, boost) {
      @Override
      public @Nullable ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
        LeafReader segment = leaf.reader();
        if (!byPoints) {
          return ConstantScoreScorerSupplier.fromIterator(
              shape.among(DocValues.getSortedNumeric(segment, field)),
              boost,
              mode,
              segment.maxDoc());
        }
        PointValues points = segment.getPointValues(field);
        if (points == null) {
          return null;
        }
        Finder finder = new Finder(shape, new DocIdSetBuilder(segment.maxDoc(), points));
        return new ConstantScoreScorerSupplier(boost, mode, segment.maxDoc()) {
          private long cost = -1;

          @Override
          public DocIdSetIterator iterator(long leadCost) throws IOException {
            points.intersect(finder);
            return finder.found.build().iterator();
          }

          @Override
          public long cost() {
            cost = cost < 0 ? points.estimateDocCount(finder) : cost;
            return cost;
          }
        };
      }

      @Override
      public boolean isCacheable(LeafReaderContext leaf) {
        return true;
      }
    };
  }

  /** Takes latitudes and longitudes as the index encodes them. */
  private final class Shape {
    private final GeoBox box = GeoBox.around(center, meters);
    private final double limit = GeoUtils.distanceQuerySortKey(meters);
    private final double axis = Rectangle.axisLat(center.lat(), meters);
    private GeoEncodingUtils.@Nullable DistancePredicate grid;
    private int measured;

    boolean holds(int lat, int lon) {
      if (!box.holds(lat, lon)) {
        return false;
      }
      if (++measured == MEASURED_BEFORE_GRID) {
        grid = GeoEncodingUtils.createDistancePredicate(center.lat(), center.lon(), meters);
      }
      return grid != null
          ? grid.test(lat, lon)
          : SloppyMath.haversinSortKey(
                  GeoEncodingUtils.decodeLatitude(lat),
                  GeoEncodingUtils.decodeLongitude(lon),
                  center.lat(),
                  center.lon())
              <= limit;
    }

    Relation relate(int minLat, int maxLat, int minLon, int maxLon) {
      return box.touches(minLat, maxLat, minLon, maxLon)
          ? GeoUtils.relate(
              GeoEncodingUtils.decodeLatitude(minLat),
              GeoEncodingUtils.decodeLatitude(maxLat),
              GeoEncodingUtils.decodeLongitude(minLon),
              GeoEncodingUtils.decodeLongitude(maxLon),
              center.lat(),
              center.lon(),
              limit,
              axis)
          : Relation.CELL_OUTSIDE_QUERY;
    }

    DocIdSetIterator among(SortedNumericDocValues places) {
      return TwoPhaseIterator.asDocIdSetIterator(
          new TwoPhaseIterator(places) {
            @Override
            public boolean matches() throws IOException {
              for (int left = places.docValueCount(); left > 0; left--) {
                long place = places.nextValue();
                if (holds((int) (place >> 32), (int) place)) {
                  return true;
                }
              }
              return false;
            }

            @Override
            public float matchCost() {
              return 100;
            }
          });
    }
  }

  private static final class Finder implements PointValues.IntersectVisitor {
    private final Shape shape;
    private final DocIdSetBuilder found;
    private DocIdSetBuilder.@Nullable BulkAdder adder;

    Finder(Shape shape, DocIdSetBuilder found) {
      this.shape = shape;
      this.found = found;
    }

    @Override
    public void grow(int count) {
      adder = found.grow(count);
    }

    @Override
    public void visit(int doc) {
      Objects.requireNonNull(adder).add(doc);
    }

    @Override
    public void visit(int doc, byte[] place) {
      if (shape.holds(lat(place), lon(place))) {
        visit(doc);
      }
    }

    @Override
    public Relation compare(byte[] min, byte[] max) {
      return shape.relate(lat(min), lat(max), lon(min), lon(max));
    }

    private static int lat(byte[] place) {
      return NumericUtils.sortableBytesToInt(place, 0);
    }

    private static int lon(byte[] place) {
      return NumericUtils.sortableBytesToInt(place, Integer.BYTES);
    }
  }
}
