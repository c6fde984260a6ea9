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

  /** For each document with the term, a bit for each of its positions modulo 64. */
  private final long[] prints;

  private final int[] starts;
  private final int[] positions;

  Occurrences(TermsEnum term, int maxDoc) throws IOException {
    docs = new long[FixedBitSet.bits2words(maxDoc)];
    before = new int[docs.length];
    prints = new long[term.docFreq()];
    starts = new int[term.docFreq() + 1];
    positions = new int[(int) term.totalTermFreq()];
    PostingsEnum postings = term.postings(null, PostingsEnum.POSITIONS);
    for (int rank = 1, filled = 0; rank < starts.length; rank++) {
      int doc = postings.nextDoc();
      docs[doc >> 6] |= 1L << doc;
      for (int left = postings.freq(); left > 0; left--) {
        int position = postings.nextPosition();
        positions[filled++] = position;
        prints[rank - 1] |= 1L << position;
      }
      starts[rank] = filled;
    }
    for (int word = 1; word < docs.length; word++) {
      before[word] = before[word - 1] + Long.bitCount(docs[word - 1]);
    }
  }

  public static boolean isCommon(long docFreq, int maxDoc) {
    return docFreq > Math.max(RAREST, maxDoc / RAREST);
  }

  static boolean suits(TermsEnum term, int maxDoc) throws IOException {
    return isCommon(term.docFreq(), maxDoc) && term.totalTermFreq() <= MOST_POSITIONS;
  }

  static long bytes(TermsEnum term, int maxDoc) throws IOException {
    return 128 + 12L * (FixedBitSet.bits2words(maxDoc) + term.docFreq()) + 4 * term.totalTermFreq();
  }

  /** A bit for each of the documents from {@code 64 * word} on. */
  public long docs(int word) {
    return docs[word];
  }

  /**
   * Of some documents in a word that have both terms, those where the other may come from {@code
   * nearest} to {@code furthest} positions after this one.
   */
  public long followedBy(Occurrences other, int word, long candidates, int nearest, int furthest) {
    long mine = docs[word];
    long theirs = other.docs[word];
    int myRank = before[word];
    int theirRank = other.before[word];
    long kept = 0;
    for (long left = candidates; left != 0; left &= left - 1) {
      long doc = left & -left;
      long reached = Long.rotateLeft(prints[myRank + Long.bitCount(mine & (doc - 1))], nearest);
      for (int distance = nearest; distance < furthest; distance++) {
        reached |= Long.rotateLeft(reached, 1);
      }
      long met = reached & other.prints[theirRank + Long.bitCount(theirs & (doc - 1))];
      kept |= doc & ((met | -met) >> 63);
    }
    return kept;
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
