package io.gannet.mapping;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import io.gannet.analysis.TokenReplay;
import io.gannet.analysis.inversion.FieldTerms;
import java.util.Arrays;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.document.column.BinaryColumn;
import org.apache.lucene.document.column.BytesRefValuesCursor;
import org.apache.lucene.document.column.Column;
import org.apache.lucene.document.column.LongColumn;
import org.apache.lucene.document.column.LongTupleCursor;
import org.apache.lucene.document.column.LongValuesCursor;
import org.apache.lucene.document.column.ObjectTupleCursor;
import org.apache.lucene.document.column.TokenStreamColumn;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** One field's values across a batch, and Lucene's cursors over them. */
final class ColumnBuffer {
  private static final int INITIAL_CAPACITY = 4;

  final IndexedField field;

  /** The column that got the next value the last time that this one got one. */
  @Nullable ColumnBuffer successor;

  private int[] documents = new int[INITIAL_CAPACITY];
  private long[] values = new long[INITIAL_CAPACITY];
  private byte[][] buffers;
  private int size;
  private boolean onePerDocument = true;

  ColumnBuffer(IndexedField field) {
    this.field = field;
    buffers = new byte[field.shape == IndexedField.Shape.LONGS ? 0 : INITIAL_CAPACITY][];
  }

  void add(int document, long value, byte[] buffer) {
    if (size == documents.length) {
      int capacity = size < 1024 ? size * 4 : size * 2;
      documents = Arrays.copyOf(documents, capacity);
      values = Arrays.copyOf(values, capacity);
      buffers = buffers.length == 0 ? buffers : Arrays.copyOf(buffers, capacity);
    }
    onePerDocument &= document == size;
    if (buffers.length > 0) {
      buffers[size] = buffer;
    }
    documents[size] = document;
    values[size++] = value;
  }

  /** {@code exhausted} runs when Lucene has read every value of a column of bytes as a row. */
  Column toColumn(int batchSize, Runnable exhausted) {
    Column.Density density =
        onePerDocument && size == batchSize ? Column.Density.DENSE : Column.Density.SPARSE;
    return switch (field.shape) {
      case LONGS -> new Longs(density);
      case BYTES -> new Bytes(density, exhausted);
      case TOKENS -> new Tokens();
    };
  }

  /** Adds the values to a segment in which the batch starts at {@code firstDoc}. */
  void addTo(FieldTerms terms, int firstDoc) {
    if (field.shape == IndexedField.Shape.TOKENS) {
      addText(terms, firstDoc);
      return;
    }
    for (int i = 0; i < size; i++) {
      terms.addTerm(firstDoc + documents[i], buffers[i], (int) (values[i] >>> 32), (int) values[i]);
    }
  }

  private void addText(FieldTerms terms, int firstDoc) {
    var slice = new BytesRef();
    try (TokenReplay replay = TokenReplay.forValues(size)) {
      for (int i = 0; i < size; i++) {
        terms.addText(firstDoc + documents[i], replay.of(sliceAt(i, slice), field.positionGap));
      }
    }
  }

  private int documentAt(int index) {
    return index < size ? documents[index] : NO_MORE_DOCS;
  }

  private BytesRef sliceAt(int index, BytesRef reused) {
    reused.bytes = buffers[index];
    reused.offset = (int) (values[index] >>> 32);
    reused.length = (int) values[index];
    return reused;
  }

  private final class Longs extends LongColumn {
    Longs(Density density) {
      super(field.name, field.schema, density);
    }

    @Override
    public LongTupleCursor tuples() {
      return new LongTupleCursor() {
        private int index = -1;

        @Override
        public int nextDoc() {
          return documentAt(++index);
        }

        @Override
        public long longValue() {
          return values[index];
        }
      };
    }

    @Override
    public LongValuesCursor values() {
      return new LongValuesCursor(size) {
        private int next;

        @Override
        public long nextLong() {
          return values[next++];
        }

        @Override
        public void fillDocValues(long[] target, int offset, int length) {
          System.arraycopy(values, next, target, offset, length);
          next += length;
        }
      };
    }
  }

  private final class Bytes extends BinaryColumn {
    private final BytesRef slice = new BytesRef();

    private final Runnable exhausted;

    Bytes(Density density, Runnable exhausted) {
      super(field.name, field.schema, density);
      this.exhausted = exhausted;
    }

    @Override
    public ObjectTupleCursor<BytesRef> tuples() {
      return new ObjectTupleCursor<>() {
        private int index = -1;

        @Override
        public int nextDoc() {
          if (++index == size) {
            exhausted.run();
          }
          return documentAt(index);
        }

        @Override
        public BytesRef value() {
          return sliceAt(index, slice);
        }
      };
    }

    @Override
    public BytesRefValuesCursor values() {
      return new BytesRefValuesCursor(size) {
        private int next;

        @Override
        public BytesRef nextValue() {
          return sliceAt(next++, slice);
        }
      };
    }
  }

  private final class Tokens extends TokenStreamColumn {
    Tokens() {
      super(field.name, field.schema, Density.SPARSE);
    }

    @Override
    public ObjectTupleCursor<TokenStream> tuples() {
      return new ObjectTupleCursor<>() {
        private final BytesRef slice = new BytesRef();
        private final TokenReplay replay = TokenReplay.forThisThread();
        private int index = -1;

        @Override
        public int nextDoc() {
          return documentAt(++index);
        }

        @Override
        public TokenStream value() {
          return replay.of(sliceAt(index, slice), field.positionGap);
        }
      };
    }
  }
}
