package io.gannet.shard.execution;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BulkScorer;
import org.apache.lucene.search.DocIdStream;
import org.apache.lucene.search.LeafCollector;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.Scorable;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Weight;

/** Counts a segment's matches: from index statistics if it can, else a bit set at a time. */
final class MatchCounter implements LeafCollector {
  private final int[] first;
  private int taken;
  private final int firstDoc;
  private long count;

  /** Also keeps the first matches from {@code firstDoc} on, as many as the array holds. */
  MatchCounter(int[] first, int firstDoc) {
    this.first = first;
    this.firstDoc = firstDoc;
  }

  static void countAll(ShardSearcher shard, Query query, Tally tally) throws IOException {
    countIn(shard, query, shard.getLeafContexts(), tally);
  }

  static void countIn(
      ShardSearcher shard, Query query, Iterable<LeafReaderContext> segments, Tally tally)
      throws IOException {
    tally.atLeast(QueryFacts.fewestMatches(shard, query));
    QuorumCounter quorum = tally.isOpen() ? QuorumCounter.of(shard, query) : null;
    if (quorum != null) {
      for (LeafReaderContext leaf : segments) {
        quorum.count(leaf, tally);
      }
    } else if (tally.isOpen()) {
      Weight weight = shard.createWeight(query, ScoreMode.COMPLETE_NO_SCORES, 1);
      for (LeafReaderContext leaf : segments) {
        count(shard, weight, leaf, tally);
      }
    }
  }

  /** Adds one segment to the tally, if that is still open. */
  static void count(ShardSearcher shard, Weight weight, LeafReaderContext leaf, Tally tally)
      throws IOException {
    if (!tally.isOpen()) {
      return;
    }
    int known = known(weight, leaf);
    if (known >= 0) {
      tally.add(known);
      return;
    }
    BulkScorer scorer = weight.bulkScorer(leaf);
    if (scorer != null) {
      new MatchCounter(new int[0], 0).run(shard, scorer, leaf, tally);
    }
  }

  /** The count if statistics give it, otherwise negative. */
  static int known(Weight weight, LeafReaderContext leaf) throws IOException {
    // Lucene would count each clause of a conjunction, only to find that this settles nothing.
    return QueryFacts.isConjunction(weight.getQuery()) ? -1 : weight.count(leaf);
  }

  /** Returns how many documents it has kept. */
  int run(ShardSearcher shard, BulkScorer scorer, LeafReaderContext leaf, Tally tally)
      throws IOException {
    long needed = tally.outstanding();
    shard.scan(
        scorer,
        this,
        leaf,
        needed > 0 ? 0 : firstDoc,
        4096,
        () -> count >= needed && taken == first.length);
    tally.add(count);
    return taken;
  }

  @Override
  public void setScorer(Scorable scorer) {}

  @Override
  public void collect(int doc) {
    count++;
    if (taken < first.length && doc >= firstDoc) {
      first[taken++] = doc;
    }
  }

  @Override
  public void collectRange(int min, int max) {
    count += max - min;
    for (int doc = Math.max(min, firstDoc); doc < max && taken < first.length; doc++) {
      first[taken++] = doc;
    }
  }

  @Override
  public void collect(DocIdStream stream) throws IOException {
    if (taken < first.length) {
      count += stream.count(firstDoc);
      int[] some = new int[Math.min(first.length - taken, 256)];
      for (int found; taken < first.length && (found = stream.intoArray(some)) > 0; ) {
        for (int i = 0; i < found; i++) {
          collect(some[i]);
        }
      }
    }
    count += stream.count();
  }
}
