package io.gannet.query;

import io.gannet.common.AutomatonLimit;
import io.gannet.common.Options;
import io.gannet.mapping.Edits;
import io.gannet.mapping.FieldType;
import io.gannet.query.column.TermTrie;
import org.apache.lucene.search.FuzzyQuery;
import org.apache.lucene.search.MultiTermQuery.RewriteMethod;
import org.apache.lucene.search.TopTermsRewrite;
import org.jspecify.annotations.Nullable;

/** How a term is matched with edits. */
record Fuzzy(
    Fuzziness fuzziness,
    int prefixLength,
    int maxExpansions,
    boolean transpositions,
    @Nullable RewriteMethod rewrite) {
  /**
   * Queries spell these options in several ways.
   *
   * @param limitPrefix what precedes {@code prefix_length} and {@code max_expansions}
   * @param modePrefix what precedes {@code transpositions} and {@code rewrite}
   */
  static Fuzzy parse(Options options, String limitPrefix, String modePrefix) {
    int prefixLength = options.integer(limitPrefix + "prefix_length", 0);
    int maxExpansions = options.integer(limitPrefix + "max_expansions", 50);
    if (prefixLength < 0 || maxExpansions <= 0) {
      throw options.error("requires a positive [max_expansions] and no negative [prefix_length]");
    }
    return new Fuzzy(
        Fuzziness.parse(options.string("fuzziness", "AUTO")),
        prefixLength,
        maxExpansions,
        options.bool(modePrefix + "transpositions", true),
        Rewrites.parse(options, modePrefix + "rewrite"));
  }

  org.apache.lucene.search.Query of(FieldType type, String term, QueryContext context) {
    return of(type, term, fuzziness.edits(term), context);
  }

  org.apache.lucene.search.Query of(FieldType type, String term, int edits, QueryContext context) {
    if (edits > 0) {
      context.task().cover(AutomatonLimit.fuzzyBytes(term), "a long fuzzy term");
    }
    var query =
        type.fuzzyQuery(
            term, new Edits(edits, prefixLength, maxExpansions, transpositions, rewrite));
    // Other rewrites keep the query, and with it this search, in the filter cache.
    return edits > 0
            && query instanceof FuzzyQuery plain
            && plain.getRewriteMethod() instanceof TopTermsRewrite
            && TermTrie.suits(type, plain.getTerm().text())
        ? new TrieFuzzyQuery(plain, maxExpansions, context)
        : query;
  }
}
