package io.gannet.query;

import static java.util.Map.entry;
import static org.apache.lucene.queryparser.simple.SimpleQueryParser.AND_OPERATOR;
import static org.apache.lucene.queryparser.simple.SimpleQueryParser.ESCAPE_OPERATOR;
import static org.apache.lucene.queryparser.simple.SimpleQueryParser.FUZZY_OPERATOR;
import static org.apache.lucene.queryparser.simple.SimpleQueryParser.NEAR_OPERATOR;
import static org.apache.lucene.queryparser.simple.SimpleQueryParser.NOT_OPERATOR;
import static org.apache.lucene.queryparser.simple.SimpleQueryParser.OR_OPERATOR;
import static org.apache.lucene.queryparser.simple.SimpleQueryParser.PHRASE_OPERATOR;
import static org.apache.lucene.queryparser.simple.SimpleQueryParser.PRECEDENCE_OPERATORS;
import static org.apache.lucene.queryparser.simple.SimpleQueryParser.PREFIX_OPERATOR;
import static org.apache.lucene.queryparser.simple.SimpleQueryParser.WHITESPACE_OPERATOR;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.analysis.Analyzers;
import io.gannet.common.Options;
import java.util.List;
import java.util.Map;
import org.apache.lucene.queryparser.simple.SimpleQueryParser;
import org.jspecify.annotations.Nullable;

/** The {@code simple_query_string} query, whose syntax knows no errors. */
record SimpleQueryString(String text, StringOptions options, int operators) implements Query {
  private static final Map<String, Integer> OPERATORS =
      Map.ofEntries(
          entry("ALL", -1),
          entry("NONE", 0),
          entry("AND", AND_OPERATOR),
          entry("OR", OR_OPERATOR),
          entry("NOT", NOT_OPERATOR),
          entry("PREFIX", PREFIX_OPERATOR),
          entry("PHRASE", PHRASE_OPERATOR),
          entry("PRECEDENCE", PRECEDENCE_OPERATORS),
          entry("ESCAPE", ESCAPE_OPERATOR),
          entry("WHITESPACE", WHITESPACE_OPERATOR),
          entry("FUZZY", FUZZY_OPERATOR),
          entry("NEAR", NEAR_OPERATOR),
          entry("SLOP", NEAR_OPERATOR));

  static Query parse(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "simple_query_string");
    return Labelled.finish(
        new SimpleQueryString(
            options.requiredString("query"),
            StringOptions.parse(options, options.strings("fields")),
            TermPatterns.flags(options, OPERATORS)),
        options);
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) {
    FieldPatterns patterns = options.fields().orDefault(context);
    List<WeightedField> fields = patterns.resolve(context, "");
    TextSearch search = options.search(context, options.analyzer(), 0);
    var parser =
        new SimpleQueryParser(Analyzers.keyword(), Map.of(), operators) {
          @Override
          protected org.apache.lucene.search.@Nullable Query newDefaultQuery(String words) {
            // The parser copies all the clauses so far for each word.
            context.task().check();
            return search.match(TextSearch.Mode.TERMS, fields, words, 1);
          }

          @Override
          protected org.apache.lucene.search.@Nullable Query newPhraseQuery(
              String phrase, int slop) {
            return options
                .search(context, options.analyzer(), slop)
                .match(
                    TextSearch.Mode.PHRASE,
                    patterns.resolve(context, options.quoteSuffix()),
                    phrase,
                    0);
          }

          @Override
          protected org.apache.lucene.search.@Nullable Query newFuzzyQuery(String term, int edits) {
            context.requireExpensive("[fuzzy] queries");
            return search.inAny(
                fields,
                1,
                type -> options.fuzzy().of(type, search.normalized(type, term), edits, context));
          }

          @Override
          protected org.apache.lucene.search.@Nullable Query newPrefixQuery(String prefix) {
            fields.forEach(field -> TermPatterns.requirePrefixes(field.type(), context));
            return search.inAny(fields, 1, type -> options.prefix(search, type, prefix, null));
          }
        };
    parser.setDefaultOperator(options.operator().occur());
    return options.parsed(() -> parser.parse(text));
  }
}
