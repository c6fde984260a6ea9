package io.gannet.mapping;

import io.gannet.analysis.inversion.SegmentTerms;
import org.apache.lucene.index.DocValuesType;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexableFieldType;

/** One column of a batch: a Lucene field's name, its schema, and the shape of its values. */
public final class IndexedField {
  enum Shape {
    LONGS,
    BYTES,
    TOKENS
  }

  final String name;
  final IndexableFieldType schema;
  final Shape shape;

  /** Tells apart two columns that feed different parts of one Lucene field. */
  final String key;

  /** For tokens, the positions left empty between two values. */
  final int positionGap;

  /** Whether {@link SegmentTerms} can hold the values in place of Lucene. */
  final boolean invertible;

  private IndexedField(String name, IndexableFieldType schema, Shape shape, int positionGap) {
    this.name = name;
    this.schema = schema;
    this.shape = shape;
    this.key = shape.ordinal() + name;
    this.positionGap = positionGap;
    // Suggestions have payloads.
    invertible =
        shape != Shape.LONGS
            && schema.tokenized() == (shape == Shape.TOKENS)
            && holdsAnything()
            && SegmentTerms.suits(schema)
            && !CompletionType.isSuggestField(name);
  }

  /** Longs, for numeric doc values and 8-byte points. */
  public static IndexedField longs(String name, IndexableFieldType schema) {
    return new IndexedField(name, schema, Shape.LONGS, 0);
  }

  /** Byte strings, for untokenised terms, points, stored fields and binary or sorted doc values. */
  public static IndexedField bytes(String name, IndexableFieldType schema) {
    return new IndexedField(name, schema, Shape.BYTES, 0);
  }

  /** Recorded tokens, or plain text that the standard analyzer's fast path splits. */
  static IndexedField tokens(String name, IndexableFieldType schema, int positionGap) {
    return new IndexedField(name, schema, Shape.TOKENS, positionGap);
  }

  /** Whole values as terms, as sorted doc values, or both. */
  static IndexedField keywords(String name, boolean terms, boolean docValues) {
    return bytes(
        name,
        schema(
            terms ? IndexOptions.DOCS : IndexOptions.NONE,
            docValues ? DocValuesType.SORTED_SET : DocValuesType.NONE));
  }

  /** A schema without tokens, norms or points, for the caller to add to. */
  static org.apache.lucene.document.FieldType schema(
      IndexOptions postings, DocValuesType docValues) {
    var schema = new org.apache.lucene.document.FieldType();
    schema.setTokenized(false);
    schema.setIndexOptions(postings);
    schema.setOmitNorms(postings != IndexOptions.NONE);
    schema.setDocValuesType(docValues);
    return schema;
  }

  /** False for a field mapped with neither an index nor doc values, which Lucene refuses. */
  boolean holdsAnything() {
    return schema.indexOptions() != IndexOptions.NONE
        || schema.docValuesType() != DocValuesType.NONE
        || schema.pointDimensionCount() > 0
        || schema.stored();
  }
}
