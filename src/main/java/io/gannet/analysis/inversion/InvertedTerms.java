package io.gannet.analysis.inversion;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import java.io.IOException;
import org.apache.lucene.index.BaseTermsEnum;
import org.apache.lucene.index.ImpactsEnum;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** A field's terms as a postings writer reads them: once, in order, without statistics. */
final class InvertedTerms extends BaseTermsEnum {
  private final SortedTerms terms;
  private final BytesRef slice = new BytesRef();

  /** By ordinal, where a term's occurrences end. The term before ends where they start. */
  private final int[] ends;

  private final Postings postings;
  private int ordinal = -1;

  /** Groups the field's occurrences by term, with a counting sort. */
  InvertedTerms(FieldTerms field) {
    terms = field.sort();
    ends = new int[terms.size()];
    long[] occurrences = new long[countStarts(field.tokens, field.tokenCount)];
    for (int nth = 0; nth < field.docCount; nth++) {
      place(field, nth, occurrences);
    }
    postings = new Postings(occurrences);
  }

  private int countStarts(int[] tokens, int count) {
    for (int i = 0; i < count; i++) {
      if (tokens[i] >= 0) {
        ends[tokens[i]]++;
      }
    }
    int total = 0;
    for (int term = 0; term < ends.length; term++) {
      int own = ends[term];
      ends[term] = total;
      total += own;
    }
    return total;
  }

  /** Moves each term's start along, so that it is the end once all documents are placed. */
  private void place(FieldTerms field, int nth, long[] occurrences) {
    long next = (long) field.docs[nth] << Integer.SIZE;
    for (int i = field.start(nth), end = field.start(nth + 1); i < end; i++) {
      int token = field.tokens[i];
      if (token >= 0) {
        occurrences[ends[token]++] = next++;
      } else {
        next += ~token - 1;
      }
    }
  }

  @Override
  public @Nullable BytesRef next() {
    return ++ordinal < ends.length ? term() : null;
  }

  @Override
  public BytesRef term() {
    return terms.get(ordinal, slice);
  }

  @Override
  public PostingsEnum postings(@Nullable PostingsEnum reuse, int flags) {
    postings.reset(ordinal == 0 ? 0 : ends[ordinal - 1], ends[ordinal]);
    return postings;
  }

  @Override
  public SeekStatus seekCeil(BytesRef term) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void seekExact(long ord) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long ord() {
    throw new UnsupportedOperationException();
  }

  @Override
  public int docFreq() {
    throw new UnsupportedOperationException();
  }

  @Override
  public long totalTermFreq() {
    throw new UnsupportedOperationException();
  }

  @Override
  public ImpactsEnum impacts(int flags) {
    throw new UnsupportedOperationException();
  }

  private static final class Postings extends PostingsEnum {
    /** A document in the high half, and a position in the low. */
    private final long[] occurrences;

    private int doc;
    private int freq;
    private int next;
    private int docEnd;
    private int end;

    Postings(long[] occurrences) {
      this.occurrences = occurrences;
    }

    void reset(int from, int to) {
      doc = -1;
      docEnd = from;
      end = to;
    }

    @Override
    public int nextDoc() {
      next = docEnd;
      doc = next == end ? NO_MORE_DOCS : docAt(next);
      while (docEnd < end && docAt(docEnd) == doc) {
        docEnd++;
      }
      freq = docEnd - next;
      return doc;
    }

    @Override
    public int nextPosition() {
      return (int) occurrences[next++];
    }

    private int docAt(int index) {
      return (int) (occurrences[index] >>> Integer.SIZE);
    }

    @Override
    public int docID() {
      return doc;
    }

    @Override
    public int freq() {
      return freq;
    }

    @Override
    public int advance(int target) throws IOException {
      return slowAdvance(target);
    }

    @Override
    public long cost() {
      return (long) end - next;
    }

    @Override
    public int startOffset() {
      return -1;
    }

    @Override
    public int endOffset() {
      return -1;
    }

    @Override
    public @Nullable BytesRef getPayload() {
      return null;
    }
  }
}
