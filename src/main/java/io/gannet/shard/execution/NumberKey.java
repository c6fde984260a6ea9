package io.gannet.shard.execution;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Json;
import io.gannet.common.JsonOut;
import io.gannet.mapping.Bounds;
import io.gannet.mapping.DocValuesKind;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.NumericFieldType;
import io.gannet.query.column.ColumnCache;
import io.gannet.query.column.ColumnCursor;
import java.io.IOException;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.util.NumericUtils;
import org.jspecify.annotations.Nullable;

/** Sorts by a number, date or boolean field. */
final class NumberKey implements NumericKey {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private final SortSpec spec;
  private final FieldType type;
  private final NestedSort.Source holders;
  private final long nowMillis;
  private final ColumnCache columns;
  private final SortColumn.Kind kind;

  /** From a doc value to the column's encoding, keeping order. Null when they are the same. */
  private final @Nullable LongUnaryOperator encode;

  /** Whether the sort is in nanoseconds (1) or milliseconds (-1) and the field is in the other. */
  private final int unitChange;

  private final long missingKey;

  NumberKey(SortSpec spec, FieldType type, NestedSort.Source holders, ShardSearcher shard) {
    this.holders = holders;
    this.spec = spec;
    this.type = type;
    nowMillis = shard.request().nowMillis();
    columns = shard.caches().columns();
    kind = kindOf(spec, type);
    SortSpec.NumericType target = spec.numericType();
    unitChange =
        target == SortSpec.NumericType.DATE_NANOS && type.typeName().equals("date")
            ? 1
            : target == SortSpec.NumericType.DATE && type.typeName().equals("date_nanos") ? -1 : 0;
    encode = encoder();
    if (spec.format() != null) {
      type.valueFormat(spec.format(), null);
    }
    missingKey =
        spec.flip(
            spec.hasMissingValue()
                ? place(Json.NODES.textNode(spec.missing())).column().numbers()[0]
                : extreme(spec.missingFirst() == spec.descending()));
  }

  private static SortColumn.Kind kindOf(SortSpec spec, FieldType type) {
    if (spec.numericType() != null) {
      return spec.numericType() == SortSpec.NumericType.DOUBLE
          ? SortColumn.Kind.DOUBLE
          : SortColumn.Kind.LONG;
    }
    return switch (type.typeName()) {
      case "float", "half_float" -> SortColumn.Kind.FLOAT;
      case "unsigned_long" -> SortColumn.Kind.UNSIGNED_LONG;
      default ->
          type.docValues() == DocValuesKind.DOUBLE ? SortColumn.Kind.DOUBLE : SortColumn.Kind.LONG;
    };
  }

  private @Nullable LongUnaryOperator encoder() {
    if (kind.isFractional()) {
      return raw -> NumericUtils.doubleToSortableLong(type.toDouble(raw));
    }
    if (unitChange != 0) {
      return raw -> changeUnit(raw, unitChange);
    }
    boolean isLong =
        type.docValues() == DocValuesKind.LONG && !type.typeName().equals("unsigned_long");
    return isLong || kind == SortColumn.Kind.UNSIGNED_LONG
        ? null
        : raw -> (long) type.toDouble(raw);
  }

  private static long changeUnit(long time, int change) {
    long most = Long.MAX_VALUE / NANOS_PER_MILLI;
    return change > 0
        ? Math.clamp(time, -most, most) * NANOS_PER_MILLI
        : change < 0 ? Math.floorDiv(time, NANOS_PER_MILLI) : time;
  }

