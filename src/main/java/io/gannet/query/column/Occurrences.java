package io.gannet.query.column;

import java.io.IOException;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.FixedBitSet;

/** The documents and positions of a common term in one segment, decoded for random access. */
public final class Occurrences {
  /** A term in fewer than one document of this many is read from the index fast enough. */
  private static final int RAREST = 64;

  /** Decoding more would hold up the search that does it. */
  private static final int MOST_POSITIONS = 1 << 22;

  private final long[] docs;

  /** For each word of {@link #docs}, the number of documents in the words before it. */
  private final int[] before;

  private final int[] starts;
  private final int[] positions;

  Occurrences(TermsEnum term, int maxDoc) throws IOException {
    docs = new long[FixedBitSet.bits2words(maxDoc)];
    before = new int[docs.length];
    starts = new int[term.docFreq() + 1];
    positions = new int[(int) term.totalTermFreq()];
    PostingsEnum postings = term.postings(null, PostingsEnum.POSITIONS);
    for (int rank = 1, filled = 0; rank < starts.length; rank++) {
      int doc = postings.nextDoc();
      docs[doc >> 6] |= 1L << doc;
      for (int left = postings.freq(); left > 0; left--) {
        positions[filled++] = postings.nextPosition();
      }
      starts[rank] = filled;
    }
    for (int word = 1; word < docs.length; word++) {
      before[word] = before[word - 1] + Long.bitCount(docs[word - 1]);
    }
  }

  static boolean suits(TermsEnum term, int maxDoc) throws IOException {
    return term.docFreq() > Math.max(RAREST, maxDoc / RAREST)
        && term.totalTermFreq() <= MOST_POSITIONS;
  }

  static long bytes(TermsEnum term, int maxDoc) throws IOException {
    return 128 + 12L * FixedBitSet.bits2words(maxDoc) + 4 * (term.docFreq() + term.totalTermFreq());
  }

  /** A bit for each of the documents from {@code 64 * word} on. */
  public long docs(int word) {
    return docs[word];
  }

  /** How many documents before this one have the term. */
  public int rank(int doc) {
    return before[doc >> 6] + Long.bitCount(docs[doc >> 6] & ((1L << doc) - 1));
  }

  /**
   * Where a document's positions begin in {@link #positions}; they end where the next rank's do.
   */
  public int start(int rank) {
    return starts[rank];
  }

  public int[] positions() {
    return positions;
  }
}
