package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Options;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The {@code boosting} query: lowers the score of the matches that also match {@code negative}. */
record Boosting(Query positive, Query negative, float factor) implements Query {
  static Query parse(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "boosting");
    options.required("negative_boost");
    return Labelled.finish(
        new Boosting(
            parser.parse(options.required("positive")),
            parser.parse(options.required("negative")),
            Labelled.checkedBoost(options.floatValue("negative_boost", 0))),
        options);
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) throws IOException {
    Scoring weights = ScoreFunction.weighing(negative, factor).bind(context);
    Scoring scoring =
        leaf -> {
          Scoring.Leaf values = weights.open(leaf);
          return (doc, score) -> {
            double weight = values.of(doc, score);
            return Double.isNaN(weight) ? score : score * weight;
          };
        };
    return new ScoringQuery(
        positive.toLucene(context),
        new ScoringQuery.Rule(
            "boosting",
            scoring,
            ScoringQuery.Input.PLAIN,
            ScoringQuery.NO_MINIMUM,
            _ -> score -> score * Math.max(1, factor),
            context.task()));
  }

  @Override
  public @Nullable String skipReason(QueryContext context) throws IOException {
    return positive.skipReason(context);
  }
}
