package io.gannet.analysis.inversion;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.lucene.index.DocValuesType;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexableFieldType;

/**
 * The terms of one segment that is being built. Lucene lends a segment to one thread at a time, and
 * tells only its stored fields' writer which one that is, so that writer calls {@link #stored}.
 */
public final class SegmentTerms {
  private static final int MOST_OVERSTATED = 3;
  private static final ThreadLocal<SegmentTerms> STORING = new ThreadLocal<>();

  final Map<String, FieldTerms> postings = new HashMap<>();
  final Map<String, FieldTerms> docValues = new HashMap<>();
  private int lastStored;
  private final Inverter inverter;
  private volatile long bytes;

  SegmentTerms(Inverter inverter) {
    this.inverter = inverter;
  }

  /** Whether such a field is kept here. Offsets, points and the like are left to Lucene. */
  public static boolean suits(IndexableFieldType schema) {
    IndexOptions options = schema.indexOptions();
    if (schema.tokenized()) {
      return options == IndexOptions.DOCS_AND_FREQS_AND_POSITIONS;
    }
    return !schema.stored()
        && schema.pointDimensionCount() == 0
        && (options == IndexOptions.NONE || (options == IndexOptions.DOCS && schema.omitNorms()))
        && (schema.docValuesType() == DocValuesType.NONE
            || schema.docValuesType() == DocValuesType.SORTED_SET);
  }

  /** Notes that the calling thread has stored a value for a document of this segment. */
  public void stored(int doc) {
    lastStored = doc;
    STORING.set(this);
  }

  /** The segment in which this thread has just stored a value, and which it still holds. */
  public static SegmentTerms take() {
    SegmentTerms segment = Objects.requireNonNull(STORING.get());
    STORING.remove();
    return segment;
  }

  public int lastStored() {
    return lastStored;
  }

  /** Lets {@code filler} add values to a field that {@link #suits}. */
  public void fill(String name, IndexableFieldType schema, Consumer<FieldTerms> filler) {
    Map<String, FieldTerms> home =
        schema.indexOptions() == IndexOptions.NONE ? docValues : postings;
    FieldTerms field = home.get(name);
    long before = field == null ? 0 : field.ramBytesUsed();
    if (field == null) {
      field = new FieldTerms();
      home.put(name, field);
      if (schema.docValuesType() != DocValuesType.NONE) {
        docValues.put(name, field);
      }
    }
    try {
      filler.accept(field);
    } finally {
      bytes = bytes + field.ramBytesUsed() - before;
    }
  }

  long ownBytes() {
    return bytes;
  }

  /**
   * Overstated while this segment lags a little behind another. Lucene gives each batch to the free
   * segment that seems the largest, which would else grow to twice the others, and keep one core
   * busy at a refresh long after the rest are done.
   */
  public long ramBytesUsed() {
    return Math.max(bytes, Math.min(inverter.largestBytes(), MOST_OVERSTATED * bytes));
  }
}
