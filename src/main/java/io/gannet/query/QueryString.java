package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.mapping.BoundsQuery;
import io.gannet.mapping.DateFormat;
import io.gannet.mapping.NumericFieldType;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.MultiTermQuery.RewriteMethod;
import org.jspecify.annotations.Nullable;

/** The {@code query_string} query, which the {@code q} parameter also makes. */
record QueryString(
    String text,
    StringOptions options,
    MultiMatch.Type type,
    float tieBreaker,
    @Nullable String quoteAnalyzer,
    int phraseSlop,
    boolean leadingWildcards,
    int maxStates,
    @Nullable RewriteMethod rewrite,
    @Nullable ZoneId zone)
    implements Query {
  static Query parse(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "query_string");
    String text = options.requiredString("query");
    List<String> fields = options.strings("fields");
    String defaultField = options.string("default_field");
    if (defaultField != null && !fields.isEmpty()) {
      throw options.error("cannot use [fields] parameter in conjunction with [default_field]");
    }
    if (!options.bool("enable_position_increments", true)) {
      throw options.error("does not support turning [enable_position_increments] off");
    }
    int slop = options.integer("phrase_slop", 0);
    if (slop < 0) {
      throw options.error("[phrase_slop] must not be negative");
    }
    MultiMatch.Type type = options.choice("type", MultiMatch.Type.BEST_FIELDS);
    String zone = options.string("time_zone");
    return Labelled.finish(
        new QueryString(
            options.bool("escape", false) ? QueryStringParser.escape(text) : text,
            StringOptions.parse(options, defaultField == null ? fields : List.of(defaultField)),
            type,
            DisMax.tieBreaker(options, type.tieBreaker),
            options.string(options.has("quote_analyzer") ? "quote_analyzer" : "analyzer"),
            slop,
            options.bool("allow_leading_wildcard", true),
            TermPatterns.maxStates(options),
            Rewrites.parse(options, "rewrite"),
            zone == null ? null : DateFormat.zone(zone)),
        options);
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) {
    // What a dashboard sends while its search box is empty.
    if (text.equals("*") && options.fields().orDefault(context).isEverything()) {
      return MatchAllDocsQuery.INSTANCE;
    }
    return options.parsed(
        () -> {
          try {
            return text.isBlank() ? null : new QueryStringParser(this, context).parse(text);
          } catch (ParseException e) {
            throw new GannetException(
                400,
                "query_shard_exception",
                "Failed to parse query [" + text + "]",
                new GannetException(
                    400,
                    "parse_exception",
                    String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
          }
        });
  }

  /** Only the compiled query shows which ranges the text requires. */
  @Override
  public @Nullable String skipReason(QueryContext context) {
    return skipReason(toLucene(context), context);
  }

  private static @Nullable String skipReason(
      org.apache.lucene.search.Query query, QueryContext context) {
    return switch (query) {
      case BoostQuery boosted -> skipReason(boosted.getQuery(), context);
      case BoundsQuery range
          when context.field(range.field()) instanceof NumericFieldType type
              && !type.mayMatch(range.bounds(), context.reader()) ->
          "no value of [" + range.field() + "] lies in the range of the query string";
      case BooleanQuery bool ->
          bool.clauses().stream()
              .filter(c -> c.isRequired() || (bool.clauses().size() == 1 && !c.isProhibited()))
              .map(clause -> skipReason(clause.query(), context))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
      default -> null;
    };
  }
}
