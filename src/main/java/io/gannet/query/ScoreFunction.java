package io.gannet.query;

import io.gannet.common.GannetException;
import io.gannet.common.Options;
import io.gannet.mapping.Bounds;
import io.gannet.mapping.DocValuesKind;
import io.gannet.mapping.FieldType;
import io.gannet.mapping.MetaFields;
import io.gannet.mapping.NumericFieldType;
import io.gannet.query.column.ColumnCursor;
import io.gannet.script.Script;
import java.io.IOException;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TwoPhaseIterator;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.StringHelper;
import org.jspecify.annotations.Nullable;

/** One function of a {@code function_score} query, with its filter and weight. */
record ScoreFunction(
    @Nullable Query filter, Scoring.Unbound value, float weight, boolean usesScore) {
  private static final List<String> NAMES =
      List.of("field_value_factor", "script_score", "random_score", "gauss", "exp", "linear");

  private enum Modifier {
    NONE,
    LOG,
    LOG1P,
    LOG2P,
    LN,
    LN1P,
    LN2P,
    SQUARE,
    SQRT,
    RECIPROCAL;

    double apply(double value) {
      return switch (this) {
        case NONE -> value;
        case LOG -> Math.log10(value);
        case LOG1P -> Math.log10(value + 1);
        case LOG2P -> Math.log10(value + 2);
        case LN -> Math.log(value);
        case LN1P -> Math.log1p(value);
        case LN2P -> Math.log1p(value + 1);
        case SQUARE -> value * value;
        case SQRT -> Math.sqrt(value);
        case RECIPROCAL -> 1 / value;
      };
    }
  }

  /** Null if the options hold neither a function nor a weight. */
  static @Nullable ScoreFunction parse(Options options, @Nullable Query filter) {
    List<String> given = NAMES.stream().filter(options::has).toList();
    float weight = Labelled.checkedBoost(options.floatValue("weight", 1));
    if (given.size() > 1) {
      throw options.error("takes one function at a time, but found " + given);
    } else if (given.isEmpty()) {
      return options.has("weight") ? weighing(filter, weight) : null;
    }
    String name = given.getFirst();
    Options own = options.object(name);
    Script script = name.equals("script_score") ? ScriptScore.script(own.required("script")) : null;
    Scoring.Unbound value =
        script != null
            ? context -> ScriptScore.scoring(script, context)
            : switch (name) {
              case "field_value_factor" -> fieldValue(own);
              case "random_score" -> random(own);
              default -> Decay.parse(name, options.required(name), own);
            };
    own.finish();
    return new ScoreFunction(filter, value, weight, script != null && script.usesScore());
  }

  static ScoreFunction weighing(@Nullable Query filter, float weight) {
    return new ScoreFunction(filter, _ -> Scoring.atMostOne(_ -> (_, _) -> 1), weight, false);
  }

  /** The weighted value, or NaN for a document that the filter leaves out. */
  Scoring bind(QueryContext context) throws IOException {
    Scoring scoring = value.bind(context);
    IndexSearcher searcher = context.searcher();
    Weight chosen =
        filter == null
            ? null
            : searcher.createWeight(
                searcher.rewrite(filter.toLucene(context)), ScoreMode.COMPLETE_NO_SCORES, 1);
    Scoring weighted =
        leaf -> {
          Scoring.Leaf values = scoring.open(leaf);
          if (chosen == null) {
            return weight == 1 ? values : (doc, score) -> weight * values.of(doc, score);
          }
          ScorerSupplier supplier = chosen.scorerSupplier(leaf);
          if (supplier == null) {
            return (_, _) -> Double.NaN;
          }
          // It only confirms documents that the query leads to.
          Scorer scorer = supplier.get(0);
          TwoPhaseIterator check = scorer.twoPhaseIterator();
          DocIdSetIterator docs = check == null ? scorer.iterator() : check.approximation();
          return (doc, score) -> {
            int next = docs.docID() < doc ? docs.advance(doc) : docs.docID();
            return next == doc && (check == null || check.matches())
                ? weight * values.of(doc, score)
                : Double.NaN;
          };
        };
    return new Scoring.Bounded(weighted, leaf -> weight * scoring.max(leaf));
  }

  static NumericFieldType numeric(@Nullable FieldType type, String name) {
    if (!(type instanceof NumericFieldType numeric)) {
      throw QueryContext.failure(
          "field [" + name + "] is " + (type == null ? "not mapped" : "not numeric"));
    }
    numeric.requireDocValues();
    return numeric;
  }

  private static Scoring.Unbound fieldValue(Options options) {
    String field = options.requiredString("field");
    float factor = options.floatValue("factor", 1);
    Modifier modifier = options.choice("modifier", Modifier.NONE);
    double missing = options.doubleValue("missing", Double.NaN);
    DoubleUnaryOperator modified = value -> modifier.apply(value * factor);
    return context -> {
      if (context.field(field) == null && !Double.isNaN(missing)) {
        return _ ->
            (_, _) -> Scoring.checked(modified.applyAsDouble(missing), "field_value_factor");
      }
      NumericFieldType type = numeric(context.field(field), field);
      Scoring scoring =
          leaf -> {
            ColumnCursor numbers = context.columns().cursor(leaf.reader(), type);
            return (doc, _) -> {
              double value = numbers.moveTo(doc) > 0 ? type.toDouble(numbers.value(0)) : missing;
              if (Double.isNaN(value)) {
                throw GannetException.illegalArgument(
                    "Missing value for field [" + field + "]; give field_value_factor a [missing]");
              }
              return Scoring.checked(modified.applyAsDouble(value), "field_value_factor");
            };
          };
      return new Scoring.Bounded(scoring, leaf -> greatest(modified, type, missing, leaf.reader()));
    };
  }

  /** Away from negative values each modifier only rises or only falls, so the extremes decide. */
  private static double greatest(
      DoubleUnaryOperator modified, NumericFieldType type, double missing, LeafReader segment)
      throws IOException {
    Bounds bounds = type.boundsIn(segment);
    PointValues points = segment.getPointValues(type.name());
    boolean complete = points != null && points.getDocCount() == segment.maxDoc();
    double low = bounds.isEmpty() ? missing : type.toDouble(bounds.min());
    double high = bounds.isEmpty() ? missing : type.toDouble(bounds.max());
    double greatest = 0;
    for (double value : new double[] {low, high, complete ? low : missing}) {
      double result = modified.applyAsDouble(value);
      greatest = value >= 0 && result >= 0 ? Math.max(greatest, result) : Double.POSITIVE_INFINITY;
    }
    return greatest;
  }

  /** With a seed, a hash of a field's first value, so that every copy and every page agree. */
  private static Scoring.Unbound random(Options options) {
    String seed = options.string("seed");
    String field = options.string("field", MetaFields.SEQ_NO);
    return context -> {
      FieldType type = context.field(field);
      if (type == null) {
        throw QueryContext.failure("[random_score] field [" + field + "] is not mapped");
      }
      boolean terms = type.requireDocValues().docValues() == DocValuesKind.ORDINALS;
      // Each shard counts its sequence numbers from zero.
      long salt =
          mix(seed == null ? context.nowMillis() : seed.hashCode())
              + mix(context.index().hashCode() * 1024L + context.shard());
      return Scoring.atMostOne(
          leaf -> {
            if (terms) {
              SortedSetDocValues values = type.ordinals(leaf.reader());
              return (doc, _) ->
                  fraction(
                      salt,
                      values.advanceExact(doc)
                          ? StringHelper.murmurhash3_x86_32(values.lookupOrd(values.nextOrd()), 0)
                          : 0);
            }
            ColumnCursor values = context.columns().cursor(leaf.reader(), type);
            return (doc, _) -> fraction(salt, values.moveTo(doc) > 0 ? values.value(0) : 0);
          });
    };
  }

  private static double fraction(long salt, long value) {
    return (mix(salt ^ mix(value)) >>> 40) * 0x1p-24;
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 31)) * 0x9E3779B97F4A7C15L;
    return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
  }
}
