package io.gannet.shard.execution;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DocIdSetIterator;

/**
 * Visits a segment's documents in order of value, through its points or terms. That suits a field
 * whose values are scattered, so that nearly every block holds a good one. Each pass takes a range
 * that, going by a sample of the keys, holds eight times as many documents as the last.
 */
record ValueWalk(
    ShardSearcher shard, SortKey key, LeafReaderContext leaf, BlockBounds bounds, SegmentTop top) {

  /** False if it has stopped short: at many ties, at missing values, or at too wide a range. */
  boolean run(Scorers scorers, int wanted) throws IOException {
    int maxDoc = leaf.reader().maxDoc();
    for (long target = firstTarget(maxDoc, scorers.matches(), wanted); ; target *= 8) {
      long from = top.firstKey();
      if (from > top.lastKey() || shard.outOfTime()) {
        return true;
      }
      long to = Math.min(top.lastKey(), bounds.keyAfter(from, target));
      long docs = bounds.docsBetween(from, to);
      // Blocks make short work of ties at the very top, but know nothing of what lies further down.
      boolean isNarrow =
          docs <= widest(maxDoc, scorers.matches())
              && (from > Long.MIN_VALUE || docs <= 4 * target + 1024);
      DocIdSetIterator inRange = isNarrow ? key.between(shard, leaf, from, to) : null;
      if (inRange == null) {
        return false;
      }
      offer(inRange, scorers.open(docs), to);
      if (to >= top.lastKey()) {
        return true;
      }
      top.keepBetween(to + 1, Long.MAX_VALUE);
    }
  }

  /** Whether even a first pass is cheaper than reading every match. */
  static boolean pays(int maxDoc, long matches, int wanted) {
    return firstTarget(maxDoc, matches, wanted) <= widest(maxDoc, matches);
  }

  private static long firstTarget(int maxDoc, long matches, int wanted) {
    return BlockBounds.SIZE + withMargin(wanted) * maxDoc / matches;
  }

  /** Finding a document by its value costs about as much as reading three matches. */
  private static long widest(int maxDoc, long matches) {
    return Math.min(maxDoc / 8, matches / 3);
  }

  /** How many matches a first pass should expect to find, for it to be the last as a rule. */
  static long withMargin(int wanted) {
    return wanted + (long) (3 * Math.sqrt(wanted));
  }

  private void offer(DocIdSetIterator inRange, Matching matching, long to) throws IOException {
    float[] scores = shard.sort().needsScores() ? top.scores : null;
    for (int count;
        !shard.timedOut() && (count = matching.among(inRange, top.docs, scores)) > 0; ) {
      top.offer(count, to);
    }
    top.endPass();
  }
}
