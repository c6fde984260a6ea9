package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.script.DocumentScript;
import io.gannet.script.Script;
import java.io.IOException;
import org.apache.lucene.queries.function.FunctionMatchQuery;
import org.apache.lucene.util.Bits;
import org.jspecify.annotations.Nullable;

/** The {@code script_score} query, and the {@code script} query that filters. */
record ScriptScore(Query query, Script script, float minimum) implements Query {
  static Query parse(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "script_score");
    return Labelled.finish(
        new ScriptScore(
            parser.parse(options.required("query")),
            script(options.required("script")),
            options.floatValue("min_score", ScoringQuery.NO_MINIMUM)),
        options);
  }

  static Query parseFilter(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "script");
    Script script = script(options.required("script"));
    return Labelled.finish(
        context -> {
          context.requireExpensive("[script] queries");
          Scoring passes =
              leaf -> {
                DocumentScript runner = context.runner(script, leaf);
                Bits live = leaf.reader().getLiveDocs();
                return (doc, _) ->
                    (live == null || live.get(doc)) && runner.runAsBoolean(doc) ? 1 : 0;
              };
          return new FunctionMatchQuery(
              new ScoringValues(passes), passed -> passed > 0, ScoringQuery.MATCH_COST);
        },
        options);
  }

  static Script script(JsonNode json) {
    Script script = Script.parse(json).checkedForDocuments();
    if (script.source().contains("params._source")
        || script.source().contains("params['_source']")) {
      throw GannetException.illegalArgument(
          "[params._source] is not available to a query's script; use [doc]");
    }
    return script;
  }

  static Scoring scoring(Script script, QueryContext context) {
    return leaf -> {
      DocumentScript runner = context.runner(script, leaf);
      return (doc, score) -> Scoring.checked(runner.runAsDouble(doc, score), "script_score");
    };
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) throws IOException {
    context.requireExpensive("[script score] queries");
    var input = script.usesScore() ? ScoringQuery.Input.PLAIN : ScoringQuery.Input.UNUSED;
    return new ScoringQuery(
        query.toLucene(context),
        new ScoringQuery.Rule(
            "script score [" + script.source() + "]",
            scoring(script, context),
            input,
            minimum,
            _ -> null,
            context.task()));
  }

  @Override
  public @Nullable String skipReason(QueryContext context) throws IOException {
    return query.skipReason(context);
  }
}
