package io.gannet.shard.suggest;

import io.gannet.query.column.ColumnCache;
import io.gannet.query.column.TermTrie;
import io.gannet.query.column.TermTrie.Spelling;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.spell.DirectSpellChecker;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.CharsRefBuilder;
import org.jspecify.annotations.Nullable;

/** Lucene's spell checker, with candidates from the segments' tries once they all have one. */
final class TrieSpellChecker extends DirectSpellChecker {
  private final ColumnCache columns;

  TrieSpellChecker(DirectSpellChecker settings, ColumnCache columns) {
    this.columns = columns;
    setMaxEdits(settings.getMaxEdits());
    setMinPrefix(settings.getMinPrefix());
    setMinQueryLength(settings.getMinQueryLength());
    setMaxInspections(settings.getMaxInspections());
    setThresholdFrequency(settings.getThresholdFrequency());
    setMaxQueryFrequency(settings.getMaxQueryFrequency());
    setAccuracy(settings.getAccuracy());
    setLowerCaseTerms(settings.getLowerCaseTerms());
    setComparator(settings.getComparator());
    setDistance(settings.getDistance());
  }

  @Override
  protected Collection<ScoreTerm> suggestSimilar(
      Term word,
      int size,
      IndexReader reader,
      int rarest,
      int edits,
      float accuracy,
      CharsRefBuilder spare)
      throws IOException {
    Collection<Spelling> candidates = near(word, reader, edits);
    if (candidates == null) {
      return super.suggestSimilar(word, size, reader, rarest, edits, accuracy, spare);
    }
    PriorityQueue<ScoreTerm> best = new PriorityQueue<>();
    for (Spelling candidate : candidates) {
      if (candidate.docFreq() > rarest
          && !candidate.term().equals(word.bytes())
          && (best.size() < size || candidate.similarity() > best.element().boost)) {
        ScoreTerm scored = score(word, candidate);
        if (scored.score >= accuracy && best.add(scored) && best.size() > size) {
          best.remove();
        }
      }
    }
    return best;
  }

  @SuppressWarnings("ReferenceEquality")
  private ScoreTerm score(Term word, Spelling candidate) {
    ScoreTerm scored = new ScoreTerm();
    scored.term = candidate.term();
    scored.termAsString = candidate.term().utf8ToString();
    scored.docfreq = candidate.docFreq();
    scored.score =
        getDistance() == INTERNAL_LEVENSHTEIN
            ? candidate.similarity()
            : getDistance().getDistance(word.text(), scored.termAsString);
    scored.boost = scored.score;
    return scored;
  }

  /** In order, with frequencies over the whole shard; null if a segment has no trie. */
  private @Nullable Collection<Spelling> near(Term word, IndexReader reader, int edits)
      throws IOException {
    Map<BytesRef, Spelling> all = new TreeMap<>();
    boolean complete = true;
    for (LeafReaderContext leaf : reader.leaves()) {
      TermTrie trie = columns.trie(leaf.reader(), word.field());
      complete &= trie != null;
      if (trie != null && complete) {
        int prefix = Math.max(getMinPrefix(), edits - 1);
        for (Spelling found : trie.near(word.text(), edits, prefix, true)) {
          all.merge(
              found.term(),
              found,
              (a, b) -> new Spelling(a.term(), a.similarity(), a.docFreq() + b.docFreq()));
        }
      }
    }
    return complete ? all.values() : null;
  }
}
