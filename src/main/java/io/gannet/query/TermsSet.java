package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Options;
import io.gannet.mapping.FieldType;
import io.gannet.query.column.ColumnCursor;
import io.gannet.script.DocumentScript;
import io.gannet.script.Script;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.sandbox.search.CoveringQuery;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;

/**
 * The {@code terms_set} query: matches where as many of the terms occur as the document asks for.
 *
 * @param required gives NaN for a document that names no number, and so cannot match
 * @param sameForAll whether it asks nothing of the document
 */
record TermsSet(List<Object> terms, Scoring.Unbound required, boolean sameForAll)
    implements FieldClause.OnField {
  static Query parse(JsonNode body, QueryParser parser) {
    FieldClause clause = FieldClause.parse(body, "terms_set");
    Options options = clause.options();
    options.required("terms");
    List<Object> terms = Terms.scalars(options.list("terms"), "terms_set");
    List<Scoring.Unbound> given = new ArrayList<>();
    MinimumShouldMatch fixed = MinimumShouldMatch.parse(options);
    boolean sameForAll = fixed != null;
    if (fixed != null) {
      int count = fixed.of(terms.size());
      given.add(_ -> _ -> (_, _) -> count);
    }
    String field = options.string("minimum_should_match_field");
    if (field != null) {
      given.add(context -> fromField(ScoreFunction.numeric(context.field(field), field), context));
    }
    JsonNode source = options.node("minimum_should_match_script");
    if (source != null) {
      Script script = ScriptScore.script(source);
      sameForAll = script.isConstant();
      given.add(
          context ->
              leaf -> {
                DocumentScript runner = context.runner(script, leaf);
                runner.setParameter("num_terms", terms.size());
                return runner::runAsDouble;
              });
    }
    if (given.size() != 1) {
      throw options.error(
          "requires exactly one of [minimum_should_match], [minimum_should_match_field] and"
              + " [minimum_should_match_script]");
    }
    return clause.finish(new TermsSet(terms, given.getFirst(), sameForAll));
  }

  private static Scoring fromField(FieldType type, QueryContext context) {
    return leaf -> {
      ColumnCursor numbers = context.columns().cursor(leaf.reader(), type);
      return (doc, _) -> numbers.moveTo(doc) > 0 ? type.toDouble(numbers.value(0)) : Double.NaN;
    };
  }

  @Override
  public org.apache.lucene.search.Query toLucene(FieldType type, QueryContext context)
      throws IOException {
    List<org.apache.lucene.search.Query> queries =
        terms.stream().map(term -> type.termQuery(term, context.nowMillis())).toList();
    Scoring counts = required.bind(context);
    if (!sameForAll || context.reader().leaves().isEmpty()) {
      return new CoveringQuery(queries, new ScoringValues(counts).toLongValuesSource());
    }
    // Knowing the number, Lucene can pass over the documents that have only the commonest terms.
    double count = counts.open(context.reader().leaves().getFirst()).of(0, 0);
    BooleanQuery.Builder enough = new BooleanQuery.Builder();
    queries.forEach(query -> enough.add(query, BooleanClause.Occur.SHOULD));
    return enough
        .setMinimumNumberShouldMatch(
            Double.isNaN(count) ? Integer.MAX_VALUE : Math.max(1, (int) count))
        .build();
  }
}
