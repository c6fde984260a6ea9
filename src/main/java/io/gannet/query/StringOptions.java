package io.gannet.query;

import io.gannet.common.Options;
import io.gannet.mapping.FieldType;
import java.util.List;
import java.util.function.Supplier;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.MultiTermQuery.RewriteMethod;
import org.jspecify.annotations.Nullable;

/**
 * The options that {@code query_string} and {@code simple_query_string} share.
 *
 * @param quoteSuffix names the twin of each field in which quoted text is sought
 */
record StringOptions(
    FieldPatterns fields,
    @Nullable String analyzer,
    TextOptions.Operator operator,
    @Nullable MinimumShouldMatch minimum,
    Fuzzy fuzzy,
    boolean synonymPhrases,
    boolean analyzeWildcard,
    String quoteSuffix,
    @Nullable Boolean lenient) {
  /** The time that Lucene takes to rewrite a query can grow with the cube of its depth. */
  private static final int MAX_DEPTH = 300;

  static StringOptions parse(Options options, List<String> fields) {
    return new StringOptions(
        FieldPatterns.parse(fields),
        options.string("analyzer"),
        options.choice("default_operator", TextOptions.Operator.OR),
        MinimumShouldMatch.parse(options),
        Fuzzy.parse(options, "fuzzy_", "fuzzy_"),
        options.bool(TextOptions.SYNONYM_PHRASES, true),
        options.bool("analyze_wildcard", false),
        options.string("quote_field_suffix", ""),
        options.has("lenient") ? options.bool("lenient", false) : null);
  }

  TextSearch search(QueryContext context, @Nullable String analyzerName, int slop) {
    return new TextSearch(
        context,
        new TextOptions(
            analyzerName,
            false,
            operator,
            null,
            null,
            synonymPhrases,
            slop,
            TextOptions.EXPANSIONS),
        lenient == null ? fields.orDefault(context).isEverything() : lenient);
  }

  org.apache.lucene.search.@Nullable Query prefix(
      TextSearch search, FieldType type, String text, @Nullable RewriteMethod rewrite) {
    return analyzeWildcard
        ? search.match(TextSearch.Mode.WILDCARD_PREFIX, type, text)
        : type.prefixQuery(search.normalized(type, text), false, rewrite);
  }

  /** Runs one of Lucene's parsers, which recurse at each parenthesis and know no limit. */
  org.apache.lucene.search.Query parsed(Supplier<org.apache.lucene.search.@Nullable Query> parser) {
    try {
      var query = TextSearch.orNothing(parser.get());
      if (depth(query) <= MAX_DEPTH) {
        return minimum == null ? query : minimum.applyTo(query);
      }
    } catch (StackOverflowError e) {
      // Refused below, like any other that is too deep.
    }
    throw QueryContext.failure("the query string is nested more than " + MAX_DEPTH + " deep");
  }

  private static int depth(org.apache.lucene.search.Query query) {
    if (query instanceof BoostQuery boosted) {
      return 1 + depth(boosted.getQuery());
    }
    int deepest = 0;
    if (query instanceof BooleanQuery bool) {
      for (BooleanClause clause : bool) {
        deepest = Math.max(deepest, 1 + depth(clause.query()));
      }
    }
    return deepest;
  }
}
