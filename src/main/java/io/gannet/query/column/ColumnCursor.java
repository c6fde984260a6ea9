package io.gannet.query.column;

import io.gannet.mapping.DocValuesKind;
import io.gannet.mapping.FieldType;
import io.gannet.script.FieldCursor;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.SortedNumericDocValues;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Reads a field one document at a time: from a decoded page where there is one, and otherwise from
 * the doc values. A page is worth decoding once many of its documents are read.
 */
public final class ColumnCursor implements FieldCursor {
  private static final int READS_BEFORE_DECODING = 64;

  private final ColumnCache cache;
  private final LeafReader segment;
  private final FieldType field;
  private int page = -1;
  private @Nullable Column column;
  private int start;
  private int reads;
  private int lastRead = Integer.MAX_VALUE;
  private int lastCount;
  private @Nullable SortedNumericDocValues numbers;
  private @Nullable SortedSetDocValues ordinals;
  private long[] values = {};

  ColumnCursor(ColumnCache cache, LeafReader segment, FieldType field) {
    this.cache = cache;
    this.segment = segment;
    this.field = field;
  }

  @Override
  public int moveTo(int doc) {
    Column decoded = column;
    if (decoded == null || doc >> Column.PAGE_SHIFT != page) {
      return moveSlowly(doc);
    }
    int inPage = doc & (Column.PAGE_SIZE - 1);
    start = decoded.start(inPage);
    return decoded.start(inPage + 1) - start;
  }

  @Override
  public long value(int index) {
    Column decoded = column;
    return decoded == null ? values[index] : decoded.value(start + index);
  }

  @Override
  public BytesRef term(long ordinal) {
    try {
      ordinals = ordinals == null ? field.ordinals(segment) : ordinals;
      return ordinals.lookupOrd(ordinal);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int moveSlowly(int doc) {
    try {
      if (doc >> Column.PAGE_SHIFT != page) {
        page = doc >> Column.PAGE_SHIFT;
        reads = 0;
        column = cache.ifDecoded(segment, field, page);
      } else if (++reads == READS_BEFORE_DECODING) {
        column = cache.ifWantedAgain(segment, field, page);
      }
      return column == null ? read(doc) : moveTo(doc);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int read(int doc) throws IOException {
    if (doc == lastRead) {
      return lastCount;
    }
    if (doc < lastRead) {
      boolean terms = field.docValues() == DocValuesKind.ORDINALS;
      ordinals = terms ? field.ordinals(segment) : null;
      numbers = terms ? null : field.numbers(segment);
    }
    lastRead = doc;
    int count = 0;
    if (numbers != null && numbers.advanceExact(doc)) {
      for (values = ArrayUtil.growNoCopy(values, numbers.docValueCount());
          count < numbers.docValueCount();
          count++) {
        values[count] = numbers.nextValue();
      }
    } else if (ordinals != null && ordinals.advanceExact(doc)) {
      for (values = ArrayUtil.growNoCopy(values, ordinals.docValueCount());
          count < ordinals.docValueCount();
          count++) {
        values[count] = ordinals.nextOrd();
      }
    }
    lastCount = count;
    return count;
  }
}
