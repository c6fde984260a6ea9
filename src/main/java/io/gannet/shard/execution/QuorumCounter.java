package io.gannet.shard.execution;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/** Counts the documents that have at least some number of a query's words, 64 at a time. */
final class QuorumCounter {
  private static final int WINDOW = 2048;
  private static final int LARGEST_QUORUM = 16;

  private final ShardSearcher shard;
  private final List<Weight> words = new ArrayList<>();
  private final FixedBitSet ofWord = new FixedBitSet(WINDOW);

  /** Set {@code n} holds the documents of the window with more than {@code n} of the words. */
  private final FixedBitSet[] withMoreThan;

  private QuorumCounter(ShardSearcher shard, BooleanQuery query) throws IOException {
    this.shard = shard;
    for (BooleanClause clause : query.clauses()) {
      words.add(
          shard.createWeight(QueryFacts.unwrap(clause.query()), ScoreMode.COMPLETE_NO_SCORES, 1));
    }
    withMoreThan = new FixedBitSet[query.getMinimumNumberShouldMatch()];
    Arrays.setAll(withMoreThan, _ -> new FixedBitSet(WINDOW));
  }

  /** Null unless the query is only words, of which a few must match. */
  static @Nullable QuorumCounter of(ShardSearcher shard, Query query) throws IOException {
    return QueryFacts.unwrap(query) instanceof BooleanQuery bool
            && bool.getMinimumNumberShouldMatch() > 1
            && bool.getMinimumNumberShouldMatch() <= LARGEST_QUORUM
            && bool.clauses().stream().allMatch(QuorumCounter::isOptionalWord)
            && QueryFacts.mostOfAny(shard, bool.getClauses(BooleanClause.Occur.SHOULD))
                > shard.getIndexReader().maxDoc() / 64
        ? new QuorumCounter(shard, bool)
        : null;
  }

  private static boolean isOptionalWord(BooleanClause clause) {
    return clause.occur() == BooleanClause.Occur.SHOULD
        && QueryFacts.unwrap(clause.query()) instanceof TermQuery;
  }

  void count(LeafReaderContext leaf, Tally tally) throws IOException {
    if (!tally.isOpen()) {
      return;
    }
    List<DocIdSetIterator> postings = new ArrayList<>();
    for (Weight word : words) {
      Scorer scorer = word.scorer(leaf);
      if (scorer != null) {
        postings.add(scorer.iterator());
        postings.getLast().nextDoc();
      }
    }
    Bits live = leaf.reader().getLiveDocs();
    FixedBitSet matches = withMoreThan[withMoreThan.length - 1];
    int maxDoc = leaf.reader().maxDoc();
    for (int from = 0, to; from < maxDoc && tally.isOpen() && !shard.outOfTime(); from = to) {
      to = from + Math.min(WINDOW, maxDoc - from);
      for (DocIdSetIterator docs : postings) {
        if (docs.docID() < to) {
          docs.intoBitSet(to, ofWord, from);
          addWord();
        }
      }
      if (live != null) {
        live.applyMask(matches, from);
      }
      tally.add(matches.cardinality());
      for (FixedBitSet set : withMoreThan) {
        set.clear();
      }
    }
  }

  private void addWord() {
    long[] word = ofWord.getBits();
    for (int n = withMoreThan.length - 1; n > 0; n--) {
      long[] more = withMoreThan[n].getBits();
      long[] fewer = withMoreThan[n - 1].getBits();
      for (int i = 0; i < word.length; i++) {
        more[i] |= fewer[i] & word[i];
      }
    }
    withMoreThan[0].or(ofWord);
    ofWord.clear();
  }
}
