package io.gannet.mapping;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.SortedNumericDocValuesField;
import org.apache.lucene.index.DocValuesSkipIndexType;
import org.apache.lucene.index.DocValuesSkipper;
import org.apache.lucene.index.DocValuesType;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.search.IndexOrDocValuesQuery;
import org.apache.lucene.search.MatchNoDocsQuery;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/**
 * A field whose every value is one long, in the same order as the values themselves. That long is
 * both an 8-byte point and a doc value under a skip index.
 */
public abstract class NumericFieldType extends FieldType {
  private record Resolved(Range range, long nowMillis, Bounds bounds) {}

  /** A search asks the same of each of its shards. A race only repeats the work. */
  private @Nullable Resolved lastResolved;

  private final IndexedField column;

  NumericFieldType(Definition definition) {
    this(definition, definition.flag("index", true));
  }

  NumericFieldType(Definition definition, boolean points) {
    super(definition, points, definition.flag("doc_values", true));
    var schema =
        IndexedField.schema(
            IndexOptions.NONE, hasDocValues ? DocValuesType.SORTED_NUMERIC : DocValuesType.NONE);
    if (hasDocValues) {
      schema.setDocValuesSkipIndexType(DocValuesSkipIndexType.RANGE);
    }
    if (points) {
      schema.setDimensions(1, Long.BYTES);
    }
    column = IndexedField.longs(name, schema);
    definition.optionalText("null_value");
  }

  /** The stored longs that a range covers. Matching and shard skipping both use this. */
  public final Bounds bounds(Range range, long nowMillis) {
    Resolved known = lastResolved;
    if (known == null || known.nowMillis != nowMillis || !known.range.equals(range)) {
      known = new Resolved(range, nowMillis, inQuery(() -> resolve(range, nowMillis)));
      lastResolved = known;
    }
    return known.bounds;
  }

  /** The stored long for a value, as if a document held it; for {@code missing} and cursors. */
  public final long toStored(Object value) {
    return encode(Scalar.of(value));
  }

  /** Whether the stored long is the value itself, so that arithmetic needs no decoding. */
  public boolean storesPlainLongs() {
    return false;
  }

  /** Whether the stored longs are also {@code LongPoint}s. */
  public final boolean hasPoints() {
    return indexed;
  }

  abstract Bounds resolve(Range range, long nowMillis);

  abstract long encode(Scalar value);

  @Override
  public Query termQuery(Object value, long nowMillis) {
    return rangeQuery(Range.exactly(value), nowMillis);
  }

  @Override
  public Query termsQuery(List<?> values, long nowMillis) {
    requireSearchable();
    long[] exact = new long[values.size()];
    int count = 0;
    for (Object value : values) {
      Bounds bounds = bounds(Range.exactly(value), nowMillis);
      if (bounds.min() < bounds.max()) {
        return super.termsQuery(values, nowMillis);
      } else if (!bounds.isEmpty()) {
        exact[count++] = bounds.min();
      }
    }
    exact = Arrays.copyOf(exact, count);
    if (!indexed) {
      return SortedNumericDocValuesField.newSlowSetQuery(name, exact);
    }
    Query points = LongPoint.newSetQuery(name, exact);
    return hasDocValues
        ? new IndexOrDocValuesQuery(
            points, SortedNumericDocValuesField.newSlowSetQuery(name, exact))
        : points;
  }

  @Override
  public final Query rangeQuery(Range range, long nowMillis) {
    return rangeQuery(bounds(range, nowMillis));
  }

  public Query rangeQuery(Bounds bounds) {
    requireSearchable();
    if (bounds.isEmpty()) {
      return MatchNoDocsQuery.INSTANCE;
    } else if (!indexed) {
      return new ScanQuery(name, bounds);
    }
    return hasDocValues
        ? new BoundsQuery(name, bounds)
        : LongPoint.newRangeQuery(name, bounds.min(), bounds.max());
  }

  /** False only on proof that the reader has no such value. */
  public final boolean mayMatch(Bounds wanted, IndexReader reader) {
    for (LeafReaderContext leaf : reader.leaves()) {
      if (boundsIn(leaf.reader()).overlaps(wanted)) {
        return true;
      }
    }
    return false;
  }

  /** Bounds that hold every value in a segment, deleted documents included. */
  public final Bounds boundsIn(LeafReader reader) {
    try {
      if (reader.getFieldInfos().fieldInfo(name) == null) {
        return Bounds.NONE;
      }
      PointValues points = reader.getPointValues(name);
      if (points != null) {
        return new Bounds(
            LongPoint.decodeDimension(points.getMinPackedValue(), 0),
            LongPoint.decodeDimension(points.getMaxPackedValue(), 0));
      }
      DocValuesSkipper skipper = reader.getDocValuesSkipper(name);
      return skipper == null
          ? new Bounds(Long.MIN_VALUE, Long.MAX_VALUE)
          : new Bounds(skipper.minValue(), skipper.maxValue());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public DocValuesKind docValues() {
    return hasDocValues ? DocValuesKind.LONG : DocValuesKind.NONE;
  }

  @Override
  void index(Scalar value, FieldValues document) {
    add(encode(value), document);
  }

  final void add(long stored, FieldValues document) {
    document.add(column, stored);
  }
}