  private long extreme(boolean greatest) {
    if (kind.isFractional()) {
      return NumericUtils.doubleToSortableLong(
          greatest ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
    }
    return greatest ? Long.MAX_VALUE : Long.MIN_VALUE;
  }

  @Override
  public SortSpec spec() {
    return spec;
  }

  @Override
  public SortColumn.Kind kind() {
    return kind;
  }

  @Override
  public Reader open(LeafReaderContext leaf) throws IOException {
    NumericDocValues single = DocValues.unwrapSingleton(type.numbers(leaf.reader()));
    if (single == null || single.cost() < leaf.reader().maxDoc() || spec.nested() != null) {
      return uneven(leaf);
    }
    if (encode != null) {
      return (doc, _) ->
          single.advanceExact(doc) ? spec.flip(encoded(single.longValue())) : missingKey;
    }
    return new Reader() {
      @Override
      public long key(int doc, float score) throws IOException {
        return single.advanceExact(doc) ? spec.flip(single.longValue()) : missingKey;
      }

      @Override
      public void keys(int[] docs, float[] scores, int count, long[] keys) throws IOException {
        single.longValues(count, docs, keys, spec.flip(missingKey));
        for (int i = 0; spec.descending() && i < count; i++) {
          keys[i] = ~keys[i];
        }
      }
    };
  }

  /** Doc values that are sparse or many are slow to read, so these come from decoded pages. */
  private Reader uneven(LeafReaderContext leaf) throws IOException {
    ColumnCursor values = columns.cursor(leaf.reader(), type);
    Reader many =
        new ManyValues(
            spec,
            kind,
            holders.open(leaf),
            missingKey,
            (doc, all) -> {
              for (int i = 0, count = values.moveTo(doc); i < count; i++) {
                all.add(encoded(values.value(i)));
              }
            });
    if (spec.nested() != null) {
      return many;
    }
    return new Reader() {
      @Override
      public long key(int doc, float score) throws IOException {
        int count = values.moveTo(doc);
        if (count > 1) {
          return many.key(doc, score);
        }
        return count == 0 ? missingKey : spec.flip(encoded(values.value(0)));
      }

      // A loop of its own, so that the call is inlined whatever other sorts have run.
      @Override
      public void keys(int[] docs, float[] scores, int count, long[] keys) throws IOException {
        for (int i = 0; i < count; i++) {
          keys[i] = key(docs[i], scores[i]);
        }
      }
    };
  }

  private boolean isSingleValued(LeafReaderContext leaf) throws IOException {
    return DocValues.unwrapSingleton(type.numbers(leaf.reader())) != null;
  }

  /** Passes on what a range in the query says about the keys of a single-valued segment. */
  void confine(SegmentTop top, Query query, LeafReaderContext leaf) throws IOException {
    Bounds range = QueryFacts.requiredRange(query, type.name());
    if (range != null && type instanceof NumericFieldType numeric && isSingleValued(leaf)) {
      Bounds held = numeric.boundsIn(leaf.reader());
      long a = spec.flip(encoded(Math.max(range.min(), held.min())));
      long b = spec.flip(encoded(Math.min(range.max(), held.max())));
      top.keepBetween(Math.min(a, b), Math.max(a, b));
    }
  }

  @Override
  public @Nullable DocIdSetIterator between(
      ShardSearcher shard, LeafReaderContext leaf, long from, long to) throws IOException {
    PointValues points = leaf.reader().getPointValues(type.name());
    if (points == null
        || !isSingleValued(leaf)
        || !(type instanceof NumericFieldType numeric)
        || (from <= missingKey
            && missingKey <= to
            && points.getDocCount() < leaf.reader().maxDoc())) {
      return null;
    }
    long low = Math.min(spec.flip(from), spec.flip(to));
    long high = Math.max(spec.flip(from), spec.flip(to));
    if (encode != null) {
      Bounds held = numeric.boundsIn(leaf.reader());
      low = firstEncodedAtLeast(low, held);
      high = high >= encoded(held.max()) ? held.max() : firstEncodedAtLeast(high + 1, held);
    }
    // Not through the searcher, whose cache would take note of the range.
    Scorer scorer =
        LongPoint.newRangeQuery(type.name(), low, high)
            .createWeight(shard, ScoreMode.COMPLETE_NO_SCORES, 1)
            .scorer(leaf);
    return scorer == null ? DocIdSetIterator.empty() : scorer.iterator();
  }

  /** The least doc value that encodes to this much, or else the greatest that is held. */
  private long firstEncodedAtLeast(long value, Bounds held) {
    long low = held.min();
    for (long high = held.max(); low < high; ) {
      long middle = low + ((high - low) >>> 1);
      if (encoded(middle) < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private long encoded(long raw) {
    return encode == null ? raw : encode.applyAsLong(raw);
  }

  @Override
  public Placed place(JsonNode value) {
    boolean isWord = value.isBoolean() || value.isTextual();
    boolean isFormatted = type.typeName().startsWith("date") || type.typeName().equals("boolean");
    if (!isFormatted
        || kind != SortColumn.Kind.LONG
        || (spec.format() == null ? !isWord || isWhole(value.asText()) : isExtreme(value))) {
      return NumericKey.super.place(value);
    }
    long parsed = type.valueFormat(spec.format(), null).parseLong(value.asText(), false, nowMillis);
    return new Placed(SortColumn.ofNumbers(kind, changeUnit(parsed, unitChange)), 0);
  }

  private static boolean isWhole(String text) {
    return !text.isEmpty() && text.substring(1).chars().allMatch(Character::isDigit);
  }

  private static boolean isExtreme(JsonNode value) {
    return value.isLong() && isExtreme(value.longValue());
  }

  /** The stand-in for a missing value is no date, and is shown as the number that it is. */
  private static boolean isExtreme(long value) {
    return value == Long.MAX_VALUE || value == Long.MIN_VALUE;
  }

  @Override
  public void write(JsonOut out, SortColumn column, int row) {
    long value = column.numbers()[row];
    if (spec.format() == null
        || !type.typeName().startsWith("date")
        || kind.isFractional()
        || isExtreme(value)) {
      NumericKey.super.write(out, column, row);
    } else {
      out.any(type.valueFormat(spec.format(), null).format(changeUnit(value, -unitChange)));
    }
  }
}
