package io.gannet.shard.execution;

import io.gannet.query.Proximity;
import io.gannet.query.column.Occurrences;
import java.io.IOException;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.TwoPhaseIterator;
import org.apache.lucene.search.similarities.Similarity.SimScorer;
import org.apache.lucene.util.ArrayUtil;
import org.jspecify.annotations.Nullable;

/** The matches of a {@link Proximity} in one segment. */
final class ProximityScorer extends Scorer {
  private final Proximity proximity;
  private final Word[] words;
  private final SimScorer similarity;
  private final @Nullable NumericDocValues norms;
  private final DocIdSetIterator candidates;
  private final TwoPhaseIterator matches;
  private float leastScore;
  private float frequency;

  /** One term, decoded or read from the index, and its unread positions in the current document. */
  static final class Word {
    private final @Nullable Occurrences decoded;
    private final @Nullable PostingsEnum postings;
    private int[] positions;
    private int at;
    private int end;

    Word(@Nullable Occurrences decoded, @Nullable PostingsEnum postings) {
      this.decoded = decoded;
      this.postings = postings;
      positions = decoded == null ? new int[8] : decoded.positions();
    }

    /** Returns how often the document has the term. */
    private int moveTo(int doc) throws IOException {
      if (decoded != null) {
        int rank = decoded.rank(doc);
        at = decoded.start(rank);
        end = decoded.start(rank + 1);
      } else if (postings != null) {
        at = 0;
        end = postings.freq();
      }
      return end - at;
    }

    private void readPositions() throws IOException {
      if (postings != null) {
        positions = ArrayUtil.growNoCopy(positions, end);
        for (int i = 0; i < end; i++) {
          positions[i] = postings.nextPosition();
        }
      }
    }

    /** Goes to the first position from this one on; false if there is none. */
    private boolean skipTo(long position) {
      while (at < end && positions[at] < position) {
        at++;
      }
      return at < end;
    }

    private int position() {
      return positions[at];
    }
  }

  ProximityScorer(
      Proximity proximity,
      Word[] words,
      SimScorer similarity,
      @Nullable NumericDocValues norms,
      DocIdSetIterator candidates) {
    this.proximity = proximity;
    this.words = words;
    this.similarity = similarity;
    this.norms = norms;
    this.candidates = candidates;
    matches =
        new TwoPhaseIterator(candidates) {
          @Override
          public boolean matches() throws IOException {
            return isMatch(candidates.docID());
          }

          @Override
          public float matchCost() {
            return 32f * words.length;
          }
        };
  }

  private boolean isMatch(int doc) throws IOException {
    int fewest = Integer.MAX_VALUE;
    for (Word word : words) {
      fewest = Math.min(fewest, word.moveTo(doc));
    }
    if (leastScore > 0 && similarity.score(mostMatches(fewest), norm(doc)) < leastScore) {
      return false;
    }
    for (Word word : words) {
      word.readPositions();
    }
    frequency =
        switch (proximity.kind()) {
          case PHRASE -> words.length == 2 ? pairs() : phrases();
          case ORDERED_SPANS -> inOrder(false);
          case ORDERED_INTERVALS -> inOrder(true);
          case UNORDERED_INTERVALS -> inAnyOrder();
        };
    return frequency > 0;
  }

  /** No match counts for more than one. */
  private float mostMatches(int ofRarestWord) {
    return switch (proximity.kind()) {
      case PHRASE, ORDERED_INTERVALS -> ofRarestWord;
      case ORDERED_SPANS -> words[0].end - words[0].at;
      case UNORDERED_INTERVALS -> (float) ofRarestWord * words.length;
    };
  }

  /** The commonest phrase, merged without a branch that depends on the positions. */
  private int pairs() {
    Word first = words[0];
    Word second = words[1];
    int distance = proximity.offsets()[1] - proximity.offsets()[0];
    int count = 0;
    for (int i = first.at, j = second.at; i < first.end && j < second.end; ) {
      long late = (long) second.positions[j] - first.positions[i] - distance;
      int early = (int) (late >>> 63);
      count += (int) (((late - 1) & ~late) >>> 63);
      i += 1 - early;
      j += early;
    }
    return count;
  }

  private int phrases() {
    int[] offsets = proximity.offsets();
    int count = 0;
    for (Word first = words[0]; first.at < first.end; first.at++) {
      long start = (long) first.position() - offsets[0];
      int i = 1;
      while (i < words.length
          && words[i].skipTo(start + offsets[i])
          && words[i].position() == start + offsets[i]) {
        i++;
      }
      count += i == words.length ? 1 : 0;
    }
    return count;
  }

  /** Follows each occurrence of the first word with the nearest of the next, and so on. */
  private float inOrder(boolean onlyShortest) {
    float sum = 0;
    float before = 0;
    int lastEnd = -1;
    for (Word first = words[0]; first.at < first.end; first.at++) {
      int end = first.position();
      for (int i = 1; i < words.length; i++) {
        if (!words[i].skipTo(end + 1L)) {
          return sum;
        }
        end = words[i].position();
      }
      // A match that ends where the last one did lies inside it, and takes its place.
      before = onlyShortest && end == lastEnd ? before : sum;
      sum = plus(before, first.position(), end);
      lastEnd = end;
    }
    return sum;
  }

  /** Slides a stretch that holds every word, and counts it wherever it cannot be shortened. */
  private float inAnyOrder() {
    float sum = 0;
    for (boolean more = true; more; ) {
      int start = Integer.MAX_VALUE;
      int end = -1;
      for (Word word : words) {
        start = Math.min(start, word.position());
        end = Math.max(end, word.position());
      }
      boolean shortest = false;
      for (Word word : words) {
        more &= word.skipTo(start + 1L);
        shortest |= !more || word.position() > end;
      }
      sum = shortest ? plus(sum, start, end) : sum;
    }
    return sum;
  }

  private float plus(float sum, int start, int end) {
    int gaps = end - start + 1 - words.length;
    return gaps > proximity.maxGaps() ? sum : (float) (sum + 1.0 / (1 + Math.max(0, gaps)));
  }

  private long norm(int doc) throws IOException {
    return norms != null && norms.advanceExact(doc) ? norms.longValue() : 1;
  }

  @Override
  public float score() throws IOException {
    return similarity.score(frequency, norm(docID()));
  }

  @Override
  public void setMinCompetitiveScore(float score) {
    leastScore = score;
  }

  @Override
  public float getMaxScore(int upTo) {
    return similarity.score(Float.MAX_VALUE, 1);
  }

  @Override
  public int docID() {
    return candidates.docID();
  }

  @Override
  public TwoPhaseIterator twoPhaseIterator() {
    return matches;
  }

  @Override
  public DocIdSetIterator iterator() {
    return TwoPhaseIterator.asDocIdSetIterator(matches);
  }
}
