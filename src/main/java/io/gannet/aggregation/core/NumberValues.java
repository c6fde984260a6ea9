package io.gannet.aggregation.core;

import io.gannet.mapping.Bounds;
import io.gannet.mapping.DateType;
import io.gannet.mapping.DocValuesKind;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.NumericFieldType;
import io.gannet.mapping.ValueFormat;
import io.gannet.query.column.Column;
import java.io.IOException;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.NumericUtils;
import org.jspecify.annotations.Nullable;

/** The numbers, dates or booleans of a field. */
final class NumberValues implements ValueSource {
  private final NumericFieldType field;
  private final IndexSearcher searcher;
  private final PageColumns columns;
  private final Values values;
  private final Style style;
  private final Encoding encoding;

  /** Turns stored longs into values; null where they are the same. */
  private final @Nullable LongUnaryOperator recode;

  private final @Nullable Long missing;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  private enum Encoding {
    PLAIN,
    STORED,
    SORTABLE_DOUBLE
  }

  NumberValues(
      AggregationContext context, FieldType type, ValueFormat format, @Nullable Object given) {
    field = (NumericFieldType) type;
    columns = new PageColumns(context, field);
    searcher = context.queries().searcher();
    values = new Values(context);
    boolean whole = field.docValues() == DocValuesKind.LONG;
    Style own = new Style(whole ? Style.Kind.LONG : Style.Kind.DOUBLE, format);
    Object key = given == null ? null : own.parse(given, context.queries().nowMillis());
    if (key instanceof Double fraction) {
      // The field's own encoding may have no place for the missing value.
      style = own.ofDoubles();
      encoding = Encoding.SORTABLE_DOUBLE;
      recode = stored -> NumericUtils.doubleToSortableLong(field.toDouble(stored));
      missing = NumericUtils.doubleToSortableLong(fraction);
    } else {
      style = own;
      recode = field instanceof DateType date && date.isNanos() ? date::toMillis : null;
      encoding = recode != null || field.storesPlainLongs() ? Encoding.PLAIN : Encoding.STORED;
      missing = (Long) key;
    }
    if (missing != null) {
      min = missing;
      max = missing;
    }
    for (LeafReaderContext segment : context.queries().reader().leaves()) {
      long[] bounds = boundsIn(segment);
      min = Math.min(min, bounds[0]);
      max = Math.max(max, bounds[1]);
    }
  }

  private long[] boundsIn(LeafReaderContext segment) {
    Bounds bounds = field.boundsIn(segment.reader());
    return recode == null || bounds.isEmpty()
        ? new long[] {bounds.min(), bounds.max()}
        : new long[] {recode.applyAsLong(bounds.min()), recode.applyAsLong(bounds.max())};
  }

  @Override
  public Values read(Block block) throws IOException {
    return values.read(columns.of(block.page()), block, recode, missing);
  }

  @Override
  public @Nullable Column column(Page page) throws IOException {
    return recode == null ? columns.of(page) : null;
  }

  @Override
  public long @Nullable [] bounds(LeafReaderContext segment) throws IOException {
    Bits live = segment.reader().getLiveDocs();
    if (missing != null || (live == null ? !field.hasPoints() : recode != null)) {
      return null;
    }
    return live == null
        ? boundsIn(segment)
        : new long[] {extreme(segment, live, false), extreme(segment, live, true)};
  }

  /** Looks only into the zones that may improve on it, from the end where values tend to put it. */
  private long extreme(LeafReaderContext segment, Bits live, boolean greatest) throws IOException {
    long best = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
    int pages = ((segment.reader().maxDoc() - 1) >> Column.PAGE_SHIFT) + 1;
    for (int p = 0; p < pages; p++) {
      Page page = new Page(segment, greatest ? pages - 1 - p : p, null);
      Column column = columns.of(page);
      int zones = ((page.size() - 1) >> Column.ZONE_SHIFT) + 1;
      for (int z = 0; z < zones; z++) {
        int zone = greatest ? zones - 1 - z : z;
        if (greatest ? column.zoneMax(zone) <= best : column.zoneMin(zone) >= best) {
          continue;
        }
        int end = Math.min(page.size(), (zone + 1) << Column.ZONE_SHIFT);
        for (int doc = zone << Column.ZONE_SHIFT; doc < end; doc++) {
          int from = column.start(doc);
          int to = column.start(doc + 1);
          if (from < to && live.get(page.firstDoc() + doc)) {
            best =
                greatest
                    ? Math.max(best, column.value(to - 1))
                    : Math.min(best, column.value(from));
          }
        }
      }
    }
    return best;
  }

  @Override
  public int countBetween(LeafReaderContext segment, long low, long high) throws IOException {
    if (!isInPoints()) {
      return -1;
    }
    return low > high
        ? 0
        : LongPoint.newRangeQuery(field.name(), low, high)
            .createWeight(searcher, ScoreMode.COMPLETE_NO_SCORES, 1)
            .count(segment);
  }

  @Override
  public @Nullable Query holding(long low, long high) {
    return isInPoints() ? field.rangeQuery(new Bounds(low, high)) : null;
  }

  private boolean isInPoints() {
    return recode == null && missing == null && field.hasPoints();
  }

  @Override
  public Style style() {
    return style;
  }

  @Override
  public long min() {
    return min;
  }

  @Override
  public long max() {
    return max;
  }

  @Override
  public Object key(long value) {
    if (style.kind() == Style.Kind.LONG) {
      return value;
    }
    return toDouble(value);
  }

  @Override
  public double toDouble(long value) {
    return switch (encoding) {
      case PLAIN -> (double) value;
      case STORED -> field.toDouble(value);
      case SORTABLE_DOUBLE -> NumericUtils.sortableLongToDouble(value);
    };
  }

  @Override
  public boolean isPlain() {
    return encoding == Encoding.PLAIN;
  }
}
