package io.gannet.shard.execution;

import io.gannet.query.Proximity;
import io.gannet.query.column.Occurrences;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermStates;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.Explanation;
import org.apache.lucene.search.Matches;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TermStatistics;
import org.apache.lucene.search.Weight;
import org.apache.lucene.search.similarities.Similarity.SimScorer;
import org.jspecify.annotations.Nullable;

/** Scores a {@link Proximity}. Explanations and highlights come from the query's own weight. */
final class ProximityWeight extends Weight {
  private final ShardSearcher shard;
  private final Proximity proximity;
  private final ScoreMode mode;
  private final float boost;
  private final List<TermStates> states = new ArrayList<>();
  private final @Nullable SimScorer similarity;
  private @Nullable Weight plain;

  ProximityWeight(
      ShardSearcher shard, Query query, Proximity proximity, ScoreMode mode, float boost)
      throws IOException {
    super(query);
    this.shard = shard;
    this.proximity = proximity;
    this.mode = mode;
    this.boost = boost;
    for (Term term : proximity.terms()) {
      states.add(shard.states(term));
    }
    similarity = states.stream().allMatch(term -> term.docFreq() > 0) ? similarity() : null;
  }

  private SimScorer similarity() throws IOException {
    return switch (proximity.kind()) {
      case PHRASE -> similarity(proximity.terms());
      case ORDERED_SPANS -> similarity(new TreeSet<>(proximity.terms()));
      case ORDERED_INTERVALS, UNORDERED_INTERVALS ->
          new SimScorer() {
            @Override
            public float score(float frequency, long norm) {
              return boost * (1 - 1 / (1 + frequency));
            }
          };
    };
  }

  private SimScorer similarity(Collection<Term> terms) throws IOException {
    List<TermStatistics> statistics = new ArrayList<>();
    for (Term term : terms) {
      TermStates found = shard.states(term);
      statistics.add(shard.termStatistics(term, found.docFreq(), found.totalTermFreq()));
    }
    return shard
        .getSimilarity()
        .scorer(
            boost, shard.collectionStatistics(field()), statistics.toArray(TermStatistics[]::new));
  }

  private String field() {
    return proximity.terms().getFirst().field();
  }

  @Override
  public @Nullable ScorerSupplier scorerSupplier(LeafReaderContext leaf) throws IOException {
    LeafReader segment = leaf.reader();
    Terms terms = segment.terms(field());
    if (terms != null && !terms.hasPositions()) {
      return plain().scorerSupplier(leaf);
    }
    if (terms == null || similarity == null) {
      return null;
    }
    for (TermStates term : states) {
      if (term.get(leaf) == null) {
        return null;
      }
    }
    TermsEnum index = terms.iterator();
    ProximityScorer.Word[] words = new ProximityScorer.Word[states.size()];
    List<Occurrences> inMemory = new ArrayList<>();
    List<PostingsEnum> inIndex = new ArrayList<>();
    long fewest = Long.MAX_VALUE;
    for (int i = 0; i < words.length; i++) {
      Term term = proximity.terms().get(i);
      index.seekExact(term.bytes(), states.get(i).get(leaf).get());
      fewest = Math.min(fewest, index.docFreq());
      Occurrences decoded = shard.caches().columns().occurrences(segment, term, index);
      if (decoded != null) {
        inMemory.add(decoded);
      } else {
        inIndex.add(index.postings(null, PostingsEnum.POSITIONS));
      }
      words[i] = new ProximityScorer.Word(decoded, decoded == null ? inIndex.getLast() : null);
    }
    // Lucene skips blocks of common words by their best scores, which pays if none is decoded.
    if (proximity.kind() == Proximity.Kind.PHRASE
        && inMemory.isEmpty()
        && Occurrences.isCommon(fewest, segment.maxDoc())) {
      return plain().scorerSupplier(leaf);
    }
    var candidates =
        new ProximityCandidates(proximity, inMemory, inIndex, segment.maxDoc(), fewest);
    NumericDocValues norms = mode.needsScores() ? segment.getNormValues(field()) : null;
    return new DefaultScorerSupplier(
        new ProximityScorer(proximity, words, similarity, norms, candidates));
  }

  private Weight plain() throws IOException {
    if (plain == null) {
      plain = parentQuery.createWeight(shard, mode, boost);
    }
    return plain;
  }

  @Override
  public Explanation explain(LeafReaderContext leaf, int doc) throws IOException {
    return plain().explain(leaf, doc);
  }

  @Override
  public Matches matches(LeafReaderContext leaf, int doc) throws IOException {
    return plain().matches(leaf, doc);
  }

  @Override
  public boolean isCacheable(LeafReaderContext leaf) {
    return true;
  }
}
