package io.gannet.mapping;

import org.apache.lucene.search.MultiTermQuery.RewriteMethod;
import org.jspecify.annotations.Nullable;

/**
 * How far a fuzzy query may stray from its term.
 *
 * @param rewrite null to blend the scores of the closest terms
 */
public record Edits(
    int count,
    int prefixLength,
    int maxExpansions,
    boolean transpositions,
    @Nullable RewriteMethod rewrite) {
  /** The same for a term that has been given some more leading characters, which are fixed. */
  Edits after(int characters) {
    return new Edits(count, prefixLength + characters, maxExpansions, transpositions, rewrite);
  }
}
