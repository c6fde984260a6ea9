package io.gannet.query;

import java.io.IOException;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TermStates;
import org.apache.lucene.search.IndexSearcher;

/** A searcher that looks each term up in its segments only once. */
public interface TermLookup {
  TermStates states(Term term) throws IOException;

  static TermStates states(IndexSearcher searcher, Term term) throws IOException {
    return searcher instanceof TermLookup lookup
        ? lookup.states(term)
        : TermStates.build(searcher, term, true);
  }
}
