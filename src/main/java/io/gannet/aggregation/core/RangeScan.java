package io.gannet.aggregation.core;

import io.gannet.mapping.Bounds;
import io.gannet.mapping.BoundsQuery;
import io.gannet.mapping.FieldType;
import io.gannet.query.column.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.DocValuesSkipper;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.ConstantScoreQuery;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matches of a query that is one numeric range, as under most charts of time, in runs.
 * The skip index settles most documents; a column's zones settle most of the rest.
 */
final class RangeScan {
  /** With more unsettled documents than this, the field is not in order and points are quicker. */
  private static final int MOST_UNSETTLED = 1 << 15;

  private static final int ZONE_SIZE = 1 << Column.ZONE_SHIFT;

  private final AggregationContext context;
  private final FieldType field;
  private final long min;
  private final long max;

  /** Documents of which all match, or if not {@code settled}, some may. */
  record Stretch(int from, int to, boolean settled) {}

  private RangeScan(AggregationContext context, FieldType field, Bounds bounds) {
    this.context = context;
    this.field = field;
    this.min = bounds.min();
    this.max = bounds.max();
  }

  /** Null if the query is anything else. */
  static @Nullable RangeScan of(AggregationContext context, Query query) {
    return switch (query) {
      case ConstantScoreQuery constant -> of(context, constant.getQuery());
      case BoostQuery boosted -> of(context, boosted.getQuery());
      case BoundsQuery range -> {
        FieldType field = context.queries().field(range.field());
        yield field == null ? null : new RangeScan(context, field, range.bounds());
      }
      default -> null;
    };
  }

  /** Where the matches of a segment are, deleted or not; null if a scan would not pay. */
  @Nullable List<Stretch> plan(LeafReaderContext segment) throws IOException {
    DocValuesSkipper skipper = segment.reader().getDocValuesSkipper(field.name());
    if (skipper == null) {
      return null;
    }
    List<Stretch> stretches = new ArrayList<>();
    int unsettled = 0;
    skipper.advance(min, max);
    while (skipper.minDocID(0) != DocIdSetIterator.NO_MORE_DOCS) {
      boolean settled = allMatch(skipper, 0);
      int level = 0;
      while (settled && level + 1 < skipper.numLevels() && allMatch(skipper, level + 1)) {
        level++;
      }
      int from = skipper.minDocID(0);
      int to = skipper.maxDocID(level) + 1;
      unsettled += settled ? 0 : to - from;
      if (unsettled > MOST_UNSETTLED) {
        return null;
      }
      Stretch last = stretches.isEmpty() ? null : stretches.getLast();
      if (last != null && last.to == from && last.settled == settled) {
        from = stretches.removeLast().from;
      }
      stretches.add(new Stretch(from, to, settled));
      skipper.advance(to);
      skipper.advance(min, max);
    }
    return stretches;
  }

  private boolean allMatch(DocValuesSkipper skipper, int level) {
    return skipper.minValue(level) >= min
        && skipper.maxValue(level) <= max
        && skipper.docCount(level) == skipper.maxDocID(level) - skipper.minDocID(level) + 1;
  }

  /** Takes consecutive matches. */
  interface Runs {
    void add(int from, int to) throws IOException;
  }

  /** Finds the matches of a stretch, deleted or not. */
  void collect(LeafReaderContext segment, Stretch stretch, Runs runs) throws IOException {
    if (stretch.settled) {
      runs.add(stretch.from, stretch.to);
      return;
    }
    for (int doc = stretch.from; doc < stretch.to; ) {
      int pageStart = doc & -Column.PAGE_SIZE;
      int end = pageStart + Math.min(Column.PAGE_SIZE, stretch.to - pageStart);
      Column column = context.columns().column(segment.reader(), field, doc >> Column.PAGE_SHIFT);
      collect(column, pageStart, doc - pageStart, end - pageStart, runs);
      doc = end;
    }
  }

  private void collect(Column column, int pageStart, int from, int to, Runs runs)
      throws IOException {
    // Every document from here up to the one being looked at matches.
    int run = from;
    for (int doc = from; doc < to; ) {
      int zone = doc >> Column.ZONE_SHIFT;
      int end = Math.min(to, (zone + 1) * ZONE_SIZE);
      boolean none = column.zoneMax(zone) < min || column.zoneMin(zone) > max;
      if (column.isDense() && column.zoneMin(zone) >= min && column.zoneMax(zone) <= max) {
        doc = end;
      }
      while (doc < end) {
        if (none || !column.hasBetween(doc, min, max)) {
          if (run < doc) {
            runs.add(pageStart + run, pageStart + doc);
          }
          run = none ? end : doc + 1;
        }
        doc = none ? end : doc + 1;
      }
    }
    if (run < to) {
      runs.add(pageStart + run, pageStart + to);
    }
  }
}
