package io.gannet.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.gannet.common.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.jspecify.annotations.Nullable;

/**
 * The {@code function_score} query.
 *
 * @param scoreMode how the functions' values combine into one factor
 * @param boostMode how that factor combines with the query's score
 */
record FunctionScore(
    Query query,
    List<ScoreFunction> functions,
    Mode scoreMode,
    Mode boostMode,
    float maxBoost,
    float minimum)
    implements Query {
  private static final double ROUNDING = 1e-9;

  enum Mode {
    MULTIPLY,
    SUM,
    AVG,
    MAX,
    MIN,
    FIRST,
    REPLACE;

    /** An average is a sum until it is divided. */
    double combine(double first, double second) {
      return switch (this) {
        case MULTIPLY -> first * second;
        case SUM, AVG -> first + second;
        case MAX -> Math.max(first, second);
        case MIN -> Math.min(first, second);
        case FIRST -> first;
        case REPLACE -> second;
      };
    }
  }

  static Query parse(JsonNode body, QueryParser parser) {
    Options options = Options.of(body, "function_score");
    JsonNode query = options.node("query");
    List<ScoreFunction> functions = new ArrayList<>();
    for (JsonNode item : options.list("functions")) {
      Options entry = Options.of(item, "functions");
      JsonNode filter = entry.node("filter");
      ScoreFunction function =
          ScoreFunction.parse(entry, filter == null ? null : parser.parse(filter));
      entry.finish();
      if (function == null) {
        throw options.error("an entry in [functions] is missing a function");
      }
      functions.add(function);
    }
    ScoreFunction lone = ScoreFunction.parse(options, null);
    if (lone != null && !functions.isEmpty()) {
      throw options.error("takes either a [functions] array or a single function, not both");
    } else if (lone != null) {
      functions.add(lone);
    }
    Mode scoreMode = options.choice("score_mode", Mode.MULTIPLY);
    Mode boostMode = options.choice("boost_mode", Mode.MULTIPLY);
    if (scoreMode == Mode.REPLACE || boostMode == Mode.FIRST) {
      throw options.error("[score_mode] cannot be replace, nor [boost_mode] first");
    }
    return Labelled.finish(
        new FunctionScore(
            query == null ? Queries.MATCH_ALL : parser.parse(query),
            List.copyOf(functions),
            functions.size() == 1 && functions.getFirst().filter() == null ? Mode.FIRST : scoreMode,
            functions.isEmpty() ? Mode.MULTIPLY : boostMode,
            options.floatValue("max_boost", Float.MAX_VALUE),
            options.floatValue("min_score", ScoringQuery.NO_MINIMUM)),
        options);
  }

  @Override
  public org.apache.lucene.search.Query toLucene(QueryContext context) throws IOException {
    List<Scoring> bound = new ArrayList<>();
    for (ScoreFunction function : functions) {
      bound.add(function.bind(context));
    }
    Scoring scoring =
        leaf -> {
          Scoring.Leaf[] values = new Scoring.Leaf[bound.size()];
          for (int i = 0; i < values.length; i++) {
            values[i] = bound.get(i).open(leaf);
          }
          return (doc, score) ->
              Scoring.checked(boosted(score, factor(values, doc, score)), "function_score");
        };
    boolean usesScore =
        boostMode != Mode.REPLACE || functions.stream().anyMatch(ScoreFunction::usesScore);
    var input = usesScore ? ScoringQuery.Input.BOOSTED : ScoringQuery.Input.REPLACED;
    ScoringQuery.Ceiling ceiling =
        leaf -> {
          double factor = greatestFactor(bound, leaf);
          return Double.isFinite(factor) && maxBoost >= 0 ? score -> boosted(score, factor) : null;
        };
    return new ScoringQuery(
        query.toLucene(context),
        new ScoringQuery.Rule("function score", scoring, input, minimum, ceiling, context.task()));
  }

  private double boosted(double score, double factor) {
    double combined = boostMode.combine(score, Math.min(factor, maxBoost));
    return boostMode == Mode.AVG ? combined / 2 : combined;
  }

  /** No document of the segment has a greater {@link #factor}, whichever functions apply to it. */
  private double greatestFactor(List<Scoring> bound, LeafReaderContext leaf) throws IOException {
    double greatest = scoreMode == Mode.MULTIPLY ? 1 : 0;
    boolean oneAlwaysApplies = false;
    for (int i = 0; i < bound.size(); i++) {
      ScoreFunction function = functions.get(i);
      double max = bound.get(i).max(leaf);
      oneAlwaysApplies |= function.filter() == null && function.weight() > 0;
      greatest =
          switch (scoreMode) {
            case MULTIPLY -> greatest * (function.filter() == null ? max : Math.max(1, max));
            case SUM -> greatest + max;
            case AVG -> Math.max(greatest, max / function.weight() * (1 + ROUNDING));
            default -> Math.max(greatest, max);
          };
    }
    return oneAlwaysApplies ? greatest : Math.max(1, greatest);
  }

  /** Where no function applies, the factor is 1. */
  private double factor(Scoring.Leaf[] values, int doc, float score) throws IOException {
    double factor = Double.NaN;
    double weights = 0;
    for (int i = 0; i < values.length; i++) {
      double value = values[i].of(doc, score);
      if (!Double.isNaN(value)) {
        if (scoreMode == Mode.FIRST) {
          return value;
        }
        factor = Double.isNaN(factor) ? value : scoreMode.combine(factor, value);
        weights += functions.get(i).weight();
      }
    }
    boolean adds = scoreMode == Mode.SUM || scoreMode == Mode.AVG;
    if (Double.isNaN(factor) || (adds && weights == 0)) {
      return 1;
    }
    return scoreMode == Mode.AVG ? factor / weights : factor;
  }

  @Override
  public @Nullable String skipReason(QueryContext context) throws IOException {
    return query.skipReason(context);
  }
}
