package io.gannet.analysis.inversion;

import java.io.IOException;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.SortedDocValues;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.SmallFloat;

/** A field's doc values and norms as a codec reads them: from the first document to the last. */
final class FieldCursor {
  private final FieldTerms field;
  private final BytesRef slice = new BytesRef();
  private int nth = -1;

  FieldCursor(FieldTerms field) {
    this.field = field;
  }

  private int doc() {
    return nth < 0 ? -1 : nth < field.docCount ? field.docs[nth] : DocIdSetIterator.NO_MORE_DOCS;
  }

  private int next() {
    nth++;
    return doc();
  }

  /** What Lucene's own similarities would compute. Any document may be sought, in any order. */
  NumericDocValues norms() {
    byte[] norms = new byte[field.docCount == 0 ? 0 : field.docs[field.docCount - 1] + 1];
    for (int i = 0; i < field.docCount; i++) {
      norms[field.docs[i]] = SmallFloat.intToByte4(field.length(i));
    }
    return new NumericDocValues() {
      private int sought = -1;

      @Override
      public long longValue() {
        return norms[sought < 0 ? doc() : sought];
      }

      @Override
      public int docID() {
        return doc();
      }

      @Override
      public int nextDoc() {
        return next();
      }

      @Override
      public int advance(int target) throws IOException {
        return slowAdvance(target);
      }

      @Override
      public boolean advanceExact(int target) {
        sought = target;
        return target < norms.length && norms[target] != 0;
      }

      @Override
      public long cost() {
        return field.docCount;
      }
    };
  }

  SortedSetDocValues ordinals() {
    SortedTerms terms = field.sort();
    if (field.tokenCount == field.docCount) {
      return DocValues.singleton(oneOrdinal(terms));
    }
    return new SortedSetDocValues() {
      private int taken;

      @Override
      public long nextOrd() {
        // A codec may skip a document's values, or read them all.
        taken = Math.max(taken, field.start(nth));
        return field.tokens[taken++];
      }

      @Override
      public int docValueCount() {
        return field.start(nth + 1) - field.start(nth);
      }

      @Override
      public BytesRef lookupOrd(long ordinal) {
        return terms.get((int) ordinal, slice);
      }

      @Override
      public long getValueCount() {
        return terms.size();
      }

      @Override
      public int docID() {
        return doc();
      }

      @Override
      public int nextDoc() {
        return next();
      }

      @Override
      public int advance(int target) throws IOException {
        return slowAdvance(target);
      }

      @Override
      public boolean advanceExact(int target) {
        throw new UnsupportedOperationException();
      }

      @Override
      public long cost() {
        return field.docCount;
      }
    };
  }

  private SortedDocValues oneOrdinal(SortedTerms terms) {
    return new SortedDocValues() {
      @Override
      public int ordValue() {
        return field.tokens[nth];
      }

      @Override
      public BytesRef lookupOrd(int ordinal) {
        return terms.get(ordinal, slice);
      }

      @Override
      public int getValueCount() {
        return terms.size();
      }

      @Override
      public int docID() {
        return doc();
      }

      @Override
      public int nextDoc() {
        return next();
      }

      @Override
      public int advance(int target) throws IOException {
        return slowAdvance(target);
      }

      @Override
      public boolean advanceExact(int target) {
        throw new UnsupportedOperationException();
      }

      @Override
      public long cost() {
        return field.docCount;
      }
    };
  }
}
