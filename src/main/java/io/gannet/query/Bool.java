package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.jspecify.annotations.Nullable;

/**
 * @param minimumShould how many {@code should} clauses must match
 * @param adjustPureNegative whether {@code must_not} alone selects all the other documents
 */
record Bool(
    List<Query> must,
    List<Query> filter,
    List<Query> should,
    List<Query> mustNot,
    int minimumShould,
    boolean adjustPureNegative)
    implements Query {

  static Query parse(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "bool");
    List<Query> should = parser.parseAll(options, "should");
    MinimumShouldMatch minimum = MinimumShouldMatch.parse(options);
    return Labelled.finish(
        new Bool(
            parser.parseAll(options, "must"),
            parser.parseAll(options, "filter"),
            should,
            parser.parseAll(options, "must_not"),
            minimum == null ? 0 : minimum.of(should.size()),
            options.bool("adjust_pure_negative", true)),
        options);
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) throws IOException {
    boolean positive = !must.isEmpty() || !filter.isEmpty() || !should.isEmpty();
    if (!positive && mustNot.isEmpty()) {
      return MatchAllDocsQuery.INSTANCE;
    }
    BooleanQuery.Builder builder = new BooleanQuery.Builder();
    add(builder, must, Occur.MUST, context);
    add(builder, mustNot, Occur.MUST_NOT, context);
    add(builder, should, Occur.SHOULD, context);
    add(builder, filter, Occur.FILTER, context);
    if (!positive && adjustPureNegative) {
      builder.add(MatchAllDocsQuery.INSTANCE, Occur.FILTER);
    }
    return builder.setMinimumNumberShouldMatch(minimumShould).build();
  }

  private static void add(
      BooleanQuery.Builder builder, List<Query> clauses, Occur occur, QueryContext context)
      throws IOException {
    for (Query clause : clauses) {
      builder.add(clause.toLucene(context), occur);
    }
  }

  /** A {@code must_not} proves nothing: that a clause may match does not mean it matches all. */
  @Override
  public @Nullable String skipReason(QueryContext context) throws IOException {
    for (List<Query> required : List.of(filter, must)) {
      for (Query clause : required) {
        String reason = clause.skipReason(context);
        if (reason != null) {
          return reason;
        }
      }
    }
    int needed = must.isEmpty() && filter.isEmpty() ? Math.max(1, minimumShould) : minimumShould;
    if (needed == 0 || should.isEmpty()) {
      return null;
    }
    List<String> reasons = new ArrayList<>();
    for (Query clause : should) {
      String reason = clause.skipReason(context);
      if (reason != null) {
        reasons.add(reason);
      }
    }
    return should.size() - reasons.size() >= needed
        ? null
        : "fewer than " + needed + " of the [should] clauses can match: " + reasons;
  }
}
