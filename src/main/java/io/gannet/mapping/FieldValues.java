package io.gannet.mapping;

import io.gannet.analysis.TokenReplay;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * The validated values of one Lucene document, in source order. Strings are slices of the source,
 * not copies.
 */
final class FieldValues {
  final Origin origin;

  /** Whether this is the root, or a nested object whose values are all copied up to it. */
  final boolean reachesRoot;

  /** The nested object this document stands for; empty for the root. */
  private final String nestedPath;

  private final @Nullable FieldValues parent;

  IndexedField[] fields;

  /** A number, or a slice's offset in the high half and its length in the low. */
  long[] values;

  byte[][] buffers;
  int size;

  /** The positions left empty after values of text, in all fields together. */
  private long gaps;

  private FieldValues(
      Origin origin,
      String nestedPath,
      @Nullable FieldValues parent,
      boolean reachesRoot,
      int capacity) {
    this.origin = origin;
    this.reachesRoot = reachesRoot;
    this.nestedPath = nestedPath;
    this.parent = parent;
    fields = new IndexedField[capacity];
    values = new long[capacity];
    buffers = new byte[capacity][];
  }

  static FieldValues root(Origin origin, int capacity) {
    return new FieldValues(origin, "", null, true, capacity);
  }

  FieldValues child(ObjectType nested) {
    return new FieldValues(
        origin,
        nested.path(),
        this,
        nested.includeInRoot || (nested.includeInParent && reachesRoot),
        8);
  }

  /** This document or the ancestor that stands for the nested path. */
  FieldValues enclosing(String path) {
    return parent == null || nestedPath.equals(path) ? this : parent.enclosing(path);
  }

  static long slice(int offset, int length) {
    return (long) offset << 32 | length;
  }

  void add(IndexedField field, long value) {
    append(field, value, BytesRef.EMPTY_BYTES);
  }

  void add(IndexedField field, byte[] bytes, int offset, int length) {
    append(field, slice(offset, length), bytes);
  }

  void add(IndexedField field, BytesRef value) {
    add(field, value.bytes, value.offset, value.length);
  }

  void add(IndexedField field, String value) {
    add(field, new BytesRef(value));
  }

  /** Notes that a value of the field was left out, for searches on {@code _ignored}. */
  void markIgnored(String field) {
    add(MetaFields.IGNORED_COLUMN, field);
  }

  boolean has(IndexedField field) {
    return Arrays.asList(fields).subList(0, size).contains(field);
  }

  void addAll(FieldValues other) {
    for (int i = 0; i < other.size; i++) {
      append(other.fields[i], other.values[i], other.buffers[i]);
    }
  }

  /** Refuses text that runs past Lucene's last position, which would fail its whole batch. */
  void checkPositions() {
    if (gaps < IndexWriter.MAX_POSITION / 2) {
      return;
    }
    Map<IndexedField, Long> ends = new HashMap<>();
    for (int i = 0; i < size; i++) {
      if (fields[i].positionGap > 0 && fields[i].holdsAnything()) {
        ends.put(fields[i], positionAfter(i, ends.getOrDefault(fields[i], -1L)));
      }
    }
  }

  private long positionAfter(int index, long start) {
    IndexedField field = fields[index];
    var value = new BytesRef(buffers[index], (int) (values[index] >>> 32), (int) values[index]);
    try (TokenReplay text = TokenReplay.forThisThread().of(value, field.positionGap)) {
      long position = start;
      while (text.incrementToken()) {
        position += text.increment();
        if (position > IndexWriter.MAX_POSITION) {
          throw Errors.illegal(
              "position %s is too large for field [%s]: lower its position_increment_gap"
                  .formatted(position, field.name));
        }
      }
      text.end();
      return position + text.increment();
    }
  }

  private void append(IndexedField field, long value, byte[] buffer) {
    if (size == fields.length) {
      int capacity = size * 2 + 4;
      fields = Arrays.copyOf(fields, capacity);
      values = Arrays.copyOf(values, capacity);
      buffers = Arrays.copyOf(buffers, capacity);
    }
    gaps += field.positionGap;
    fields[size] = field;
    values[size] = value;
    buffers[size++] = buffer;
  }
}
